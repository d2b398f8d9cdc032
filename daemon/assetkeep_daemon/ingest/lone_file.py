"""What must come along when one file is imported on its own: the files that it refers to."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property

from assetkeep_daemon.formats.base import Inspection, Trait
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.graph.dependencies import Graph
from assetkeep_daemon.ingest.listing import list_folder
from assetkeep_daemon.sources.naming import is_within

MAX_FILES_SEARCHED = 50_000

Inspector = Callable[[Sequence[str]], Sequence[Inspection]]


def needs_of(path: str, own_folders: Collection[str], inspect: Inspector) -> list[str]:
    if Trait.REFERS not in format_of(path).traits:
        return []
    nearby = _Nearby(path.rpartition("/")[0], own_folders, inspect)
    file = nearby.at(path)
    return [needed.path for needed in Graph(nearby).closure(file).files] if file else []


class _Nearby:
    """The `Files` that an import of the whole folder would bring, nearest first."""

    def __init__(self, top: str, own_folders: Collection[str], inspect: Inspector) -> None:
        self._top, self._own_folders, self._inspect = top, own_folders, inspect

    @cached_property
    def _files(self) -> dict[str, LibraryFile]:
        files: dict[str, LibraryFile] = {}
        waiting = deque([self._top])
        while waiting and len(files) < MAX_FILES_SEARCHED:
            folder = waiting.popleft()
            with suppress(OSError):
                listing = list_folder(folder or "/", self._own_folders)
                waiting.extend(f"{folder}/{name}" for name in listing.folders)
                for name, size, mtime_ns, _ in listing.files:
                    path = f"{folder}/{name}"
                    files[path] = LibraryFile(len(files) + 1, path, size, mtime_ns, self._top)
        return files

    def at(self, path: str) -> LibraryFile | None:
        return self._files.get(path)

    def within(self, folder: str, prefix: str = "") -> Sequence[LibraryFile]:
        return [
            file for file in self.beneath(folder) if file.folder == folder and file.name.startswith(prefix)
        ]

    def beneath(self, folder: str) -> Sequence[LibraryFile]:
        return [file for file in self._files.values() if is_within(file.path, folder)]

    def packs_around(self, file: LibraryFile) -> Sequence[str]:
        return [self._top]

    def inspect(self, files: Sequence[LibraryFile]) -> Sequence[Inspection]:
        return self._inspect([file.path for file in files])

    def read_references(self, folder: str) -> None:
        """Nothing asks what uses a file that is not imported yet."""

    def mentioning(self, keys: Collection[str], folder: str) -> Sequence[LibraryFile]:
        return []
