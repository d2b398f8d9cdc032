"""The header of an Unreal package, as the editor saves it from 4.10 on."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from assetkeep_daemon.formats.base import MAX_READ_BYTES
from assetkeep_daemon.formats.engines.cursor import Cursor
from assetkeep_shared.errors import Unreadable

_MAGIC = b"\xc1\x83\x2a\x9e"
_SUMMARY_BYTES = 65_536
_COOKED = 1 << 31

# The versions of the format that brought a field. Those of Unreal 5 start at 1000.
_ENGINE_VERSION, _SOFT_REFERENCES, _COMPATIBLE_VERSION, _GATHERED_TEXT = 336, 384, 444, 459
_NAME_HASHES, _SEARCHABLE_NAMES, _SOFT_NAMES, _LOCALISATION = 504, 510, 514, 516
_OWNER, _IMPORT_PACKAGE, _DEPENDENCY_FLAGS = 518, 520, 521
_OPTIONAL_IMPORTS, _SOFT_PATHS, _METADATA, _CELLS, _SAVED_HASH, _HIERARCHIES = (
    1003,
    1008,
    1014,
    1015,
    1016,
    1018,
)


class Described(NamedTuple):
    """An asset as the content browser lists it."""

    name: str
    kind: str
    tags: dict[str, str]


class Thumbnail(NamedTuple):
    name: str
    data: bytes


class Header(Cursor):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file.read(_SUMMARY_BYTES))
        if self.take(4) != _MAGIC:
            raise Unreadable("It is not an Unreal package.")
        size = self._versions()
        self.data += file.read(max(0, min(size, MAX_READ_BYTES) - len(self.data)))
        self._tables()
        self._origin()
        hashes = 4 * (self.version >= _NAME_HASHES)
        self.names = []
        for _ in self._rows(*self._names):
            self.names.append(self._string())
            self.skip(hashes)

    def _versions(self) -> int:
        """Answers with the size of the header."""
        self.legacy, _, self.version = self.fields("3i")
        if self.legacy <= -8:
            self.version = self.number() or self.version
        if not self.version:
            raise Unreadable("It was cooked for a finished game, so the editor cannot open it.")
        if self.legacy > -3 or self.version < _ENGINE_VERSION:
            raise Unreadable("It is older than Unreal Engine 4.")
        self.skip(4)
        size = self.fields("20xi")[0] if self.version >= _SAVED_HASH else 0
        for _ in range(self.number()):
            self.skip(20)
            if self.legacy >= -5:
                self._string()
        return size or self.number()

    def _tables(self) -> None:
        self.own_name = self._string()
        self.for_editor = not self.number("I") & _COOKED
        self._names = self.fields("2i")
        self._skip_since(_SOFT_PATHS, 8)
        if self.version >= _LOCALISATION and self.for_editor:
            self._string()
        self._skip_since(_GATHERED_TEXT, 8)
        self._imports = self.fields("8x2i")
        self._skip_since(_CELLS, 16)
        self._skip_since(_METADATA, 4)
        self.skip(4)
        self._soft = self.fields("2i") if self.version >= _SOFT_REFERENCES else (0, 0)
        self._skip_since(_SEARCHABLE_NAMES, 4)
        self._thumbnails = self.number()
        self._skip_since(_HIERARCHIES, 8)

    def _origin(self) -> None:
        self.skip(16 * (self.version < _SAVED_HASH))
        if self.version >= _OWNER and self.for_editor:
            self.skip(16 if self.version >= _IMPORT_PACKAGE else 32)
        self.skip(8 * self.number())
        self.engine = (0, 0)
        for _ in range(1 + (self.version >= _COMPATIBLE_VERSION)):
            self.engine = max(self.engine, self.fields("2H6x"))
            self._string()
        self.skip(4)
        self.skip(16 * self.number() + 4)
        for _ in range(self.number()):
            self._string()
        self.skip(4 * (self.legacy > -7))
        self._registry = self.number()

    def _skip_since(self, version: int, size: int) -> None:
        self.skip(size * (self.version >= version))

    def _rows(self, count: int, offset: int) -> range:
        self.position = offset
        return range(count)

    def _string(self) -> str:
        length = self.number()
        size, encoding = (length, "latin-1") if length >= 0 else (-2 * length, "utf-16-le")
        return self.take(size).decode(encoding, "replace").rstrip("\0")

    def _name(self) -> str:
        index, number = self.fields("2I")
        return f"{self.names[index]}_{number - 1}" if number else self.names[index]

    def imported_packages(self) -> Iterator[str]:
        for _ in self._rows(*self._imports):
            _, kind, outer, name = self._name(), self._name(), self.number(), self._name()
            self.skip(8 * (self.version >= _IMPORT_PACKAGE and self.for_editor))
            self._skip_since(_OPTIONAL_IMPORTS, 4)
            if kind == "Package" and not outer:
                yield name

    def soft_packages(self) -> Iterator[str]:
        for _ in self._rows(*self._soft):
            yield (self._name() if self.version >= _SOFT_NAMES else self._string()).partition(".")[0]

    def assets(self) -> Iterator[Described]:
        if self._registry and self.for_editor:
            self.position = self._registry
            self._skip_since(_DEPENDENCY_FLAGS, 8)
            for _ in range(self.number()):
                name, kind = self._string(), self._string().rpartition(".")[2]
                yield Described(name, kind, {self._string(): self._string() for _ in range(self.number())})

    def thumbnails(self) -> Iterator[Thumbnail]:
        if self._thumbnails:
            self.position = self._thumbnails
            table = [(self._string(), self._string(), self.number()) for _ in range(self.number())]
            for _, name, offset in table:
                self.position = offset + 8
                yield Thumbnail(name, self.take(self.number()))
