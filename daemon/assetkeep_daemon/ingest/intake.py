"""One import: a scan that takes in all that it finds."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.ingest.import_entry import ImportEntry
from assetkeep_daemon.ingest.listing import Listing
from assetkeep_daemon.ingest.rules import Cancelled, Rules
from assetkeep_daemon.ingest.scan import Scan, Visit
from assetkeep_daemon.sources.naming import disk_path, is_within, shown_path
from assetkeep_daemon.store import bundles, folders, imports, records
from assetkeep_daemon.store.folders import Folder, parent_path
from assetkeep_daemon.store.imports import ImportRow
from assetkeep_daemon.store.store import Store, Transaction
from assetkeep_shared.links import Link
from assetkeep_shared.operations.importing import Problem

PROBLEMS_KEPT = 20

_SUPPORT = tuple(f".{name}" for name, known in BY_EXTENSION.items() if Trait.SUPPORT in known.traits)


class Intake(Rules):
    is_explicit = True

    def __init__(
        self, store: Store, row: ImportRow, cancelled: threading.Event, on_progress: Callable[[], None]
    ) -> None:
        self._store, self._row, self._status = store, row, row.status
        self._cancelled, self._on_progress = cancelled, on_progress
        self._entry = ImportEntry(row)
        self._top = row.path
        self._only: set[str] | None = None
        """For a file on its own: it, what it needs, and the folders on the way down to those."""

    def run(self, own_folders: Collection[str], needs_of: Callable[[str], Iterable[str]]) -> None:
        """`needs_of` gives the files that a file refers to. Raises `Cancelled`."""
        path = self._row.path
        self._status.seen, self._status.failed, self._status.problems = 0, 0, []
        if not os.path.isdir(disk_path(path)):
            self._top = parent_path(path)
            self._only = {step for file in (path, *needs_of(path)) for step in _way_down(self._top, file)}
        with self._store.writing() as transaction:
            self._lift_removals(transaction)
            known = [folder for folder in folders.beneath(transaction, self._top) if self._concerns(folder)]
            parent = folders.at(transaction, parent_path(self._top))
            if self._only is None:
                self._take_whole(transaction, known)
        top = Visit(self._top, parent if parent and parent.takes_new_files else None)
        Scan(self._store, own_folders, self).run(known, [] if known and known[0].path == self._top else [top])
        with self._store.writing() as transaction:
            self._conclude(transaction)

    def takes(self, folder: Folder, name: str) -> bool:
        return self._only is None or folder.in_package or folder.child(name) in self._only

    def owner_of(self, folder: Folder, parent: Folder | None) -> int | None:
        return self._row.id if self._only is None or folder.in_package else None

    def parent_bundle(self, transaction: Transaction, folder: Folder, parent: Folder | None) -> int | None:
        above = parent.bundle_id if parent else None
        if folder.path != self._row.path:
            return above
        wanted = self._row.target_bundle_id or above
        return wanted if wanted and bundles.by_id(transaction, [wanted]) else None

    def home_for(self, folder: Folder) -> tuple[int | None, int | None]:
        if self._only is None or folder.in_package:
            return self._row.id, folder.bundle_id
        own_bundle = folder.bundle_id if folder.takes_new_files else None
        return self._row.id, self._row.target_bundle_id or own_bundle

    def enclose(self, transaction: Transaction, folder: Folder, parent: Folder) -> None:
        if self._only is None:
            with self._entry.recording(transaction):
                super().enclose(transaction, folder, parent)
                _move_if_loose(transaction, folder, parent)

    def met(self, path: str, listing: Listing) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        if is_within(path, self._row.path):
            self._status.seen += len(listing.files)
            for name, reason in listing.skipped:
                self.failed(f"{path}/{name}", reason)
        self._on_progress()

    def failed(self, path: str, reason: str) -> None:
        self._status.failed += 1
        if len(self._status.problems) < PROBLEMS_KEPT:
            self._status.problems.append(Problem(path=shown_path(path), reason=reason))

    def added(self, transaction: Transaction, names: list[str], packages: int) -> None:
        self._status.packages += packages
        self._status.imported += _count_listed(names) - packages
        self._entry.update(transaction)

    def _concerns(self, folder: Folder) -> bool:
        return self._only is None or folder.path == self._top or folder.path in self._only

    def _lift_removals(self, transaction: Transaction) -> None:
        with self._entry.recording(transaction):
            names = imports.lift_folder(transaction, self._row.id, self._row.path)
            for path in self._only or ():
                names += imports.lift_file(transaction, self._row.id, path)
            self._status.imported += _count_listed(filter(None, names))

    def _take_whole(self, transaction: Transaction, known: list[Folder]) -> None:
        """Gives bundles to the folders from which only single files had been imported."""
        for folder in known:
            if folder.bundle_id is None:
                above = self.parent_bundle(transaction, folder, folders.by_id(transaction, folder.parent_id))
                bundle_id = bundles.add(transaction, folder.name, above, self._row.id)
                folders.update(transaction, folder, bundle_id=bundle_id, import_id=self._row.id)
                self._entry.update(transaction)
                with self._entry.recording(transaction):
                    imports.file_loose_assets(transaction, folder)
                    for child in folders.children(transaction, folder.id):
                        _move_if_loose(transaction, child, folder)

    def _conclude(self, transaction: Transaction) -> None:
        row, status = self._row, self._status
        status.imported = max(0, status.imported - imports.drop_missing(transaction, row.id, self._top))
        root, holder = folders.at(transaction, row.path), folders.at(transaction, self._top)
        if root and root.bundle_id and not root.missing:
            status.root_bundle_id, status.link = root.bundle_id, str(Link("bundle", root.bundle_id))
            target = row.target_bundle_id and self.parent_bundle(transaction, root, None)
            if target and bundles.can_move(transaction, root.bundle_id, target):
                with self._entry.recording(transaction):
                    bundles.move(transaction, root.bundle_id, target)
        elif holder and (
            record := records.in_folder(transaction, holder.id).get(row.path.rpartition("/")[2])
        ):
            status.root_bundle_id, status.link = row.target_bundle_id, str(Link("asset", record.id))
        if row.entry_id:
            self._entry.update(transaction)


def _move_if_loose(transaction: Transaction, folder: Folder, parent: Folder) -> None:
    """An earlier import takes its place in the tree, unless the user has given it another."""
    for bundle in bundles.by_id(transaction, [folder.bundle_id or 0]).values():
        if bundle.parent_id is None and bundles.can_move(transaction, bundle.id, parent.bundle_id):
            bundles.move(transaction, bundle.id, parent.bundle_id)


def _count_listed(names: Iterable[str]) -> int:
    return sum(not name.lower().endswith(_SUPPORT) for name in names)


def _way_down(top: str, path: str) -> Iterator[str]:
    while len(path) > len(top):
        yield path
        path = path.rpartition("/")[0]
