"""One import: a scan that takes in all that it finds, and is one entry in the history."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.ingest.listing import Listing
from assetkeep_daemon.ingest.scan import Batch, Scan
from assetkeep_daemon.sources.naming import disk_path, is_within, shown_path
from assetkeep_daemon.store import bundles, folders, history, imports, records, strays
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.imports import ImportRow
from assetkeep_daemon.store.records import Record
from assetkeep_daemon.store.store import Store, Transaction
from assetkeep_shared.links import Link
from assetkeep_shared.operations.importing import Problem
from assetkeep_shared.text import counted

PROBLEMS_KEPT = 20

_SUPPORT = tuple(
    f".{extension}" for extension, known in BY_EXTENSION.items() if Trait.SUPPORT in known.traits
)


class Cancelled(Exception):
    pass


class Intake(Scan):
    def __init__(
        self,
        store: Store,
        own_folders: Collection[str],
        row: ImportRow,
        cancelled: threading.Event,
        on_progress: Callable[[], None],
    ) -> None:
        super().__init__(store, own_folders)
        self._row, self._status = row, row.status
        self._cancelled = cancelled
        self._on_progress = on_progress
        self._only: set[str] | None = None
        self._top = row.path

    @property
    def label(self) -> str:
        return history.label(f"Imported {counted(self._status.imported, 'asset')}", self._row.by_assistant)

    def run(self, needs_of: Callable[[str], Iterable[str]]) -> None:
        """`needs_of` gives the files that a file on its own refers to. Raises `Cancelled`."""
        path = self._row.path
        self._status.seen = self._status.failed = 0
        self._status.problems = []
        if not os.path.isdir(disk_path(path)):
            self._top = path.rpartition("/")[0] or "/"
            self._top += "/" if self._top.endswith(":") else ""
            self._only = {found for file in (path, *needs_of(path)) for found in _way_down(self._top, file)}
        with self.store.writing() as transaction, self._recorded(transaction):
            self._lift_removals(transaction)
        with self.store.reading() as queries:
            known = [folder for folder in folders.beneath(queries, self._top) if self._concerns(folder.path)]
            parent = folders.at(queries, self._top.rpartition("/")[0])
        if not known or known[0].path != self._top:
            self.explore(self._top, parent if parent and parent.takes_new_files else None)
        self._take_whole(known)
        self.survey(known)
        self.finish()
        with self.store.writing() as transaction:
            self._conclude(transaction)

    def takes(self, folder: Folder, name: str) -> bool:
        return self._only is None or bool(folder.package_id) or folder.child(name) in self._only

    def looks_closely(self, folder: Folder) -> bool:
        return True

    def may_return(self, record: Record) -> bool:
        return not record.removed

    def prepare(self, folder: Folder, parent: Folder | None) -> None:
        if self._only is None or folder.package_id:
            folder.import_id, folder.takes_new_files = self._row.id, True

    def give_bundle(
        self, transaction: Transaction, folder: Folder, parent: Folder | None, packed: bool
    ) -> None:
        if folder.import_id:
            folder.bundle_id = bundles.add(
                transaction,
                folder.name,
                self._bundle_for(transaction, folder.path, parent),
                self._row.id,
                packed,
            )

    def home_for(self, folder: Folder) -> tuple[int | None, int | None]:
        if self._only is None or folder.package_id:
            return self._row.id, folder.bundle_id
        return self._row.id, self._row.target_bundle_id or (
            folder.bundle_id if folder.takes_new_files else None
        )

    def rejoin(self, folder: Folder, parent: Folder | None) -> None:
        if parent and folder.parent_id != parent.id and self._only is None:
            super().rejoin(folder, parent)
            self._gather(folder, parent.bundle_id)

    def met(self, path: str, listing: Listing) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        whole = self._only is None or is_within(path, self._row.path)
        self._status.seen += len(listing.files) if whole else 0
        for name, reason in listing.skipped if whole else ():
            self.failed(f"{path}/{name}", reason)
        self._on_progress()

    def failed(self, path: str, reason: str) -> None:
        self._status.failed += 1
        if len(self._status.problems) < PROBLEMS_KEPT:
            self._status.problems.append(Problem(path=shown_path(path), reason=reason))

    def committing(self, transaction: Transaction, batch: Batch, new_names: list[str]) -> None:
        packages = sum(packed for _, _, packed in batch.new_folders)
        self._status.packages += packages
        self._status.imported += _count_listed(new_names) - packages
        if new_names or batch.new_folders:
            self._enter(transaction, b"")

    def _concerns(self, path: str) -> bool:
        return self._only is None or path == self._top or path in self._only

    def _bundle_for(self, transaction: Transaction, path: str, parent: Folder | None) -> int | None:
        target = self._row.target_bundle_id if path == self._row.path else None
        wanted = target or (parent and parent.bundle_id)
        is_beneath_top = path != self._row.path
        return wanted if wanted and (is_beneath_top or bundles.by_id(transaction, [wanted])) else None

    def _lift_removals(self, transaction: Transaction) -> None:
        names = imports.lift_folder(transaction, self._row.id, self._row.path)
        for path in self._only or ():
            folder, _, name = path.rpartition("/")
            names += imports.lift_files(transaction, self._row.id, folder, [name])
        self._status.imported += _count_listed(filter(None, names))

    def _take_whole(self, known: list[Folder]) -> None:
        """Gives bundles to the folders from which only single files had been imported."""
        loose = [folder for folder in known if folder.bundle_id is None and self._only is None]
        for folder in loose:
            with self.store.writing() as transaction:
                self.prepare(folder, None)
                self.give_bundle(transaction, folder, folders.by_id(transaction, folder.parent_id), False)
                folders.update(transaction, folder, bundle_id=folder.bundle_id, import_id=folder.import_id)
                self._enter(transaction, b"")
                with self._recorded(transaction):
                    imports.file_loose_assets(transaction, folder)
                    for child in folders.children(transaction, folder.id):
                        self._move_if_loose(transaction, child, folder.bundle_id)

    def _gather(self, folder: Folder, bundle_id: int | None) -> None:
        with self.store.writing() as transaction, self._recorded(transaction):
            self._move_if_loose(transaction, folder, bundle_id)

    def _move_if_loose(self, transaction: Transaction, folder: Folder, parent_id: int | None) -> None:
        """An earlier import takes its place in the tree, unless the user has given it another."""
        for bundle in bundles.by_id(transaction, [folder.bundle_id or 0]).values():
            if bundle.parent_id is None and bundles.can_move(transaction, bundle.id, parent_id):
                bundles.move(transaction, bundle.id, parent_id)

    def _conclude(self, transaction: Transaction) -> None:
        status, target = self._status, self._row.target_bundle_id
        status.imported = max(0, status.imported - imports.drop_missing(transaction, self._row.id, self._top))
        root, holder = folders.at(transaction, self._row.path), folders.at(transaction, self._top)
        if root and root.bundle_id and not root.missing:
            status.root_bundle_id, status.link = root.bundle_id, str(Link("bundle", root.bundle_id))
            if (
                target
                and bundles.by_id(transaction, [target])
                and bundles.can_move(transaction, root.bundle_id, target)
            ):
                with self._recorded(transaction):
                    bundles.move(transaction, root.bundle_id, target)
        elif holder and (
            record := records.in_folder(transaction, holder.id).get(self._row.path.rpartition("/")[2])
        ):
            status.root_bundle_id, status.link = target, str(Link("asset", record.id))
        if self._row.entry_id:
            self._enter(transaction, b"")

    @contextmanager
    def _recorded(self, transaction: Transaction) -> Iterator[None]:
        """For changes to what was there before, which undoing the import must take back one by one."""
        with history.recording(transaction) as recorded:
            yield
        if recorded.changeset:
            self._enter(transaction, recorded.changeset)
            with history.recording(transaction) as mending:
                strays.rehome(transaction)
            self._enter(transaction, mending.changeset)

    def _enter(self, transaction: Transaction, changeset: bytes) -> None:
        """The entry is made with the first change, so that an import that changes nothing makes none."""
        row = self._row
        if row.entry_id is None:
            with history.recording(transaction) as recorded:
                imports.activate(transaction, row.id)
            row.entry_id = history.add(transaction, self.label, row.by_assistant, recorded.changeset)
            # What this commit adds is announced as added, which is far cheaper to follow than as changed.
            for added in transaction.changes.added:
                transaction.changes.files.difference_update(added)
            transaction.changes.places.discard("/")
        elif not imports.is_active(transaction, row.id):
            raise Cancelled
        history.extend(transaction, row.entry_id, self.label, changeset)
        imports.save(transaction, row)


def _count_listed(names: Iterable[str]) -> int:
    return sum(not name.lower().endswith(_SUPPORT) for name in names)


def _way_down(top: str, path: str) -> Iterator[str]:
    while len(path) > len(top):
        yield path
        path = path.rpartition("/")[0]
