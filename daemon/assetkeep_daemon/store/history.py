"""Undo and redo, as SQLite changesets.

A changeset holds the old and the new value of just the cells that an edit touched. Applying its inverse
undoes any edit, brings back the same ids, and leaves alone what background work has changed meanwhile.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import apsw

from assetkeep_daemon.store import strays
from assetkeep_daemon.store.database import Queries
from assetkeep_daemon.store.store import Transaction

ENTRIES_KEPT = 1000
AUDIT_ROWS_KEPT = 100_000

_RECORDED = (
    "assets", "asset_tags", "bundles", "bundle_categories", "categories", "folders", "imports", "projects",
    "project_assets", "project_bundles",
)  # fmt: skip


class Entry(NamedTuple):
    id: int
    label: str
    by_assistant: bool
    undone: int


class Entangled(Exception):
    """A later entry builds on the one to be undone."""


@dataclass
class Recording:
    changeset: bytes = b""


@contextmanager
def recording(transaction: Transaction, *, announce: bool = True) -> Iterator[Recording]:
    """Records what is written inside. With `announce`, notes it in the transaction's `changes`."""
    recorded = Recording()
    with closing(apsw.Session(transaction.connection, "main")) as session:
        for table in _RECORDED:
            session.attach(table)
        yield recorded
        recorded.changeset = session.changeset()
    if announce:
        _note_changes(transaction, recorded.changeset)


def label(summary: str, by_assistant: bool) -> str:
    return f"MCP: {summary}" if by_assistant else summary


def add(transaction: Transaction, label: str, by_assistant: bool, changeset: bytes) -> int:
    """As in any editor, a new entry ends the chance to redo."""
    transaction.run("DELETE FROM history WHERE undone")
    entry_id: int = transaction.value(
        "INSERT INTO history (label, by_assistant, changeset) VALUES (?, ?, ?) RETURNING id",
        label,
        by_assistant,
        changeset,
    )
    transaction.run(
        "DELETE FROM history WHERE id <= (SELECT id FROM history ORDER BY id DESC LIMIT 1 OFFSET ?)",
        ENTRIES_KEPT,
    )
    return entry_id


def extend(transaction: Transaction, entry_id: int, label: str, changeset: bytes) -> None:
    """For an import, which is one entry though it commits many times."""
    transaction.run("UPDATE history SET label = ? WHERE id = ?", label, entry_id)
    if changeset and (earlier := _changeset(transaction, entry_id)):
        whole = apsw.Changeset.concat(earlier, changeset)
        transaction.run("UPDATE history SET changeset = ? WHERE id = ?", whole, entry_id)


def entries(queries: Queries) -> list[Entry]:
    return _select(queries, "ORDER BY id DESC")


def by_id(queries: Queries, entry_id: int) -> Entry | None:
    return next(iter(_select(queries, "WHERE id = ?", entry_id)), None)


def to_undo(queries: Queries) -> Entry | None:
    return next(iter(_select(queries, "WHERE NOT undone ORDER BY id DESC LIMIT 1")), None)


def to_redo(queries: Queries) -> Entry | None:
    return next(iter(_select(queries, "WHERE undone ORDER BY undone DESC LIMIT 1")), None)


def undo(transaction: Transaction, entry: Entry) -> None:
    """The newest entry can always be undone. An older one raises `Entangled` unless it comes out cleanly."""
    inverse = apsw.Changeset.invert(_changeset(transaction, entry.id))
    _apply(transaction, inverse, strict=entry != to_undo(transaction))
    transaction.run(
        "UPDATE history SET undone = 1 + (SELECT max(undone) FROM history) WHERE id = ?", entry.id
    )


def redo(transaction: Transaction, entry: Entry) -> None:
    _apply(transaction, _changeset(transaction, entry.id), strict=False)
    transaction.run("UPDATE history SET undone = 0 WHERE id = ?", entry.id)


def audit(transaction: Transaction, client: str, action: str) -> None:
    newest = transaction.value(
        "INSERT INTO audit (client, action) VALUES (?, ?) RETURNING id", client, action
    )
    transaction.run("DELETE FROM audit WHERE id <= ?", newest - AUDIT_ROWS_KEPT)


def audit_log(queries: Queries, limit: int) -> list[tuple[str, str, str]]:
    return queries.rows("SELECT time, client, action FROM audit ORDER BY id DESC LIMIT ?", limit)


def _select(queries: Queries, clauses: str, *values: object) -> list[Entry]:
    rows = queries.rows(f"SELECT id, label, by_assistant, undone FROM history {clauses}", *values)
    return list(map(Entry._make, rows))


def _changeset(queries: Queries, entry_id: int) -> bytes:
    return queries.value("SELECT changeset FROM history WHERE id = ?", entry_id) or b""


def _apply(transaction: Transaction, changeset: bytes, *, strict: bool) -> None:
    def on_conflict(reason: int, _change: apsw.TableChange) -> int:
        if strict:
            raise Entangled
        replaceable = reason in (apsw.SQLITE_CHANGESET_DATA, apsw.SQLITE_CHANGESET_CONFLICT)
        return apsw.SQLITE_CHANGESET_REPLACE if replaceable else apsw.SQLITE_CHANGESET_OMIT

    apsw.Changeset.apply(changeset, transaction.connection, conflict=on_conflict)
    _note_changes(transaction, changeset)
    if strays.rehome(transaction) and strict:
        raise Entangled


def _note_changes(transaction: Transaction, changeset: bytes) -> None:
    changes = transaction.changes
    by_first_column = {
        "assets": changes.organised,
        "asset_tags": changes.tagged,
        "bundles": changes.bundles,
        "bundle_categories": changes.bundles,
        "categories": changes.categories,
        "folders": changes.folders,
        "projects": changes.projects,
    }
    columns = transaction.column("SELECT name FROM pragma_table_info('assets')")
    removed, import_id = columns.index("removed"), columns.index("import_id")
    for change in apsw.Changeset.iter(changeset):
        table = change.name
        row: Any = change.old or change.new
        if table == "assets" and (row[removed], row[import_id]) != (apsw.no_change, apsw.no_change):
            changes.files.add(row[0])
        if table in by_first_column:
            by_first_column[table].add(row[0])
        elif table == "imports":
            changes.files.update(transaction.column("SELECT id FROM assets WHERE import_id = ?", row[0]))
            changes.bundles.update(transaction.column("SELECT id FROM bundles WHERE import_id = ?", row[0]))
        else:
            changes.projects.add(row[1])
    if changes.files or changes.folders:
        changes.places.add("/")
