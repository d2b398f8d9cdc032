"""What a scan has found since its last commit, and writing it. A folder's files are never split up."""

from collections.abc import Sequence

from assetkeep_daemon.formats.pack_marks import is_licence_source
from assetkeep_daemon.ingest.identity import Arrival, identify
from assetkeep_daemon.ingest.listing import Listing
from assetkeep_daemon.ingest.rules import Rules
from assetkeep_daemon.store import bundles, folders, records
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.records import Entry, Record
from assetkeep_daemon.store.store import Store, Transaction

_FEW_FILES = 500


class Batch:
    def __init__(self, store: Store, rules: Rules) -> None:
        self._store, self._rules = store, rules
        self._new_folders: list[tuple[Folder, Folder | None, bool]] = []
        self._new_files: list[tuple[Folder, list[Entry]]] = []
        self._arrivals: list[Arrival] = []
        self._compared: list[tuple[Folder, str, int, int]] = []
        self._opened: list[tuple[Folder, str, bool]] = []
        self.size = 0
        """Of what is new. Changes in known folders wait together, as one may explain another."""

    def add_folder(self, folder: Folder, parent: Folder | None, entries: list[Entry], packed: bool) -> None:
        self._new_folders.append((folder, parent, packed))
        self._new_files.append((folder, entries))
        self.size += 1 + len(entries)

    def add_arrival(self, arrival: Arrival) -> None:
        self._arrivals.append(arrival)

    def note_compared(self, folder: Folder, listing: Listing, digest: int) -> None:
        self._compared.append((folder, listing.mark, listing.inode, digest))

    def note_opened(self, folder: Folder, name: str, opened: bool) -> None:
        self._opened.append((folder, name, opened))

    def moved_package(self, folder: Folder, entry: Entry) -> Folder | None:
        """What is on record of the contents of a package that has moved here."""
        [record] = self._identify([Arrival(folder, entry)])
        with self._store.reading() as queries:
            return folders.at(queries, record.path) if record and record.opened else None

    def commit(self) -> None:
        if not (self._new_folders or self._compared or self._opened):
            return
        if self._new_files_need_a_closer_look():
            self._arrivals += [Arrival(folder, entry) for folder, found in self._new_files for entry in found]
            self._new_files = []
        known = self._identify(self._arrivals)
        with self._store.writing() as transaction:
            self._write_folders(transaction)
            self._write_arrivals(transaction, known)
            names = self._write_new_files(transaction)
            for folder, name, opened in self._opened:
                records.set_opened(transaction, folder.id, name, opened)
            if names or self._new_folders:
                self._rules.added(transaction, names, sum(packed for _, _, packed in self._new_folders))

    def _new_files_need_a_closer_look(self) -> bool:
        """They may be files that have gone missing, or the textures that an old model lacks."""
        if self.size < _FEW_FILES and not self._rules.is_explicit:
            return True
        with self._store.reading() as queries:
            sizes = (entry[1] for _, entries in self._new_files for entry in entries)
            return bool(records.missing_of_size(queries, sizes))

    def _identify(self, arrivals: Sequence[Arrival]) -> list[Record | None]:
        with self._store.reading() as queries:
            lost = records.missing_of_size(queries, (arrival.entry[1] for arrival in arrivals))
            if self._rules.is_explicit:
                lost = [record for record in lost if not record.removed]
            return identify(queries, arrivals, lost)

    def _write_folders(self, transaction: Transaction) -> None:
        for folder, mark, inode, digest in self._compared:
            folders.update(transaction, folder, listing=digest, inode=inode)
            if folder.mark != mark:
                folders.update(transaction, folder, mark=mark)
                folders.derive_packs(transaction, folder)
        for folder, parent, packed in self._new_folders:
            if folder.import_id:
                above = self._rules.parent_bundle(transaction, folder, parent)
                folder.bundle_id = bundles.add(
                    transaction, folder.name, above, folder.import_id, folder.in_package
                )
            folders.add(transaction, folder, parent, is_package=packed)

    def _write_arrivals(self, transaction: Transaction, known: list[Record | None]) -> None:
        kept = {record.id for record in known if record}
        for (folder, entry, former), record in zip(self._arrivals, known, strict=True):
            if former and former.id not in kept:
                records.mark_missing(transaction, [former])
            if record:
                records.find_again(transaction, record, folder, entry)
            elif self._rules.takes(folder, entry[0]):
                self._new_files.append((folder, [entry]))
                if len(self._arrivals) < _FEW_FILES or is_licence_source(entry[0]):
                    transaction.changes.revised.add(folder.child(entry[0]))
            if former and record == former:
                records.drop_temporary(transaction, folder, entry)

    def _write_new_files(self, transaction: Transaction) -> list[str]:
        rows = []
        for folder, entries in self._new_files:
            place = (folder.id, *self._rules.home_for(folder))
            rows += [entry + place for entry in entries]
            transaction.changes.places.add(folder.path)
        records.add(transaction, rows)
        return [row[0] for row in rows]
