"""Blender's files: blocks of C structures, with a description of their layout."""

import gzip
import io
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
import zstandard

from assetkeep_daemon.formats.base import MAX_READ_BYTES
from assetkeep_daemon.render.scene import Array
from assetkeep_shared.errors import Unreadable

_GZIP, _ZSTANDARD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_HEADER = re.compile(rb"BLENDER(?:([-_])([vV])(\d{3})|17-01v(\d{4}))")
_SCALARS = {
    "char": "u1",
    "uchar": "u1",
    "int8_t": "i1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "float": "f4",
}


def unpacked(data: bytes) -> bytes:
    if not data.startswith((_GZIP, _ZSTANDARD)):
        return data
    packed, pieces, size = io.BytesIO(data), [], 0
    zstd = zstandard.ZstdDecompressor()
    with (
        gzip.open(packed)
        if data.startswith(_GZIP)
        else zstd.stream_reader(packed, read_across_frames=True) as stream
    ):
        while piece := stream.read(1 << 20):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_READ_BYTES:
                raise Unreadable("It is too large to unpack.")
    return b"".join(pieces)


def packed_like(original: bytes, data: bytes) -> bytes:
    if original.startswith(_GZIP):
        return gzip.compress(data, 1, mtime=0)
    return zstandard.compress(data) if original.startswith(_ZSTANDARD) else data


class Block(NamedTuple):
    start: int
    length: int
    structure: int
    members: int
    owner: int
    """The start of the named block that it serves."""


class _Field(NamedTuple):
    kind: str
    offset: int
    size: int
    is_pointer: bool


class BlendFile:
    def __init__(self, data: bytes) -> None:
        self.data = unpacked(data)
        header = _HEADER.match(self.data)
        if not header:
            raise Unreadable("It is not a Blender file.")
        self.version = int(header[3] or header[4])
        self.order = ">" if header[2] == b"V" else "<"
        self._pointer_size = 4 if header[1] == b"_" else 8
        self.blocks: dict[bytes, list[Block]] = defaultdict(list)
        self._by_address: dict[tuple[int, int], Block] = {}
        self._read_blocks(header.end(), wide=header[4] is not None)
        self._layouts: dict[str, dict[str, _Field]] = {}

    def _read_blocks(self, at: int, *, wide: bool) -> None:
        heading = struct.Struct("<4sIQQQ" if wide else f"{self.order}4sI{'IQ'[self._pointer_size // 8]}II")
        owner = 0
        while not self.data.startswith(b"ENDB", at):
            if at + heading.size > len(self.data):
                raise Unreadable("It is cut short.")
            code, length, address, structure, count = heading.unpack_from(self.data, at)
            if wide:
                length, structure = structure, length
            at += heading.size
            owner = owner if code == b"DATA" else at
            block = Block(at, length, structure, count, owner)
            # An address is unique only among the data of one named block.
            self._by_address[owner if code == b"DATA" else 0, address] = block
            if code != b"DATA":
                self.blocks[code.rstrip(b"\0")].append(block)
            at += length

    @cached_property
    def _description(self) -> tuple[list[str], list[str], list[int], list[tuple[int, ...]]]:
        """The names of fields and of types, the size of each type, and each structure's type and fields."""
        block = self.blocks[b"DNA1"][0]
        text, at = self.data[block.start : block.start + block.length], 4
        lists = []
        for _ in range(2):
            count = struct.unpack_from(f"{self.order}I", text, at + 4)[0]
            *words, rest = text[at + 8 :].split(b"\0", count)
            lists.append([word.decode(errors="replace") for word in words])
            at = len(text) - len(rest)
            at += -at % 4
        names, types = lists
        sizes = list(struct.unpack_from(f"{self.order}{len(types)}H", text, at + 4))
        at += 4 + 2 * (len(types) + len(types) % 2)
        count, at, structures = struct.unpack_from(f"{self.order}I", text, at + 4)[0], at + 8, []
        for _ in range(count):
            kind, fields = struct.unpack_from(f"{self.order}2H", text, at)
            structures.append((kind, *struct.unpack_from(f"{self.order}{2 * fields}H", text, at + 4)))
            at += 4 + 4 * fields
        return names, types, sizes, structures

    def layout(self, kind: str) -> dict[str, _Field]:
        if kind not in self._layouts:
            names, types, sizes, structures = self._description
            members = next((rest for first, *rest in structures if types[first] == kind), [])
            fields, offset = {}, 0
            for member, name in zip(members[::2], map(names.__getitem__, members[1::2]), strict=True):
                count = prod(map(int, re.findall(r"\[(\d+)", name)))
                size = count * (self._pointer_size if "*" in name else sizes[member])
                fields[name.strip("(*").partition("[")[0]] = _Field(types[member], offset, size, "*" in name)
                offset += size
            self._layouts[kind] = fields
        return self._layouts[kind]

    def items(self, block: Block) -> Iterator["Item"]:
        _, types, _, structures = self._description
        kind, size = types[structures[block.structure][0]], block.length // max(block.members, 1)
        return (
            Item(self, kind, block.start + number * size, block)
            for number in range(block.members if size else 0)
        )

    def named(self, code: bytes) -> list["Item"]:
        return [next(self.items(block)) for block in self.blocks[code] if 0 < block.members <= block.length]

    def block_at(self, address: int, near: Block) -> Block | None:
        return (
            (self._by_address.get((near.owner, address)) or self._by_address.get((0, address)))
            if address
            else None
        )

    def array(self, block: Block, kind: str) -> Array:
        dtype = np.dtype(self.order + (f"u{self._pointer_size}" if kind == "pointer" else kind))
        return np.frombuffer(self.data, dtype, block.length // dtype.itemsize, block.start)


class Item(NamedTuple):
    """One structure."""

    file: BlendFile
    kind: str
    start: int
    block: Block

    def has(self, name: str) -> bool:
        return name in self.file.layout(self.kind)

    def span(self, name: str) -> tuple[int, int]:
        field = self.file.layout(self.kind)[name]
        return self.start + field.offset, self.start + field.offset + field.size

    def text(self, name: str) -> bytes:
        start, end = self.span(name)
        if self.file.layout(self.kind)[name].is_pointer:
            block = self.target(name)
            start, end = (block.start, block.start + block.length) if block else (0, 0)
        return self.file.data[start:end].partition(b"\0")[0]

    def values(self, name: str) -> list[Any]:
        """Empty where this version of Blender has no such field."""
        if not (field := self.file.layout(self.kind).get(name)):
            return []
        place = self.block._replace(start=self.start + field.offset, length=field.size)
        values: list[Any] = self.file.array(
            place, "pointer" if field.is_pointer else _SCALARS[field.kind]
        ).tolist()
        return values

    def number(self, name: str) -> Any:
        return next(iter(self.values(name)), 0)

    def part(self, name: str) -> "Item":
        return self._replace(kind=self.file.layout(self.kind)[name].kind, start=self.span(name)[0])

    def target(self, name: str) -> Block | None:
        return self.file.block_at(self.number(name), self.block)

    def targets(self, name: str) -> list["Item"]:
        block = self.target(name)
        return list(self.file.items(block)) if block else []

    def follow(self, name: str) -> "Item | None":
        block = self.target(name)
        return next(self.file.items(block), None) if block else None

    def chain(self, name: str) -> Iterator["Item"]:
        """The members of a linked list."""
        seen, item = set(), self.part(name).follow("first") if self.has(name) else None
        while item and item.start not in seen:
            seen.add(item.start)
            yield item
            # Whatever its type, a member starts with the address of the next.
            item = item._replace(kind="Link").follow("next")

    def column(self, name: str) -> Array:
        """This field of every structure in the block, as rows."""
        field = self.file.layout(self.kind)[name]
        rows = self.file.array(self.block, "u1").reshape(self.block.members, -1)
        return (
            rows[:, field.offset : field.offset + field.size]
            .copy()
            .view(self.file.order + _SCALARS[field.kind])
        )
