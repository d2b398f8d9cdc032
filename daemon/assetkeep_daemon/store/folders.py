"""The folders and packages of the disk, as they were last seen."""

from collections.abc import Iterable
from dataclasses import dataclass

from assetkeep_daemon.store import bundles
from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.store import Transaction

BENEATH = """(folders.path = ?1
    OR (folders.path > rtrim(?1, '/') || '/' AND folders.path < rtrim(?1, '/') || '0'))"""
"""A folder and all below it, as ranges of the index on `path`. '0' is the character after '/'."""

_SELECT = """
    SELECT folders.id, folders.parent_id, folders.path, bundle_id, folders.import_id, package_id NOT NULL,
        mark, pack_id, ecosystem, inode, offline, missing, listing,
        coalesce(imports.active AND imports.state = 'done' AND bundles.removed != 1, 0)
    FROM folders
    LEFT JOIN imports ON imports.id = folders.import_id
    LEFT JOIN bundles ON bundles.id = bundle_id
"""
# In use: taken whole by an import that stands, or holding a file that was imported alone.
_IN_USE = "(imports.active OR EXISTS (SELECT 1 FROM live_assets WHERE folder_id = folders.id))"


@dataclass(slots=True)
class Folder:
    id: int
    parent_id: int | None
    path: str
    bundle_id: int | None = None
    import_id: int | None = None
    in_package: bool = False
    mark: str = ""
    pack_id: int = 0
    ecosystem: str = "generic"
    inode: int = 0
    offline: bool = False
    missing: bool = False
    listing: int = 0
    takes_new_files: bool = False
    """Watching adds nothing where an import was cancelled or undone, or the bundle was removed."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2] or self.path

    def child(self, name: str) -> str:
        return f"{self.path.rstrip('/')}/{name}"

    def derive_pack(self, parent: "Folder | None") -> None:
        self.pack_id = parent.pack_id if parent and not self.mark else self.id
        inherited = parent.ecosystem if parent else "generic"
        self.ecosystem = inherited if self.mark in ("", "generic") else self.mark


def parent_path(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def _select(queries: Queries, condition: str, *values: object) -> list[Folder]:
    return [
        Folder(*row) for row in queries.rows(f"{_SELECT} WHERE {condition} ORDER BY folders.path", *values)
    ]


def at(queries: Queries, path: str) -> Folder | None:
    return next(iter(_select(queries, "folders.path = ?", path)), None)


def by_id(queries: Queries, folder_id: int | None) -> Folder | None:
    return next(iter(_select(queries, "folders.id = ?", folder_id)), None)


def beneath(queries: Queries, path: str) -> list[Folder]:
    """Parents come before their children."""
    return _select(queries, BENEATH, path)


def children(queries: Queries, folder_id: int) -> list[Folder]:
    return _select(queries, "folders.parent_id = ?", folder_id)


def in_use(queries: Queries, places: Iterable[tuple[str, bool]]) -> list[Folder]:
    """The folders at these paths and, where the flag is set, all beneath them."""
    places = list(places)
    found = _select(
        queries, f"folders.path IN {IDS} AND {_IN_USE}", listed(path for path, deep in places if not deep)
    )
    return found + [
        folder
        for path, deep in places
        if deep
        for folder in _select(queries, f"{BENEATH} AND {_IN_USE}", path)
    ]


def of_bundles(queries: Queries, bundle_ids: Iterable[int]) -> list[str]:
    return queries.column(f"SELECT path FROM folders WHERE bundle_id IN {IDS}", listed(bundle_ids))


def paths_in_use(queries: Queries) -> list[str]:
    return queries.column(
        f"""SELECT folders.path FROM folders LEFT JOIN imports ON imports.id = import_id
        WHERE package_id IS NULL AND NOT offline AND NOT missing AND {_IN_USE}"""
    )


def lost(queries: Queries) -> list[Folder]:
    return _select(queries, "(missing OR offline) AND package_id IS NULL")


def roots(queries: Queries) -> list[Folder]:
    """The folders on disk that are in use, and whose parent is not watched whole."""
    return _select(
        queries,
        f"""package_id IS NULL AND {_IN_USE} AND NOT EXISTS (
            SELECT 1 FROM folders AS parent JOIN imports ON imports.id = parent.import_id
            WHERE parent.id = folders.parent_id AND imports.active)""",
    )


def packs_around(queries: Queries, pack: str) -> list[str]:
    return queries.column(
        """WITH RECURSIVE around (path, parent_id) AS (
            SELECT path, parent_id FROM folders WHERE path = ?
            UNION ALL
            SELECT pack.path, pack.parent_id FROM around
            JOIN folders AS parent ON parent.id = around.parent_id
            JOIN folders AS pack ON pack.id = parent.pack_id
        ) SELECT path FROM around""",
        pack,
    )


def add(transaction: Transaction, folder: Folder, parent: Folder | None, *, is_package: bool) -> None:
    folder.id = 1 + (transaction.value("SELECT seq FROM sqlite_sequence WHERE name = 'folders'") or 0)
    folder.parent_id = parent.id if parent else None
    # The parent's pack may have changed since it was read.
    folder.derive_pack(by_id(transaction, folder.parent_id))
    transaction.run(
        """INSERT INTO folders (id, parent_id, path, bundle_id, import_id, mark, pack_id, ecosystem, inode,
            listing, package_id)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, iif(?, ?1, (SELECT package_id FROM folders WHERE id = ?2)))""",
        *(folder.id, folder.parent_id, folder.path, folder.bundle_id, folder.import_id, folder.mark),
        *(folder.pack_id, folder.ecosystem, folder.inode, folder.listing, is_package),
    )
    transaction.changes.folders.add(folder.id)


def update(transaction: Transaction, folder: Folder, **values: object) -> None:
    for name, value in values.items():
        setattr(folder, name, value)
    assignments = ", ".join(f"{name} = ?" for name in values)
    transaction.run(f"UPDATE folders SET {assignments} WHERE id = ?", *values.values(), folder.id)
    if values.keys() - {"listing", "inode"}:
        transaction.changes.folders.add(folder.id)


def derive_packs(transaction: Transaction, top: Folder) -> None:
    """After a folder's mark or parent has changed."""
    known = {top.parent_id: by_id(transaction, top.parent_id)}
    for folder in beneath(transaction, top.path):
        before = folder.pack_id, folder.ecosystem
        if folder.parent_id in known:
            folder.derive_pack(known[folder.parent_id])
        if (folder.pack_id, folder.ecosystem) != before:
            update(transaction, folder, pack_id=folder.pack_id, ecosystem=folder.ecosystem)
        known[folder.id] = folder
    top.pack_id, top.ecosystem = transaction.row(
        "SELECT pack_id, ecosystem FROM folders WHERE id = ?", top.id
    )
    transaction.changes.places.add(top.path)


def move(transaction: Transaction, folder: Folder, path: str, parent: Folder | None) -> None:
    """With all that is beneath it."""
    transaction.changes.places.add(folder.path)
    transaction.changes.folders.update(
        transaction.column(
            f"UPDATE folders SET path = ?2 || substr(path, length(?1) + 1) WHERE {BENEATH} RETURNING id",
            folder.path,
            path,
        )
    )
    update(transaction, folder, path=path, parent_id=parent and parent.id)
    derive_packs(transaction, folder)


def relocate(transaction: Transaction, folder: Folder, path: str, parent: Folder | None) -> None:
    """Moves a folder, and lets its bundle follow except in what the user has changed."""
    was_under = by_id(transaction, folder.parent_id)
    for bundle in bundles.ancestry(transaction, folder.bundle_id)[:1]:
        if bundle.name == folder.name:
            bundles.rename(transaction, bundle.id, path.rpartition("/")[2] or path)
        in_place = bundle.parent_id == (was_under and was_under.bundle_id)
        if parent and in_place and bundles.can_move(transaction, bundle.id, parent.bundle_id):
            bundles.move(transaction, bundle.id, parent.bundle_id)
    move(transaction, folder, path, parent)


def set_offline(transaction: Transaction, path: str) -> None:
    sql = f"UPDATE folders SET offline = 1 WHERE {BENEATH} AND NOT offline RETURNING id"
    transaction.changes.folders.update(transaction.column(sql, path))


def welcome_back(transaction: Transaction, folder: Folder) -> None:
    """The packages beneath it are back too. Its other folders are each to be seen for themselves."""
    sql = (
        f"""UPDATE folders SET offline = 0 WHERE offline AND {BENEATH} AND package_id NOT NULL RETURNING id"""
    )
    transaction.changes.folders.update(transaction.column(sql, folder.path))
    update(transaction, folder, offline=False, missing=False)
    bundles.revive(transaction, folder.bundle_id)
    transaction.changes.places.add(folder.path)


def mark_missing(transaction: Transaction, path: str) -> None:
    """A folder is gone, with all that was in it."""
    gone = transaction.column(
        f"""UPDATE folders SET missing = 1, offline = 0, listing = 0
        WHERE {BENEATH} AND NOT missing RETURNING id""",
        path,
    )
    if gone:
        transaction.changes.folders.update(gone)
        transaction.changes.places.add(path)
        transaction.changes.files.update(
            transaction.column(
                f"UPDATE assets SET missing = 1 WHERE folder_id IN {IDS} AND NOT missing RETURNING id",
                listed(gone),
            )
        )


def asset_ids(queries: Queries, folder_ids: Iterable[int]) -> list[int]:
    return queries.column(f"SELECT id FROM assets WHERE folder_id IN {IDS}", listed(folder_ids))
