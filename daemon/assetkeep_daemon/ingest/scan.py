"""Bringing the library into line with the disk: the one walk under both importing and watching."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from assetkeep_daemon.ingest.batch import Batch
from assetkeep_daemon.ingest.identity import Arrival, is_folder_moved
from assetkeep_daemon.ingest.listing import Listing, is_link, list_folder, list_inside
from assetkeep_daemon.ingest.rules import Rules
from assetkeep_daemon.sources.packages import is_package
from assetkeep_daemon.store import bundles, folders, records
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.records import Entry
from assetkeep_daemon.store.store import Store
from assetkeep_shared.errors import Unreadable

FILES_A_COMMIT = 3000


class Visit(NamedTuple):
    """To a folder that is new or back again, or to a package that is new or has changed."""

    path: str
    parent: Folder | None
    package: Entry | None = None


class Scan:
    """Known folders go first, so that what has left them can be recognised where it turns up."""

    def __init__(self, store: Store, own_folders: Collection[str], rules: Rules) -> None:
        self._store, self._own_folders, self._rules = store, own_folders, rules
        self._batch = Batch(store, rules)
        self._visits: list[Visit] = []
        self._inside_packages: dict[str, Listing] = {}
        self._lost_by_inode: dict[int, Folder] | None = None
        self._lost_any = False

    def run(self, known: Iterable[Folder], new: Iterable[Visit] = ()) -> None:
        """Among the known folders, parents must come before their children."""
        self._visits += new
        gone: set[int | None] = set()
        for folder in known:
            if not folder.in_package and (folder.parent_id in gone or not self._survey(folder)):
                gone.add(folder.id)
        while self._visits:
            self._visit(self._visits.pop())
            if self._batch.size >= FILES_A_COMMIT:
                self._commit()
        self._commit()
        if self._lost_any:
            with self._store.writing() as transaction:
                bundles.hide_emptied(transaction)

    def _commit(self) -> None:
        self._batch.commit()
        self._batch = Batch(self._store, self._rules)

    def _list(self, path: str) -> Listing:
        listing = self._inside_packages.pop(path, None) or list_folder(path, self._own_folders)
        self._rules.met(path, listing)
        return listing

    def _survey(self, folder: Folder) -> bool:
        """Returns whether the folder is there."""
        if folder.parent_id and is_link(folder.path):
            self._lose(folder, offline=False)
            return False
        try:
            listing = self._list(folder.path)
        except OSError as error:
            with self._store.reading() as queries:
                parent = folders.by_id(queries, folder.parent_id)
            deleted = (
                isinstance(error, FileNotFoundError | NotADirectoryError) and parent and not parent.offline
            )
            self._lose(folder, offline=not deleted)
            return False
        if listing.is_empty and self._is_bare_mount_point(folder, listing):
            self._lose(folder, offline=True)
            return False
        self._compare(folder, listing)
        return True

    def _is_bare_mount_point(self, folder: Folder, listing: Listing) -> bool:
        """An imported folder that has lost all it held is offline, unless that was just its one file."""
        with self._store.reading() as queries:
            held = 0 if folder.parent_id else records.count_beneath(queries, folder.path)
        return held > (1 if listing.inode == folder.inode else 0)

    def _lose(self, folder: Folder, *, offline: bool) -> None:
        if folder.missing or (offline and folder.offline):
            return
        with self._store.writing() as transaction:
            if offline:
                folders.set_offline(transaction, folder.path)
            else:
                folders.mark_missing(transaction, folder.path)
        self._lost_by_inode, self._lost_any = None, True

    def _compare(self, folder: Folder, listing: Listing) -> None:
        if folder.offline or folder.missing:
            with self._store.writing() as transaction:
                folders.welcome_back(transaction, folder)
            self._lost_by_inode = None
        self._compare_subfolders(folder, listing)
        digest = listing.digest
        unchanged = (digest, listing.mark, listing.inode) == (folder.listing, folder.mark, folder.inode)
        if self._rules.is_explicit or not unchanged:
            complete = self._compare_files(folder, listing)
            self._batch.note_compared(folder, listing, digest if complete else 0)

    def _compare_subfolders(self, folder: Folder, listing: Listing) -> None:
        with self._store.reading() as queries:
            children = {child.name: child for child in folders.children(queries, folder.id)}
        present = {*listing.folders, *(entry[0] for entry in listing.files)} if children else set()
        for name in children.keys() - present:
            self._lose(children[name], offline=False)
        for name in reversed(listing.folders):
            known = children.get(name)
            if (
                (known.missing or known.offline or known.in_package)
                if known
                else self._rules.takes(folder, name)
            ):
                self._visits.append(Visit(folder.child(name), folder))

    def _compare_files(self, folder: Folder, listing: Listing) -> bool:
        """Returns whether every file is now accounted for."""
        with self._store.reading() as queries:
            recorded = records.in_folder(queries, folder.id)
        complete = True
        for entry in listing.files:
            former = recorded.pop(entry[0], None)
            differs = former is None or former.entry != entry or former.missing
            if differs and not self._rules.is_settled(folder, entry):
                complete = False
                continue
            wanted = not former.removed if former else self._rules.takes(folder, entry[0])
            if differs:
                self._batch.add_arrival(Arrival(folder, entry, former))
                complete &= bool(former or wanted)
            if wanted and (differs or self._rules.is_explicit) and is_package(entry[0]):
                self._visits.append(Visit(folder.child(entry[0]), folder, entry))
        if departed := [record for record in recorded.values() if not record.missing]:
            with self._store.writing() as transaction:
                records.mark_missing(transaction, departed)
        return complete

    def _visit(self, visit: Visit) -> None:
        if not visit.package and self._rules.has_just_moved(visit.path):
            return
        listing = self._open(visit)
        with self._store.reading() as queries:
            known = folders.at(queries, visit.path)
        if listing is None:
            if known and visit.package:
                self._lose(known, offline=False)
        elif known := known or self._adopt_moved(visit, listing):
            if visit.parent and known.parent_id != visit.parent.id:
                self._commit()
                with self._store.writing() as transaction:
                    self._rules.enclose(transaction, known, visit.parent)
            self._compare(known, listing)
        else:
            self._add_folder(visit, listing)

    def _open(self, visit: Visit) -> Listing | None:
        listing = None
        try:
            if visit.package:
                self._inside_packages |= list_inside(visit.path)
            listing = self._list(visit.path)
        except (OSError, Unreadable) as error:
            self._rules.failed(visit.path, f"{error.strerror}." if isinstance(error, OSError) else str(error))
        if visit.package and visit.parent:
            self._batch.note_opened(visit.parent, visit.package[0], listing is not None)
        return listing

    def _adopt_moved(self, visit: Visit, listing: Listing) -> Folder | None:
        if visit.package and visit.parent:
            lost = self._batch.moved_package(visit.parent, visit.package)
        else:
            lost = self._moved_folder(visit.path, listing)
        if lost:
            if visit.parent and not visit.parent.id:
                self._commit()
            with self._store.writing() as transaction:
                folders.relocate(transaction, lost, visit.path, visit.parent)
            self._lost_by_inode = None
        return lost

    def _moved_folder(self, path: str, listing: Listing) -> Folder | None:
        with self._store.reading() as queries:
            if self._lost_by_inode is None:
                self._lost_by_inode = {folder.inode: folder for folder in folders.lost(queries)}
            lost = self._lost_by_inode.get(listing.inode)
            return lost if lost and is_folder_moved(queries, lost, path, listing) else None

    def _add_folder(self, visit: Visit, listing: Listing) -> None:
        path, parent, package = visit
        takes, is_settled = self._rules.takes, self._rules.is_settled
        in_package = bool(package or (parent and parent.in_package))
        folder = Folder(0, None, path, mark=listing.mark, inode=listing.inode, in_package=in_package)
        folder.import_id = self._rules.owner_of(folder, parent)
        folder.takes_new_files = folder.import_id is not None
        entries = sorted(
            entry for entry in listing.files if takes(folder, entry[0]) and is_settled(folder, entry)
        )
        folder.listing = listing.digest if len(entries) == len(listing.files) else 0
        self._batch.add_folder(folder, parent, entries, packed=package is not None)
        self._visits += [
            Visit(folder.child(entry[0]), folder, entry) for entry in entries if is_package(entry[0])
        ]
        self._visits += [
            Visit(folder.child(name), folder) for name in listing.folders[::-1] if takes(folder, name)
        ]
