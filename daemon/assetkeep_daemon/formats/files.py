"""The library's files, as references, licences and exports need to see them."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from assetkeep_daemon.formats.base import Inspection


class LibraryFile(NamedTuple):
    id: int
    path: str
    size: int
    mtime_ns: int
    pack: str
    """The path of its pack's folder."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class Files(Protocol):
    """Leaves out files that are missing or that the user removed."""

    def at(self, path: str) -> LibraryFile | None: ...

    def within(self, folder: str, prefix: str = "") -> Sequence[LibraryFile]:
        """The files directly in a folder whose names start with `prefix`."""

    def beneath(self, folder: str) -> Sequence[LibraryFile]:
        """The files at any depth, those in packages too. It is kept until something there changes."""

    def packs_around(self, file: LibraryFile) -> Sequence[str]:
        """The file's pack, then each pack that holds it, out to the imported folder."""

    def inspect(self, files: Sequence[LibraryFile]) -> Sequence[Inspection]:
        """In the same order. Those not read yet are read now, in workers."""

    def read_references(self, folder: str) -> None:
        """Reads now whatever beneath a folder may hold references and has not been read."""

    def mentioning(self, keys: Collection[str], folder: str) -> Sequence[LibraryFile]:
        """The files beneath a folder, among those read so far, that refer by such a uid or `mention_key`."""


def mention_key(path: str) -> str:
    """All that a reference's target and the file that it may mean are sure to have in common."""
    name = unicodedata.normalize("NFC", path.rpartition("/")[2]).casefold()
    return name.strip().partition(".")[0]
