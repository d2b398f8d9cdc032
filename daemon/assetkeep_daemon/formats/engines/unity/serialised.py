"""Unity's binary serialisation, the editor's default until 2017. A file carries the layout of its objects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.cursor import Cursor
from assetkeep_daemon.formats.engines.mentions import Changes, text_of
from assetkeep_daemon.formats.engines.unity.guids import reference_to
from assetkeep_daemon.formats.engines.unity.objects import UnityObject
from assetkeep_shared.errors import Unreadable

_OLDEST, _NEWEST = 9, 22
_SCRIPT_CLASS = 114
_ALIGNED = 0x4000
_SHARED = 1 << 31
# Those that are needed of the names that Unity keeps in a table of its own, by their place in it.
_SHARED_NAMES = {
    106: "data", 155: "first", 161: "float", 349: "m_Enabled", 374: "m_GameObject", 427: "m_Name",
    778: "second", 840: "string",
}  # fmt: skip
_INTEGERS = {1: "B", 2: "H", 4: "i", 8: "q"}


@dataclass
class _Layout:
    type: str
    name: str
    size: int
    is_array: bool
    flags: int
    children: list["_Layout"] = field(default_factory=list)


def is_serialised(data: bytes) -> bool:
    return len(data) > 20 and _OLDEST <= int.from_bytes(data[8:12]) <= _NEWEST


def _swapped(digits: str) -> str:
    """A GUID is stored with the two hex digits of each byte the other way round."""
    return "".join(low + high for high, low in zip(digits[::2], digits[1::2], strict=True))


class Serialised(Cursor):
    def __init__(self, data: bytes) -> None:
        super().__init__(data, 8, ">")
        self.version, self.start, big_endian = self.fields("IIB3x")
        if self.version >= 22:
            self.start = self.fields("12xq8x")[0]
        self.order = ">" if big_endian else "<"
        self.engine = text_of(self.until_zero())
        self.skip(4)
        self.has_layouts = self.version < 13 or self.number("B")
        self.types = [self._type() for _ in range(self.number())]
        if self.version < 14:
            self.skip(4)
        self.places = [self._place() for _ in range(self.number())]
        for _ in range(self.number() if self.version >= 11 else 0):
            self.skip(4)
            self._id()
        self.guids = dict(self._external() for _ in range(self.number()))

    def _type(self) -> tuple[int, _Layout | None]:
        kind = self.number()
        self.skip((self.version >= 16) + 2 * (self.version >= 17))
        if self.version >= 13:
            self.skip(32 if kind < 0 or (kind == _SCRIPT_CLASS and self.version >= 16) else 16)
        if not self.has_layouts:
            return kind, None
        layout = self._nested_layout() if self.version in (9, 11) else self._flat_layout()
        if self.version >= 21:
            self.skip(4 * self.number())
        return kind, layout

    def _nested_layout(self) -> _Layout:
        kind, name = text_of(self.until_zero()), text_of(self.until_zero())
        size, is_array, flags, count = self.fields("i4xi4xii")
        return _Layout(kind, name, size, is_array, flags, [self._nested_layout() for _ in range(count)])

    def _flat_layout(self) -> _Layout:
        count, names_size = self.fields("2i")
        rows = [self.fields("2xBBIIi4xi" + "8x" * (self.version >= 19)) for _ in range(count)]
        names = self.take(names_size)

        def name_at(place: int) -> str:
            if place & _SHARED:
                return _SHARED_NAMES.get(place - _SHARED, "")
            return text_of(names[place : place + 256].partition(b"\0")[0])

        open_layouts: list[_Layout] = []
        for depth, is_array, kind, name, size, flags in rows:
            open_layouts[depth:] = [_Layout(name_at(kind), name_at(name), size, is_array & 1, flags)]
            if depth:
                open_layouts[depth - 1].children.append(open_layouts[-1])
        return open_layouts[0]

    def _id(self) -> int:
        if self.version < 14:
            return self.number()
        self.align()
        return self.number("q")

    def _place(self) -> tuple[int, int, int]:
        number = self._id()
        offset, kind = self.fields("q4xi" if self.version >= 22 else "I4xi")
        self.skip({15: 5, 16: 3}.get(self.version, 4 * (self.version < 15)))
        return number, offset, kind

    def _external(self) -> tuple[int, str]:
        self.until_zero()
        place, guid = self.position, _swapped(self.take(16).hex())
        self.skip(4)
        self.until_zero()
        return place, guid

    def objects(self) -> Iterator[UnityObject]:
        by_class, guids = dict(self.types), ["", *self.guids.values()]
        for number, offset, index in self.places:
            kind, layout = self.types[index] if self.version >= 16 else (index, by_class.get(index))
            if layout:
                cursor = Cursor(self.data, self.start + offset, self.order)
                yield UnityObject(kind, number, partial(_value, cursor, layout, guids))


def _value(cursor: Cursor, layout: _Layout, guids: list[str]) -> Any:
    value: Any
    if layout.is_array:
        count, item = cursor.number(), layout.children[1]
        if item.size == 1 and not item.children:
            value = cursor.take(count)
        else:
            value = [_value(cursor, item, guids) for _ in range(count)]
    elif not layout.children:
        if layout.size not in _INTEGERS:
            raise Unreadable("It holds a kind of value that cannot be read.")
        value = cursor.number("f" if layout.type == "float" else _INTEGERS[layout.size])
    elif layout.children[0].is_array:
        value = _value(cursor, layout.children[0], guids)
        value = text_of(value) if layout.type == "string" else value
    else:
        value = {child.name: _value(cursor, child, guids) for child in layout.children}
        if "m_PathID" in value:
            value = {"fileID": value["m_PathID"], "guid": guids[value["m_FileID"]]}
    if layout.flags & _ALIGNED:
        cursor.align()
    return value


def references(data: bytes) -> list[Reference]:
    return list(filter(None, map(reference_to, Serialised(data).guids.values())))


def rewrite(data: bytes, changes: Changes) -> bytes:
    copy = bytearray(data)
    for place, guid in Serialised(data).guids.items():
        old = reference_to(guid)
        if old in changes and old and changes[old].uid:
            copy[place : place + 16] = bytes.fromhex(_swapped(changes[old].uid))
    return bytes(copy)
