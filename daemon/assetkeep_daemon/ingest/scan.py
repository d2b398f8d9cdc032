"""Bringing the library into line with the disk: the one walk under both importing and watching."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from assetkeep_daemon.ingest.identity import Arrival, identify, is_folder_moved
from assetkeep_daemon.ingest.listing import Listing, list_folder, list_inside
from assetkeep_daemon.sources.naming import is_within
from assetkeep_daemon.sources.packages import is_package
from assetkeep_daemon.store import bundles, folders, records
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.records import Entry, Record
from assetkeep_daemon.store.store import Store, Transaction
from assetkeep_shared.errors import Unreadable

log = logging.getLogger(__name__)

FILES_A_COMMIT = 3000


@dataclass
class Batch:
    """What one commit will write. A folder's files are never split between two."""

    new_folders: list[tuple[Folder, Folder | None, bool]] = field(default_factory=list)
    """Each with its parent, and whether it is a package."""
    new_files: list[tuple[Folder, list[Entry]]] = field(default_factory=list)
    """Those of the new folders."""
    arrivals: list[Arrival] = field(default_factory=list)
    """What is new or different in known folders."""
    listed: list[tuple[Folder, Listing, int]] = field(default_factory=list)
    """Known folders that differ, each with the digest to remember."""
    opened: list[tuple[Folder, str, bool]] = field(default_factory=list)
    size: int = 0


class Scan:
    """Known folders go first, so that what has left them can be recognised where it turns up."""

    def __init__(self, store: Store, own_folders: Collection[str]) -> None:
        self.store = store
        self._own_folders = own_folders
        self._batch = Batch()
        self._unexplored: list[tuple[str, Folder | None, bool]] = []
        self._inside: dict[str, Listing] = {}
        self._lost_folders: dict[int, Folder] | None = None
        self._anything_gone = False
        self.returned: list[str] = []
        """Folders that were offline and are back."""

    def takes(self, folder: Folder, name: str) -> bool:
        """Whether a file or folder that is new in `folder` joins the library."""
        return folder.takes_new_files

    def is_settled(self, folder: Folder, entry: Entry) -> bool:
        return True

    def looks_closely(self, folder: Folder) -> bool:
        """Whether to compare a folder's files though its listing is the same as last time."""
        return False

    def prepare(self, folder: Folder, parent: Folder | None) -> None:
        """Settles whose a new folder is."""
        folder.import_id, folder.takes_new_files = parent and parent.import_id, True

    def give_bundle(
        self, transaction: Transaction, folder: Folder, parent: Folder | None, packed: bool
    ) -> None:
        folder.bundle_id = bundles.add(
            transaction, folder.name, parent and parent.bundle_id, folder.import_id, packed
        )

    def home_for(self, folder: Folder) -> tuple[int | None, int | None]:
        """The import and the bundle of a folder's new files."""
        return folder.import_id, folder.bundle_id

    def met(self, path: str, listing: Listing) -> None:
        """Called for each folder listed."""

    def failed(self, path: str, reason: str) -> None:
        log.info("Skipped %r: %s", path, reason)

    def committing(self, transaction: Transaction, batch: Batch, new_names: list[str]) -> None:
        """Called last in each transaction that adds to the library."""

    def survey(self, known: Iterable[Folder]) -> None:
        """Compares folders with what is on record. Parents must come before their children."""
        gone: list[str] = []
        for folder in known:
            if not folder.package_id and not any(is_within(folder.path, path) for path in gone):
                if not self._survey(folder):
                    gone.append(folder.path)

    def explore(self, path: str, parent: Folder | None) -> None:
        self._unexplored.append((path, parent, False))

    def finish(self) -> None:
        while self._unexplored:
            self._visit(*self._unexplored.pop())
        self._commit()
        if self._anything_gone:
            with self.store.writing() as transaction:
                bundles.hide_emptied(transaction)

    def _list(self, path: str) -> Listing:
        listing = self._inside.pop(path, None) or list_folder(path, self._own_folders)
        self.met(path, listing)
        return listing

    def _survey(self, folder: Folder) -> bool:
        try:
            listing = self._list(folder.path)
        except OSError as error:
            vanished = isinstance(error, FileNotFoundError | NotADirectoryError)
            self._lose(folder, offline=not vanished or not self._parent_is_there(folder))
            return False
        if listing.is_empty and self._is_bare_mount_point(folder, listing):
            self._lose(folder, offline=True)
            return False
        self._compare(folder, listing)
        return True

    def _parent_is_there(self, folder: Folder) -> bool:
        with self.store.reading() as queries:
            parent = folders.by_id(queries, folder.parent_id)
        return bool(parent and not parent.offline)

    def _is_bare_mount_point(self, folder: Folder, listing: Listing) -> bool:
        if folder.parent_id:
            return False
        with self.store.reading() as queries:
            held = records.count_beneath(queries, folder.path)
        return held > (1 if listing.inode == folder.inode else 0)

    def _lose(self, folder: Folder, *, offline: bool) -> None:
        if folder.missing or (offline and folder.offline):
            return
        with self.store.writing() as transaction:
            if offline:
                folders.set_offline(transaction, folder.path, True)
            else:
                folders.mark_missing(transaction, folder.path)
        self._lost_folders, self._anything_gone = None, True

    def _compare(self, folder: Folder, listing: Listing) -> None:
        with self.store.reading() as queries:
            children = {child.name: child for child in folders.children(queries, folder.id)}
        if folder.offline or folder.missing:
            self._welcome_back(folder)
        present = {
            *listing.folders,
            *(entry[0] for entry in listing.files if children and entry[0] in children),
        }
        for name, child in children.items():
            if name not in present:
                self._lose(child, offline=False)
        for name in reversed(listing.folders):
            known = children.get(name)
            if (known.missing or known.package_id) if known else self.takes(folder, name):
                self._unexplored.append((folder.child(name), folder, False))
        digest = listing.digest
        if (digest, listing.mark, listing.inode) != (
            folder.listing,
            folder.mark,
            folder.inode,
        ) or self.looks_closely(folder):
            complete = self._compare_files(folder, listing)
            self._batch.listed.append((folder, listing, digest if complete else 0))

    def _welcome_back(self, folder: Folder) -> None:
        with self.store.writing() as transaction:
            if folder.offline:
                folders.set_offline(transaction, folder.path, False)
                self.returned.append(folder.path)
            folders.update(transaction, folder, offline=False, missing=False)
            bundles.revive(transaction, folder.bundle_id)
            transaction.changes.places.add(folder.path)
        self._lost_folders = None

    def _compare_files(self, folder: Folder, listing: Listing) -> bool:
        """Returns whether every file is now accounted for."""
        with self.store.reading() as queries:
            recorded = records.in_folder(queries, folder.id)
        complete = True
        for entry in listing.files:
            name = entry[0]
            former = recorded.pop(name, None)
            same = former is not None and former.entry == entry and not former.missing
            if not same and not self.is_settled(folder, entry):
                complete = False
                continue
            wanted = not former.removed if former else self.takes(folder, name)
            if not same:
                self._batch.arrivals.append(Arrival(folder, entry, former))
                complete &= bool(former or wanted)
            if wanted and is_package(name) and (not same or self.looks_closely(folder)):
                self._unexplored.append((folder.child(name), folder, True))
        if departed := [record for record in recorded.values() if not record.missing]:
            with self.store.writing() as transaction:
                records.mark_missing(transaction, departed)
        return complete

    def _visit(self, path: str, parent: Folder | None, packed: bool) -> None:
        """Takes in a folder or package that is new, back again, or (a package) changed."""
        try:
            if packed:
                self._inside.update(list_inside(path))
            listing = self._list(path)
        except (OSError, Unreadable) as error:
            self.failed(path, f"{error.strerror}." if isinstance(error, OSError) else str(error))
            listing = None
        if packed and parent:
            self._batch.opened.append((parent, path.rpartition("/")[2], listing is not None))
        with self.store.reading() as queries:
            known = folders.at(queries, path)
        if listing is None:
            if known and packed:
                self._lose(known, offline=False)
        elif known := known or self._adopt_moved(path, parent, listing, packed):
            self.rejoin(known, parent)
            self._compare(known, listing)
        else:
            self._add_folder(path, parent, listing, packed)
        if self._batch.size >= FILES_A_COMMIT:
            self._commit()

    def rejoin(self, folder: Folder, parent: Folder | None) -> None:
        """Called when the walk comes upon a folder that is on record."""
        if parent and folder.parent_id != parent.id:
            self._commit()
            with self.store.writing() as transaction:
                folders.move(transaction, folder, folder.path, parent)

    def _adopt_moved(self, path: str, parent: Folder | None, listing: Listing, packed: bool) -> Folder | None:
        with self.store.reading() as queries:
            if self._lost_folders is None:
                self._lost_folders = {folder.inode: folder for folder in folders.lost(queries)}
            lost = self._lost_folders.get(listing.inode)
            if packed and parent and not parent.package_id:
                lost = self._lost_package(path, parent)
            elif lost and not is_folder_moved(queries, lost, path, listing):
                lost = None
        if lost is None or is_within(path, lost.path):
            return None
        if parent and not parent.id:
            self._commit()
        with self.store.writing() as transaction:
            folders.relocate(transaction, lost, path, parent)
            later = folders.beneath(transaction, path)[1:]
        self._unexplored += [
            (folder.path, None, False)
            for folder in reversed(later)
            if not (folder.package_id or folder.missing)
        ]
        self._lost_folders = None
        return lost

    def _lost_package(self, path: str, parent: Folder) -> Folder | None:
        """The folder of a package whose file has moved to `path`."""
        name = path.rpartition("/")[2]
        waiting = [
            Arrival(parent, entry)
            for folder, entries in self._batch.new_files
            if folder is parent
            for entry in entries
        ]
        arrivals = [
            found
            for found in waiting + self._batch.arrivals
            if found.folder is parent and found.entry[0] == name
        ]
        with self.store.reading() as queries:
            for record in self._identify(arrivals) or ():
                if record and record.opened:
                    return folders.at(queries, record.path)
        return None

    def _add_folder(self, path: str, parent: Folder | None, listing: Listing, packed: bool) -> None:
        folder = Folder(0, None, path, mark=listing.mark, inode=listing.inode)
        folder.package_id = -1 if packed else parent and parent.package_id
        self.prepare(folder, parent)
        entries = sorted(
            entry
            for entry in listing.files
            if self.takes(folder, entry[0]) and self.is_settled(folder, entry)
        )
        folder.listing = listing.digest if len(entries) == len(listing.files) else 0
        self._batch.new_folders.append((folder, parent, packed))
        self._batch.new_files.append((folder, entries))
        self._batch.size += 1 + len(entries)
        self._unexplored += [
            (folder.child(entry[0]), folder, True) for entry in entries if is_package(entry[0])
        ]
        self._unexplored += [
            (folder.child(name), folder, False)
            for name in reversed(listing.folders)
            if self.takes(folder, name)
        ]

    def may_return(self, record: Record) -> bool:
        return True

    def _identify(self, arrivals: list[Arrival]) -> list[Record | None]:
        with self.store.reading() as queries:
            lost = records.missing_of_size(queries, (arrival.entry[1] for arrival in arrivals))
            return identify(queries, arrivals, list(filter(self.may_return, lost)))

    def _commit(self) -> None:
        batch, self._batch = self._batch, Batch()
        if not (batch.new_folders or batch.listed or batch.opened):
            return
        with self.store.reading() as queries:
            sizes = (entry[1] for _, entries in batch.new_files for entry in entries)
            if records.missing_of_size(queries, sizes):
                batch.arrivals += [
                    Arrival(folder, entry) for folder, entries in batch.new_files for entry in entries
                ]
                batch.new_files = []
        found = self._identify(batch.arrivals) if batch.arrivals else []
        with self.store.writing() as transaction:
            self._write_folders(transaction, batch)
            self._write_known_files(transaction, batch, found)
            rows = []
            for folder, entries in batch.new_files:
                place = (folder.id, *self.home_for(folder))
                rows += [entry + place for entry in entries]
                transaction.changes.places.add(folder.path)
            records.add(transaction, rows)
            for folder, name, opened in batch.opened:
                records.set_opened(transaction, folder.id, name, opened)
            self.committing(transaction, batch, [row[0] for row in rows])

    def _write_folders(self, transaction: Transaction, batch: Batch) -> None:
        for folder, listing, digest in batch.listed:
            folders.update(transaction, folder, listing=digest, inode=listing.inode)
            if folder.mark != listing.mark:
                folders.update(transaction, folder, mark=listing.mark)
                folders.derive_packs(transaction, folder)
        remarked = bool(transaction.changes.folders)
        for folder, parent, packed in batch.new_folders:
            self.give_bundle(transaction, folder, parent, bool(folder.package_id))
            above = folders.by_id(transaction, parent.id) if parent and remarked else parent
            folders.add(transaction, folder, above, is_package=packed)

    def _write_known_files(self, transaction: Transaction, batch: Batch, found: list[Record | None]) -> None:
        kept = {record.id for record in found if record}
        for (folder, entry, former), record in zip(batch.arrivals, found, strict=True):
            if former and former.id not in kept:
                records.mark_missing(transaction, [former])
            if record:
                records.find_again(transaction, record, folder, entry)
            elif self.takes(folder, entry[0]):
                batch.new_files.append((folder, [entry]))
                transaction.changes.revised.add(folder.child(entry[0]))
            if former and record == former:
                records.drop_temporary(transaction, folder, entry)
