"""Assets as records of files: what scanning the disk reads and writes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.folders import BENEATH, Folder
from assetkeep_daemon.store.store import Transaction

Entry = tuple[str, int, int, int]
"""A file as its folder lists it: name, size, modification time and inode. Plain, as there are millions."""


class Record(NamedTuple):
    id: int
    folder_id: int
    name: str
    size: int
    mtime_ns: int
    inode: int
    missing: bool
    opened: bool
    removed: bool
    folder: str

    @property
    def entry(self) -> Entry:
        return self.name, self.size, self.mtime_ns, self.inode

    @property
    def path(self) -> str:
        return f"{self.folder.rstrip('/')}/{self.name}"


_RECORDS = """
    SELECT assets.id, folder_id, name, size, mtime_ns, assets.inode, assets.missing, opened, removed,
        folders.path
    FROM assets JOIN folders ON folders.id = folder_id
"""


def in_folder(queries: Queries, folder_id: int) -> dict[str, Record]:
    """By name. Where a missing file's place was taken, the file that is there now."""
    rows = queries.rows(f"{_RECORDS} WHERE folder_id = ? ORDER BY assets.missing DESC", folder_id)
    return {row[2]: Record(*row) for row in rows}


def missing_of_size(queries: Queries, sizes: Iterable[int]) -> list[Record]:
    """Members of packages are left out: they move only with their package."""
    if not queries.value("SELECT 1 FROM assets WHERE missing LIMIT 1"):
        return []
    condition = f"""assets.missing AND size IN {IDS} AND package_id IS NULL
        AND (SELECT active FROM imports WHERE imports.id = assets.import_id)"""
    return [Record(*row) for row in queries.rows(f"{_RECORDS} WHERE {condition}", listed(set(sizes)))]


def count_beneath(queries: Queries, path: str) -> int:
    return int(
        queries.value(f"SELECT count(*) FROM ({_RECORDS} WHERE {BENEATH} AND NOT assets.missing)", path)
    )


def sample_beneath(queries: Queries, path: str, limit: int) -> list[Record]:
    condition = f"{BENEATH} AND package_id IS NULL ORDER BY assets.missing, random() LIMIT ?2"
    return [Record(*row) for row in queries.rows(f"{_RECORDS} WHERE {condition}", path, limit)]


def add(
    transaction: Transaction, rows: Sequence[tuple[str, int, int, int, int, int | None, int | None]]
) -> None:
    """Each row is an `Entry` followed by the ids of its folder, import and bundle."""
    if rows:
        transaction.insert(
            "INSERT INTO assets (name, size, mtime_ns, inode, folder_id, import_id, bundle_id)", rows
        )
        last = transaction.connection.last_insert_rowid()
        transaction.changes.added.append(range(last - len(rows) + 1, last + 1))


def find_again(transaction: Transaction, record: Record, folder: Folder, entry: Entry) -> None:
    """The asset is now this file. It follows to the folder's bundle unless the user has filed it."""
    if folder.id != record.folder_id and folder.bundle_id is not None:
        transaction.run(
            """UPDATE assets SET bundle_id = ? WHERE id = ?
            AND bundle_id IS (SELECT bundle_id FROM folders WHERE folders.id = folder_id)""",
            folder.bundle_id,
            record.id,
        )
        if folder.takes_new_files:
            transaction.run("UPDATE assets SET import_id = ? WHERE id = ?", folder.import_id, record.id)
        transaction.changes.organised.add(record.id)
    transaction.run(
        """UPDATE assets SET name = ?, size = ?, mtime_ns = ?, inode = ?, folder_id = ?, missing = 0
        WHERE id = ?""",
        *entry,
        folder.id,
        record.id,
    )
    transaction.changes.files.add(record.id)
    transaction.changes.places.update((record.folder, folder.path))
    if (folder.id, *entry[:3]) != (record.folder_id, *record.entry[:3]):
        transaction.changes.revised.update((record.path, folder.child(entry[0])))


def mark_missing(transaction: Transaction, records: Sequence[Record]) -> None:
    transaction.run(
        f"UPDATE assets SET missing = 1 WHERE id IN {IDS}", listed(record.id for record in records)
    )
    for record in records:
        transaction.changes.files.add(record.id)
        transaction.changes.places.add(record.folder)
        transaction.changes.revised.add(record.path)


def drop_temporary(transaction: Transaction, folder: Folder, saved: Entry) -> None:
    """Hides an editor's temporary file that was seen before it took the real one's place."""
    dropped = transaction.column(
        """UPDATE assets SET removed = 1 WHERE missing AND size = ? AND mtime_ns = ? AND inode = ? AND inode
        AND folder_id = ? AND bundle_id IS ? AND notes = '' AND category_id IS NULL AND license IS NULL
        AND NOT EXISTS (SELECT 1 FROM asset_tags WHERE asset_id = id)
        AND NOT EXISTS (SELECT 1 FROM project_assets WHERE asset_id = id) RETURNING id""",
        *saved[1:],
        folder.id,
        folder.bundle_id,
    )
    transaction.changes.files.update(dropped)


def set_opened(transaction: Transaction, folder_id: int, name: str, opened: bool) -> None:
    transaction.changes.files.update(
        transaction.column(
            "UPDATE assets SET opened = ?1 WHERE folder_id = ?2 AND name = ?3 AND opened != ?1 RETURNING id",
            opened,
            folder_id,
            name,
        )
    )


def _files(queries: Queries, table: str, condition: str, *values: object) -> list[LibraryFile]:
    rows = queries.rows(
        f"""SELECT asset.id, rtrim(folders.path, '/') || '/' || name, size, mtime_ns, pack.path
        FROM {table} AS asset JOIN folders ON folders.id = folder_id
        JOIN folders AS pack ON pack.id = folders.pack_id WHERE {condition}""",
        *values,
    )
    return list(map(LibraryFile._make, rows))


def files_by_id(queries: Queries, ids: Iterable[int]) -> dict[int, LibraryFile]:
    """Missing ones too."""
    return {file.id: file for file in _files(queries, "live_assets", f"asset.id IN {IDS}", listed(ids))}


def files_named(
    queries: Queries, folder: str, first: str, last: str, *, removed_too: bool
) -> list[LibraryFile]:
    condition = "folders.path IN (?1, ?1 || '/') AND name BETWEEN ?2 AND ?3 AND NOT asset.missing"
    return _files(queries, "assets" if removed_too else "live_assets", condition, folder, first, last)


def files_beneath(queries: Queries, folder: str) -> list[LibraryFile]:
    return _files(queries, "live_assets", f"{BENEATH} AND NOT asset.missing", folder)


def files_unread(queries: Queries, folder: str) -> list[LibraryFile]:
    read = """EXISTS (SELECT 1 FROM inspections AS seen
        WHERE asset_id = asset.id AND seen.size = asset.size AND seen.mtime_ns = asset.mtime_ns)"""
    return _files(queries, "live_assets", f"{BENEATH} AND NOT asset.missing AND NOT {read}", folder)


def files_mentioning(queries: Queries, keys: Iterable[str], folder: str) -> list[LibraryFile]:
    mentioning = "asset.id IN (SELECT asset_id FROM mentions WHERE key IN (SELECT value FROM json_each(?2)))"
    return _files(
        queries, "live_assets", f"{BENEATH} AND NOT asset.missing AND {mentioning}", folder, listed(keys)
    )
