"""The small interface behind which each format lives."""

import enum
import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple, Protocol, cast

from assetkeep_daemon.sources.naming import extension_of
from assetkeep_daemon.sources.opening import open_file
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.operations.shapes import Ecosystem, FileType
from assetkeep_shared.text import byte_size

MAX_READ_BYTES = 512_000_000
"""Of a file that is read whole, and of what it expands to."""

if TYPE_CHECKING:
    from PIL.Image import Image


class Reference(NamedTuple):
    """One file's mention of another."""

    target: str
    """The path as the file means it: unescaped, with forward slashes. Empty when there is only a `uid`."""
    uid: str = ""
    """A Godot `uid://` or a Unity GUID."""
    anchor: Literal["file", "godot", "unity", "unreal", "class"] = "file"
    """What `target` starts from: the referring file's folder, or the project of an engine.

    With "class" it is a GDScript `class_name`. That holds wherever the script lies, so it is never rewritten.
    """
    optional: bool = False
    """It travels if it is there, and is not missed if it is not."""


@dataclass(slots=True)
class Inspection:
    """What reading a file tells, short of drawing it."""

    facts: dict[str, Any] = field(default_factory=dict)
    """Shown as `metadata`. Filters read `triangles`, `animations`, `frames`, `width`, `height`, `seconds`."""
    text: str = ""
    """Words to search by beyond the name: embedded descriptions, animation names, atlas sprite names."""
    references: list[Reference] = field(default_factory=list)
    uid: str = ""
    """The id by which an engine knows this file or, in a sidecar, the file beside it."""
    file_type: FileType | None = None
    """Where the content says more than the extension."""
    either_image: bool = False
    """An image that could serve as a texture or as a sprite."""
    asset_class: str = ""
    digest: int = 0
    """A signed 64-bit hash of the content, or 0 where the file could not be read."""
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    """A file to read, with the library's answers to where its references lead."""

    path: str
    links: Mapping[str, Mapping[Reference, str]] = field(default_factory=dict)
    """For this file and all that it needs: the library path of each reference that has a target."""
    companions: Sequence[str] = ()
    """For the colour map of a texture set: the paths of the set's other images."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    def open(self) -> BinaryIO:
        return open_file(self.path)

    def read(self) -> bytes:
        with self.open() as file:
            if file.seek(0, 2) > MAX_READ_BYTES:
                raise Unreadable(f"It is larger than {byte_size(MAX_READ_BYTES)}, too large to read.")
            file.seek(0)
            return file.read()

    def follow(self, reference: Reference) -> "Source | None":
        target = self.links.get(self.path, {}).get(reference)
        return None if target is None else Source(target, self.links)


class Reader(Protocol):
    """A format's module. `preview` and `rewrite` are there only where its `Format` says so."""

    def inspect(self, source: Source) -> Inspection: ...

    def preview(self, source: Source) -> "Image | None":
        """A picture of any size and mode, or None where this file holds nothing to show."""

    def references(self, data: bytes) -> list[Reference]:
        """In file order and with repeats, so that those of a rewritten copy pair up with the original's."""

    def rewrite(self, data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
        """The same file with these references changed, and all else as it was."""


class Trait(enum.Flag):
    NONE = 0
    PREVIEW = enum.auto()
    REFERS = enum.auto()
    """It may hold references or a uid."""
    REWRITE = enum.auto()
    SUPPORT = enum.auto()
    """It only serves another file."""


class Format(NamedTuple):
    extensions: tuple[str, ...]
    file_type: FileType
    module: str = ""
    """Below `formats`, and imported on first use, so that the daemon never loads what only workers need."""
    traits: Trait = Trait.NONE
    ecosystem: Ecosystem = "generic"
    version: int = 1
    """Raise it when the reader changes, and its files are read again."""

    @property
    def reader(self) -> Reader:
        return cast(Reader, importlib.import_module(f"assetkeep_daemon.formats.{self.module}"))
