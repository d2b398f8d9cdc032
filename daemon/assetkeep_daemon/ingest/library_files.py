"""The `Files` that references and licences are looked up in, as the store has them."""

import threading
from collections.abc import Callable, Collection, Iterable, Sequence

from assetkeep_daemon.formats.base import Inspection, Trait
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.sources.naming import is_within
from assetkeep_daemon.store import folders, records
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.store import Store

_TREES_KEPT = 16


class LibraryFiles:
    def __init__(
        self,
        store: Store,
        inspect: Callable[[Sequence[LibraryFile]], Sequence[Inspection]],
        *,
        removed_too: bool = False,
    ) -> None:
        self._store = store
        self._inspect = inspect
        self._removed_too = removed_too
        self._trees: dict[str, list[LibraryFile]] = {}
        self.all_read: Callable[[], bool] = lambda: False
        """Whoever reads in the background can spare a search for unread files."""
        self._generation = 0
        self._lock = threading.Lock()
        store.listeners.append(self._forget)

    def by_id(self, ids: Iterable[int]) -> dict[int, LibraryFile]:
        """Missing ones too."""
        with self._store.reading() as queries:
            return records.files_by_id(queries, ids)

    def at(self, path: str) -> LibraryFile | None:
        folder, _, name = path.rpartition("/")
        return next(iter(self._named(folder, name, name)), None)

    def within(self, folder: str, prefix: str = "") -> Sequence[LibraryFile]:
        return self._named(folder, prefix, prefix + "\U0010ffff")

    def beneath(self, folder: str) -> Sequence[LibraryFile]:
        if (kept := self._trees.get(folder)) is not None:
            return kept
        generation = self._generation
        with self._store.reading() as queries:
            files = records.files_beneath(queries, folder)
        with self._lock:
            if generation != self._generation:
                return files
            if len(self._trees) >= _TREES_KEPT:
                del self._trees[next(iter(self._trees))]
            return self._trees.setdefault(folder, files)

    def packs_around(self, file: LibraryFile) -> Sequence[str]:
        with self._store.reading() as queries:
            return folders.packs_around(queries, file.pack) or [file.pack]

    def inspect(self, files: Sequence[LibraryFile]) -> Sequence[Inspection]:
        return self._inspect(files)

    def read_references(self, folder: str) -> None:
        if not self.all_read():
            with self._store.reading() as queries:
                unread = records.files_unread(queries, folder)
            self._inspect([file for file in unread if Trait.REFERS in format_of(file.name).traits])

    def mentioning(self, keys: Collection[str], folder: str) -> Sequence[LibraryFile]:
        with self._store.reading() as queries:
            return records.files_mentioning(queries, keys, folder)

    def _named(self, folder: str, first: str, last: str) -> list[LibraryFile]:
        with self._store.reading() as queries:
            return records.files_named(queries, folder, first, last, removed_too=self._removed_too)

    def _forget(self, changes: Changes) -> None:
        if changes.places:
            with self._lock:
                self._generation += 1
                self._trees = {
                    top: files
                    for top, files in self._trees.items()
                    if not any(is_within(place, top) or is_within(top, place) for place in changes.places)
                }
