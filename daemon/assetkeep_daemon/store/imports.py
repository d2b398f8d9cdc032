"""The record of each import, from its request on, so that one that is interrupted can resume."""

from dataclasses import dataclass

from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.folders import BENEATH, Folder, parent_path
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.operations.importing import ImportStatus

_FRUITLESS_KEPT = 1000
_UNDONE = "(import_id NOT NULL AND import_id NOT IN (SELECT id FROM imports WHERE active))"


@dataclass
class ImportRow:
    path: str
    target_bundle_id: int | None
    client: str
    by_assistant: bool
    status: ImportStatus
    entry_id: int | None = None

    @property
    def id(self) -> int:
        return self.status.import_id


def add(transaction: Transaction, row: ImportRow) -> None:
    row.status.import_id = transaction.value(
        """INSERT INTO imports (path, target_bundle_id, client, by_assistant, state)
        VALUES (?, ?, ?, ?, '') RETURNING id""",
        row.path,
        row.target_bundle_id,
        row.client,
        row.by_assistant,
    )
    save(transaction, row)
    transaction.run("DELETE FROM imports WHERE entry_id IS NULL AND id < ?", row.id - _FRUITLESS_KEPT)


def save(transaction: Transaction, row: ImportRow) -> None:
    transaction.run(
        "UPDATE imports SET state = ?, report = ?, entry_id = ? WHERE id = ?",
        row.status.state,
        row.status.model_dump_json(),
        row.entry_id,
        row.id,
    )


def _select(queries: Queries, condition: str, *values: object) -> list[ImportRow]:
    rows = queries.rows(
        f"""SELECT path, target_bundle_id, client, by_assistant, report, entry_id
        FROM imports WHERE {condition}""",
        *values,
    )
    return [
        ImportRow(
            path, target, client, bool(by_assistant), ImportStatus.model_validate_json(report), entry_id
        )
        for path, target, client, by_assistant, report, entry_id in rows
    ]


def by_id(queries: Queries, import_id: int) -> ImportRow | None:
    return next(iter(_select(queries, "id = ?", import_id)), None)


def unfinished(queries: Queries) -> list[ImportRow]:
    return _select(queries, "state IN ('awaiting_approval', 'queued', 'running') ORDER BY id")


def is_active(queries: Queries, import_id: int | None) -> bool:
    return bool(queries.value("SELECT active FROM imports WHERE id = ?", import_id))


def activate(transaction: Transaction, import_id: int) -> None:
    transaction.run("UPDATE imports SET active = 1 WHERE id = ?", import_id)


def lift_folder(transaction: Transaction, import_id: int, path: str) -> list[str]:
    """Shows again all that was removed or undone beneath a path. Returns the names of the assets."""
    transaction.run(
        f"""UPDATE bundles SET removed = 0, import_id = iif({_UNDONE}, ?2, import_id)
        WHERE (removed = 1 AND id IN (SELECT bundle_id FROM folders WHERE {BENEATH} AND NOT missing))
        OR ({_UNDONE} AND id IN (SELECT bundle_id FROM folders WHERE {BENEATH}))""",
        path,
        import_id,
    )
    transaction.run(
        f"""UPDATE folders SET import_id = ?2 WHERE {BENEATH}
        AND import_id NOT IN (SELECT id FROM imports WHERE active AND state = 'done')
        AND import_id NOT NULL""",
        path,
        import_id,
    )
    return _lift(transaction, f"folder_id IN (SELECT id FROM folders WHERE {BENEATH})", path, import_id)


def lift_file(transaction: Transaction, import_id: int, path: str) -> list[str]:
    place = "folder_id = (SELECT id FROM folders WHERE path = ?1) AND name = ?3"
    return _lift(transaction, place, parent_path(path), import_id, path.rpartition("/")[2])


def _lift(transaction: Transaction, place: str, *values: object) -> list[str]:
    return transaction.column(
        f"""UPDATE assets SET removed = missing, import_id = iif({_UNDONE}, ?2, import_id)
        WHERE {place} AND (removed AND NOT missing OR {_UNDONE})
        RETURNING iif(opened OR missing, '', name)""",
        *values,
    )


def drop_missing(transaction: Transaction, import_id: int, path: str) -> int:
    """What an import brought back, only to find it gone, is not worth showing."""
    dropped = transaction.column(
        f"""SELECT id FROM live_assets WHERE missing AND import_id = ?2
        AND folder_id IN (SELECT id FROM folders WHERE {BENEATH})""",
        path,
        import_id,
    )
    transaction.changes.files.update(dropped)
    return transaction.run(f"UPDATE assets SET removed = 1 WHERE id IN {IDS}", listed(dropped))


def file_loose_assets(transaction: Transaction, folder: Folder) -> None:
    transaction.run(
        "UPDATE assets SET bundle_id = ? WHERE folder_id = ? AND bundle_id IS NULL",
        folder.bundle_id,
        folder.id,
    )
