"""The tree of records in an FBX file, binary or text."""

import base64
import re
import struct
import zlib
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from assetkeep_daemon.formats.base import MAX_READ_BYTES
from assetkeep_daemon.formats.models.geometry import numbers
from assetkeep_daemon.formats.models.mentions import Edit, edited
from assetkeep_daemon.render.scene import Array
from assetkeep_shared.errors import Unreadable

MAGIC = b"Kaydara FBX Binary"

_FIRST_RECORD = 27
_FOOTER_ID, _FOOTER_END = 20, 140
_NARROW, _WIDE = struct.Struct("<IIIB"), struct.Struct("<QQQB")
_LENGTH, _ARRAY = struct.Struct("<I"), struct.Struct("<III")
_SCALARS = {ord(code): struct.Struct(f"<{kind}") for code, kind in zip("BCZYILFD", "bbbhiqfd", strict=True)}
_ARRAYS = {ord("b"): "u1", ord("c"): "u1", ord("i"): "<i4", ord("l"): "<i8", ord("f"): "<f4", ord("d"): "<f8"}
_NUMBER = rb'[-+.\d][^\s"{};]*+'
_TOKEN = re.compile(
    rb'(?P<key>[A-Za-z_][\w|]*+)[ \t]*+:|"(?P<string>[^"]*+)"|(?P<open>\{)|(?P<close>\})|;[^\r\n]*+|\*\d++'
    rb"|(?P<numbers>%s(?:(?:(?<=,)\s++|\s++,\s*+)%s)*+)|[\w|]++" % (_NUMBER, _NUMBER)
)


class Record(ABC):
    name: bytes

    @property
    @abstractmethod
    def children(self) -> "list[Record]": ...

    @property
    @abstractmethod
    def values(self) -> list[Any]:
        """Strings come as bytes."""

    @abstractmethod
    def last_string_span(self) -> tuple[int, int] | None: ...

    @abstractmethod
    def array(self) -> Array: ...

    @abstractmethod
    def content(self) -> bytes:
        """An embedded file."""

    @abstractmethod
    def is_empty(self) -> bool: ...

    @cached_property
    def _by_name(self) -> "dict[bytes, Record]":
        return {child.name: child for child in reversed(self.children)}

    def find(self, name: bytes) -> "Record | None":
        return self._by_name.get(name)

    def below(self, name: bytes) -> "list[Record]":
        child = self.find(name)
        return child.children if child else []

    def text(self, name: bytes) -> bytes:
        child = self.find(name)
        return child.values[0] if child and child.values and isinstance(child.values[0], bytes) else b""

    @cached_property
    def properties(self) -> dict[bytes, list[Any]]:
        return {record.values[0]: record.values[3:] for record in self.below(b"Properties60")} | {
            record.values[0]: record.values[4:] for record in self.below(b"Properties70")
        }


class _BinaryRecord(Record):
    """Read only as far as it is asked for, since most of an animated file is curves."""

    def __init__(
        self, data: bytes, heading: struct.Struct, start: int, name: bytes, span: tuple[int, int, int]
    ):
        self._data, self.heading, self.start, self.name = data, heading, start, name
        self.values_start, self.values_end, self.end = span

    @cached_property
    def children(self) -> list[Record]:
        data, heading, at = self._data, self.heading, self.values_end
        children: list[Record] = []
        while at + heading.size <= self.end:
            end, _, length, name_length = heading.unpack_from(data, at)
            if end == 0:
                break
            values = at + heading.size + name_length
            if not values + length <= end <= self.end:
                raise Unreadable("It is cut short or damaged.")
            name = data[at + heading.size : values]
            children.append(_BinaryRecord(data, heading, at, name, (values, values + length, end)))
            at = end
        return children

    @cached_property
    def values(self) -> list[Any]:
        data, at, values = self._data, self.values_start, []
        while at < self.values_end:
            code = data[at]
            if scalar := _SCALARS.get(code):
                values.append(scalar.unpack_from(data, at + 1)[0])
                at += 1 + scalar.size
            elif code in b"SR":
                end = at + 5 + _LENGTH.unpack_from(data, at + 1)[0]
                values.append(data[at + 5 : min(end, self.values_end)])
                at = end
            else:
                values.append(self._array_at(at))
                at += 13 + _ARRAY.unpack_from(data, at + 1)[2]
        return values

    def _array_at(self, at: int) -> Array:
        kind = np.dtype(_ARRAYS[self._data[at]])
        count, deflated, length = _ARRAY.unpack_from(self._data, at + 1)
        if count * kind.itemsize > MAX_READ_BYTES:
            raise Unreadable("Its geometry is too large to unpack.")
        data = self._data[at + 13 : at + 13 + length]
        return np.frombuffer(
            zlib.decompressobj().decompress(data, count * kind.itemsize + 1) if deflated else data,
            kind,
            count,
        )

    def last_string_span(self) -> tuple[int, int] | None:
        if self.values and isinstance(self.values[-1], bytes):
            return self.values_end - len(self.values[-1]), self.values_end
        return None

    def array(self) -> Array:
        # Before version 7, an array is a long list of single values.
        return (
            self.values[0]
            if self.values and isinstance(self.values[0], np.ndarray)
            else np.array(self.values)
        )

    def content(self) -> bytes:
        return b"".join(self.values)

    def is_empty(self) -> bool:
        return self.values_end - self.values_start <= 5


class _TextRecord(Record):
    def __init__(self, name: bytes) -> None:
        self.name = name
        self.tokens: list[re.Match[bytes]] = []

    @cached_property
    def children(self) -> list[Record]:
        return []

    @cached_property
    def values(self) -> list[Any]:
        values: list[Any] = []
        for token in self.tokens:
            if token.lastgroup == "string":
                values.append(token["string"].replace(b"&quot;", b'"'))
            else:
                values += map(_number, token["numbers"].replace(b",", b" ").split())
        return values

    def last_string_span(self) -> tuple[int, int] | None:
        return (
            self.tokens[-1].span("string") if self.tokens and self.tokens[-1].lastgroup == "string" else None
        )

    def array(self) -> Array:
        if inner := self.find(b"a"):
            return inner.array()
        text = b" ".join(token[0] for token in self.tokens).replace(b",", b" ")
        return np.array(self.values) if b"#" in text else numbers(text)

    def content(self) -> bytes:
        return b"".join(map(base64.b64decode, self.values))

    def is_empty(self) -> bool:
        return all(len(token[0]) <= 2 for token in self.tokens)


def _number(text: bytes) -> float:
    """Old Windows programs write what is not a number as `-1.#IND`."""
    return int(text) if text.lstrip(b"-").isdigit() else 0.0 if b"#" in text else float(text)


def parse(data: bytes) -> Record:
    root = _binary_root(data) if data.startswith(MAGIC) else _text_root(data)
    if not root.find(b"Objects"):
        raise Unreadable("It is not an FBX file of version 6 or later.")
    return root


def _binary_root(data: bytes) -> _BinaryRecord:
    heading = _WIDE if _LENGTH.unpack_from(data, 23)[0] >= 7500 else _NARROW
    return _BinaryRecord(data, heading, 0, b"", (_FIRST_RECORD, _FIRST_RECORD, len(data)))


def _text_root(data: bytes) -> Record:
    last = _TextRecord(b"")
    open_records = [last]
    for token in _TOKEN.finditer(data):
        kind = token.lastgroup
        if kind == "key":
            last = _TextRecord(token["key"])
            open_records[-1].children.append(last)
        elif kind == "open":
            open_records.append(last)
        elif kind == "close" and len(open_records) > 1:
            open_records.pop()
        elif kind in ("string", "numbers"):
            last.tokens.append(token)
    return open_records[0]


def with_strings(data: bytes, edits: list[Edit]) -> bytes:
    """Each edit replaces the last string of a record."""
    if not edits or not data.startswith(MAGIC):
        return edited(
            data, [edit._replace(replacement=edit.replacement.replace(b'"', b"&quot;")) for edit in edits]
        )
    root = _binary_root(data)
    ends = [edit.end for edit in edits]
    growth = np.cumsum([0] + [len(new) - (end - start) for start, end, new in edits]).tolist()
    mended = bytearray(data)
    for record in _descendants(root, ends[0]):
        _, count, length, name_length = root.heading.unpack_from(data, record.start)
        before, within, by_end = (
            growth[bisect_right(ends, place)]
            for place in (record.values_start, record.values_end, record.end)
        )
        root.heading.pack_into(
            mended, record.start, record.end + by_end, count, length + within - before, name_length
        )
    for start, _, new in edits:
        _LENGTH.pack_into(mended, start - 4, len(new))
    return edited(bytes(mended), edits + _footer_padding(data, root, growth[-1]))


def _descendants(root: Record, reaching: int) -> Iterator[_BinaryRecord]:
    waiting = list(root.children)
    while waiting:
        record = waiting.pop()
        if isinstance(record, _BinaryRecord) and record.end >= reaching:
            yield record
            waiting += record.children


def _footer_padding(data: bytes, root: _BinaryRecord, growth: int) -> list[Edit]:
    """The footer's last part starts on a multiple of 16 bytes, after at least one byte of padding."""
    start = max(record.end for record in _descendants(root, 0)) + root.heading.size + _FOOTER_ID
    end = len(data) - _FOOTER_END
    if not 0 <= end - start <= 16 or any(data[start:end]):
        return []
    return [Edit(start, end, bytes(16 - (start + growth) % 16))]
