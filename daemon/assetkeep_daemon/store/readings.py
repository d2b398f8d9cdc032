"""What workers have learned of each file. All of it can be learned again."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from assetkeep_daemon.formats.base import Inspection, Reference
from assetkeep_daemon.formats.files import LibraryFile, mention_key
from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.folders import BENEATH
from assetkeep_daemon.store.store import Transaction


class Inherited(NamedTuple):
    license: str | None
    credit: int | None


class Progress(NamedTuple):
    """How far the reading of one file has come. It has no stamp until it has been inspected."""

    file: LibraryFile
    reachable: bool
    opened: bool
    stamp: tuple[int, int, int] | None
    """The size, time and version that were read."""
    inherited: Inherited
    drawn: bool | None


class Inspected(NamedTuple):
    file: LibraryFile
    version: int
    inspection: Inspection
    inherited: Inherited
    drawable: bool


class Drawn(NamedTuple):
    file: LibraryFile
    image: bytes | None
    colours: Sequence[str] = ()
    look: bytes | None = None
    facts: Mapping[str, Any] = {}
    problem: str = ""


def progress(queries: Queries, ids: Iterable[int]) -> list[Progress]:
    rows = queries.value(
        f"""SELECT json_group_array(json_array(
            asset.id, rtrim(folders.path, '/') || '/' || name, asset.size, asset.mtime_ns, pack.path,
            NOT (asset.missing OR folders.offline), opened, seen.size, seen.mtime_ns, version,
            seen.license, credit, drawn
        )) FROM live_assets AS asset JOIN folders ON folders.id = folder_id
        JOIN folders AS pack ON pack.id = folders.pack_id LEFT JOIN inspections AS seen ON asset_id = asset.id
        WHERE asset.id IN {IDS}""",
        listed(ids),
    )
    return [
        Progress(
            LibraryFile(*row[:5]),
            row[5],
            row[6],
            None if row[7] is None else tuple(row[7:10]),
            Inherited(*row[10:12]),
            row[12],
        )
        for row in json.loads(rows)
    ]


def unfinished(queries: Queries, readers: int) -> list[int]:
    """The assets that may need reading or drawing: all of them, when any reader has changed."""
    ids = queries.value(
        """SELECT json_group_array(id) FROM live_assets AS asset
        LEFT JOIN inspections AS seen ON asset_id = id
        WHERE NOT missing AND (drawn IS NULL OR seen.license IS NULL OR seen.size != asset.size
            OR seen.mtime_ns != asset.mtime_ns OR (SELECT readers FROM readings) != ?)""",
        readers,
    )
    return list(json.loads(ids))


def set_readers(transaction: Transaction, readers: int) -> None:
    transaction.run("UPDATE readings SET readers = ?1 WHERE readers != ?1", readers)


def inspections(queries: Queries, ids: Iterable[int]) -> dict[int, Inspection]:
    rows = queries.value(
        f"""SELECT json_group_array(json_array(
            asset_id, json(facts), text, json(refs), uid, file_type, either_image, asset_class, digest,
            problem
        )) FROM inspections WHERE asset_id IN {IDS}""",
        listed(ids),
    )
    return {
        asset_id: Inspection(facts, text, list(map(Reference._make, references)), *rest)
        for asset_id, facts, text, references, *rest in json.loads(rows)
    }


def digests(queries: Queries, ids: Iterable[int]) -> dict[int, int]:
    """Of the files as they were last listed."""
    return dict(
        queries.rows(
            f"""SELECT id, digest FROM assets JOIN inspections AS seen ON asset_id = id
            WHERE id IN {IDS} AND digest AND seen.size = assets.size AND seen.mtime_ns = assets.mtime_ns""",
            listed(ids),
        )
    )


def colours(queries: Queries, asset_id: int) -> list[str]:
    return str(queries.value("SELECT colours FROM inspections WHERE asset_id = ?", asset_id) or "").split()


def previews(queries: Queries, ids: Iterable[int]) -> dict[int, bytes]:
    return dict(queries.rows(f"SELECT asset_id, image FROM previews WHERE asset_id IN {IDS}", listed(ids)))


def save_inspections(transaction: Transaction, results: Sequence[Inspected]) -> None:
    ids = [result.file.id for result in results]
    for table in ("mentions", "previews"):
        transaction.run(f"DELETE FROM {table} WHERE asset_id IN {IDS}", listed(ids))
    transaction.insert(
        """INSERT OR REPLACE INTO inspections (asset_id, size, mtime_ns, version, digest, file_type,
        either_image, asset_class, facts, text, refs, uid, problem, license, credit, drawn)""",
        [
            (
                file.id, file.size, file.mtime_ns, version, found.digest, found.file_type,
                found.either_image, found.asset_class, json.dumps(found.facts), found.text,
                json.dumps(found.references), found.uid, found.problem, *inherited,
                None if drawable else False,
            )
            for file, version, found, inherited, drawable in results
        ],
    )  # fmt: skip
    mentions = {
        (key, result.file.id)
        for result in results
        for reference in result.inspection.references
        for key in (reference.uid, mention_key(reference.target))
        if key
    }
    transaction.insert("INSERT INTO mentions", sorted(mentions))
    transaction.changes.read.update(ids)


def save_previews(transaction: Transaction, results: Sequence[Drawn]) -> None:
    for file, image, main_colours, look, facts, problem in results:
        if not transaction.run(
            """UPDATE inspections SET drawn = ?, colours = ?, look = ?, facts = json_patch(facts, ?),
            problem = iif(problem = '', ?, problem) WHERE asset_id = ? AND size = ? AND mtime_ns = ?""",
            *(image is not None, " ".join(main_colours), look, json.dumps(facts), problem),
            *(file.id, file.size, file.mtime_ns),
        ):
            continue  # The file changed while it was being drawn.
        if image is None:
            transaction.run("DELETE FROM previews WHERE asset_id = ?", file.id)
        else:
            transaction.run("INSERT OR REPLACE INTO previews VALUES (?, ?)", file.id, image)
        transaction.changes.read.add(file.id)


def save_licences(transaction: Transaction, licences: Mapping[int, Inherited]) -> None:
    transaction.run(
        """UPDATE inspections SET license = value ->> 0, credit = value ->> 1
        FROM json_each(?) WHERE asset_id = CAST(key AS INTEGER)""",
        json.dumps(licences),
    )
    transaction.changes.read.update(licences)


def forget_licences(transaction: Transaction, ids: Iterable[int]) -> None:
    transaction.run(f"UPDATE inspections SET license = NULL WHERE asset_id IN {IDS}", listed(ids))


def forget_previews(transaction: Transaction, ids: Iterable[int]) -> None:
    """The old pictures stay until the new ones are drawn."""
    transaction.run(f"UPDATE inspections SET drawn = NULL WHERE drawn AND asset_id IN {IDS}", listed(ids))


def ids_beneath(queries: Queries, path: str) -> list[int]:
    return queries.column(
        f"SELECT assets.id FROM folders JOIN assets ON folder_id = folders.id WHERE {BENEATH}", path
    )
