"""Godot's binary scenes and resources."""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any, NamedTuple

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.cursor import Cursor
from assetkeep_daemon.formats.engines.godot import compression
from assetkeep_daemon.formats.engines.godot.document import Document, Inner, Node, Resource
from assetkeep_daemon.formats.engines.godot.paths import named_files, path_of, reference_to
from assetkeep_daemon.formats.engines.identity import ITSELF, godot_number, godot_uid
from assetkeep_daemon.formats.engines.mentions import Changes, bytes_of, references_in, respelled, text_of
from assetkeep_daemon.formats.models.mentions import Edit, edited
from assetkeep_shared.errors import Unreadable

MAGICS = (b"RSRC", compression.MAGIC)

_NAMED_IDS, _UIDS, _DOUBLES, _SCRIPT_CLASS = 1, 2, 4, 8
_RESERVED_BYTES = 44
_TOP_BIT = 1 << 31

# By the number that Godot gives each kind of value. "r" is a float, or a double in some builds.
_EMPTY = (1, 25, 42, 43)
_SCALARS = {2: "I", 3: "i", 4: "r", 23: "I", 40: "q", 41: "d"}
_VECTORS = {
    10: "2r", 11: "4r", 12: "3r", 13: "4r", 14: "4r", 15: "6r", 16: "9r", 17: "12r", 18: "6r", 20: "4f",
    45: "2i", 46: "4i", 47: "3i", 50: "4r", 51: "4i", 52: "16r",
}  # fmt: skip
_PACKED = {32: "1i", 33: "1f", 35: "3r", 36: "4f", 37: "2r", 48: "1q", 49: "1d", 53: "4r"}
_STRING, _NODE_PATH, _OBJECT, _DICTIONARY, _ARRAY, _BYTES, _STRINGS, _NAME = 5, 22, 24, 26, 30, 31, 34, 44


class _Field(NamedTuple):
    start: int
    end: int
    text: str


class _External(NamedTuple):
    path: _Field
    reference: Reference


class _File(Cursor):
    """Reads it all, and notes where the fields lie that a rewrite may have to change."""

    def __init__(self, data: bytes) -> None:
        self.is_compressed = data.startswith(compression.MAGIC)
        super().__init__(*(compression.decompressed(data), 0) if self.is_compressed else (data, 4))
        big_endian, _, self.engine, _, self.version = self.fields("5I")
        if big_endian:
            raise Unreadable("It was saved for a big-endian console.")
        self.type = self._field().text
        self.skip(8)
        self.flags = self.number("I")
        self.real = "d" if self.flags & _DOUBLES else "f"
        self.uid_at = self.position
        self.uid = godot_uid(self.number("q"))
        if self.flags & _SCRIPT_CLASS:
            self._field()
        self.skip(_RESERVED_BYTES)
        self.names = [self._field().text for _ in range(self.number("I"))]
        self.externals = [self._external() for _ in range(self.number("I"))]
        self.entries = [(self._field(), self.number("Q")) for _ in range(self.number("I"))]
        self.strings: list[_Field] = []
        self.resources = [self._resource(offset) for _, offset in self.entries]

    def _field(self) -> _Field:
        start = self.position
        text = text_of(self.take(self.number("I")).rstrip(b"\0"))
        return _Field(start, self.position, text)

    def _external(self) -> _External:
        self._field()
        path = self._field()
        uid = godot_uid(self.number("q")) if self.flags & _UIDS else ""
        return _External(path, reference_to(path.text, uid))

    def _resource(self, offset: int) -> Resource:
        if offset < self.position:
            raise Unreadable("Its resources overlap.")
        self.position = offset
        kind = self._field().text
        properties = {self._name(): self._value() for _ in range(self.number("I"))}
        return Resource(kind, lambda: properties)

    def _name(self) -> str:
        index = self.number("I")
        return text_of(self.take(index - _TOP_BIT).rstrip(b"\0")) if index & _TOP_BIT else self.names[index]

    def _string(self) -> str:
        field = self._field()
        if "://" in field.text:
            self.strings.append(field)
        return field.text

    def _value(self) -> Any:
        kind = self.number("I")
        if kind in _EMPTY:
            return None
        if kind in _SCALARS:
            return self.fields(_SCALARS[kind].replace("r", self.real))[0]
        if kind in _VECTORS:
            return self.fields(_VECTORS[kind].replace("r", self.real))
        if kind in (_STRING, _NAME):
            return self._string()
        if kind == _NODE_PATH:
            names, subnames = self.fields("2H")
            return "/".join(self._name() for _ in range(names + (subnames & 0x7FFF) + (self.version < 3)))
        if kind == _OBJECT:
            return self._object()
        return self._collection(kind, self.number("I") & ~_TOP_BIT)

    def _collection(self, kind: int, count: int) -> Any:
        if kind == _DICTIONARY:
            return {str(self._value()): self._value() for _ in range(count)}
        if kind == _ARRAY:
            return [self._value() for _ in range(count)]
        if kind == _STRINGS:
            return [self._string() for _ in range(count)]
        if kind == _BYTES:
            return self.take(count + -count % 4)[:count]
        if kind not in _PACKED:
            raise Unreadable("It holds a kind of value that Godot 3 and 4 do not write.")
        layout: Any = _PACKED[kind].replace("r", self.real)
        return memoryview(self.take(count * struct.calcsize(layout))).cast(layout[1])

    def _object(self) -> Inner | Reference | None:
        match self.number("I"):
            case 1:
                self._field()
                return reference_to(self._string(), optional=True)
            case 2:
                return Inner(str(self.number("I")))
            case 3:
                return self.externals[self.number("I")].reference
        return None


def _nodes(bundle: dict[str, Any]) -> Iterator[Node]:
    """A scene's nodes are a stream of numbers, each an index into its names, values or earlier nodes."""
    names, values, numbers = bundle["names"], bundle["variants"], iter(bundle["nodes"])
    by_path, index_bits, name_bits = 1 << 30, (1 << 24) - 1, (1 << 18) - 1
    paths: list[str] = []
    for _ in range(bundle["node_count"]):
        parent, _, kind, name, instance, count = islice(numbers, 6)
        pairs = list(islice(numbers, 2 * count))
        settings = {
            names[key & index_bits]: values[value] for key, value in zip(pairs[::2], pairs[1::2], strict=True)
        }
        list(islice(numbers, next(numbers)))
        above = bundle["node_paths"] if parent & by_path else paths
        scene = values[instance & index_bits] if instance >= 0 else None
        node = Node(
            names[name & name_bits],
            above[parent & index_bits].removeprefix("./") if paths else None,
            scene if isinstance(scene, Reference) else None,
            Resource(names[kind] if kind < len(names) else "", settings.copy),
        )
        paths.append(node.path)
        yield node


def references(data: bytes) -> list[Reference]:
    file = _File(data)
    named = references_in(mention for field in file.strings for mention in named_files(field.text))
    return [external.reference for external in file.externals] + named


def parse(data: bytes) -> Document:
    file = _File(data)
    ids = (
        str(index) if file.flags & _NAMED_IDS else path.text.removeprefix("local://")
        for index, (path, _) in enumerate(file.entries)
    )
    *inner, main = file.resources
    return Document(
        main,
        file.engine,
        file.uid,
        inner=dict(zip(ids, inner, strict=False)),
        nodes=list(_nodes(main.get("_bundled"))) if file.type == "PackedScene" else [],
    )


def _edits(file: _File, changes: Changes) -> Iterator[Edit]:
    def string(field: _Field, text: str) -> Edit:
        data = bytes_of(text) + b"\0"
        return Edit(field.start, field.end, struct.pack("<I", len(data)) + data)

    def uid(start: int, text: str) -> Edit:
        return Edit(start, start + 8, struct.pack("<q", godot_number(text)))

    own = changes.get(ITSELF, ITSELF).uid
    if own and file.flags & _UIDS:
        yield uid(file.uid_at, own)
    for path, old in file.externals:
        new = changes.get(old, old)
        if new.target and path_of(new) != path_of(old):
            yield string(path, path_of(new, path.text))
        if new.uid != old.uid and file.flags & _UIDS:
            yield uid(path.end, new.uid)
    for field in file.strings:
        yield string(field, respelled(field.text, named_files(field.text), changes))


def rewrite(data: bytes, changes: Changes) -> bytes:
    file = _File(data)
    edits = [edit for edit in _edits(file, changes) if file.data[edit.start : edit.end] != edit.replacement]
    if not edits:
        return data
    starts = [edit.start for edit in edits]
    growth = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
    for path, offset in file.entries:
        moved = offset + growth[bisect_left(starts, offset)]
        edits.append(Edit(path.end, path.end + 8, struct.pack("<Q", moved)))
    whole = edited(file.data, edits)
    return compression.compressed(whole) if file.is_compressed else whole
