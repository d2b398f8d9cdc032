"""The header of a 7z archive, with every count checked before anything is made of that size."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from assetkeep_daemon.sources.contents import limit_members

HEADER, PACKED_HEADER = 0x01, 0x17
START_BYTES = 32
_END, _MAIN_STREAMS, _FILES, _PACKS, _BLOCKS, _SUBSTREAMS, _SIZES, _CRCS = 0, 4, 5, 6, 7, 8, 9, 10
_STREAM_COUNTS, _NO_STREAM, _EMPTY_FILE, _NAMES, _ATTRIBUTES = 13, 14, 15, 17, 21
_MOST_CODER_STREAMS = 64


class Coder(NamedTuple):
    method: str
    properties: bytes


@dataclass(slots=True)
class Block:
    coders: list[Coder]
    """In the order in which they decode."""
    pack_count: int
    last_coder: int
    size: int = 0
    offset: int = 0
    packed_size: int = 0
    crc: int | None = None
    streams: list[tuple[int, int | None]] = field(default_factory=list)
    """The size and CRC of each file."""


class File(NamedTuple):
    name: str
    has_stream: bool
    is_folder: bool
    mode: int


class Header(io.BytesIO):
    def take(self, size: int) -> bytes:
        data = self.read(min(size, 1 << 31))
        if len(data) < size:
            raise EOFError
        return data

    def byte(self) -> int:
        return self.take(1)[0]

    def number(self) -> int:
        first = self.byte()
        following = 8 - (first ^ 0xFF).bit_length()
        return int.from_bytes(self.take(following), "little") | (first & 0x7F >> following) << 8 * following

    def next_is(self, mark: int) -> bool:
        if self.byte() == mark:
            return True
        self.seek(-1, io.SEEK_CUR)
        return False

    def expect(self, mark: int) -> None:
        if self.byte() != mark:
            raise ValueError(mark)

    def bits(self, count: int) -> list[bool]:
        data = self.take((count + 7) // 8)
        return [bool(data[index >> 3] & 0x80 >> (index & 7)) for index in range(count)]

    def defined(self, count: int) -> list[bool]:
        return [True] * count if self.byte() else self.bits(count)

    def words(self, defined: list[bool]) -> list[int | None]:
        return [int.from_bytes(self.take(4), "little") if there else None for there in defined]

    def crcs(self, count: int) -> list[int | None]:
        return self.words(self.defined(count)) if self.next_is(_CRCS) else [None] * count

    def whole(self) -> tuple[list[Block], list[File]]:
        blocks = self.blocks() if self.next_is(_MAIN_STREAMS) else []
        return blocks, list(self._files()) if self.next_is(_FILES) else []

    def blocks(self) -> list[Block]:
        if self.next_is(_END):
            return []
        self.expect(_PACKS)
        offset, pack_count = START_BYTES + self.number(), limit_members(self.number())
        self.expect(_SIZES)
        pack_sizes = [self.number() for _ in range(pack_count)]
        self.crcs(pack_count)
        self.expect(_END)
        self.expect(_BLOCKS)
        self.expect(11)
        count = limit_members(self.number())
        self.expect(0)
        blocks = [self._block() for _ in range(count)]
        self.expect(12)
        pack = 0
        for block in blocks:
            block.size = [self.number() for _ in block.coders][block.last_coder]
            block.offset, block.packed_size = offset, sum(pack_sizes[pack : pack + block.pack_count])
            offset += block.packed_size
            pack += block.pack_count
        for block, crc in zip(blocks, self.crcs(count), strict=True):
            block.crc, block.streams = crc, [(block.size, crc)]
        self.expect(_END)
        if self.next_is(_SUBSTREAMS):
            self._divide(blocks)
        self.expect(_END)
        return blocks

    def _block(self) -> Block:
        coders: list[Coder] = []
        inputs = 0
        for _ in range(self.number()):
            flags = self.byte()
            method = self.take(flags & 0x0F).hex()
            coder_inputs, outputs = (self.number(), self.number()) if flags & 0x10 else (1, 1)
            coders.append(Coder(method, self.take(self.number()) if flags & 0x20 else b""))
            inputs += coder_inputs
            if outputs != 1 or not len(coders) <= inputs <= _MOST_CODER_STREAMS:
                raise ValueError(inputs)
        fed_by = {self.number(): self.number() for _ in coders[1:]}
        pack_count = inputs - len(fed_by)
        for _ in range(pack_count if pack_count > 1 else 0):
            self.number()
        (last,) = set(range(len(coders))) - set(fed_by.values())
        if inputs == len(coders):
            order = [last]
            for _ in fed_by:
                order.insert(0, fed_by.get(order[0], len(coders)))
            coders = [coders[index] for index in order]
        return Block(coders, pack_count, last)

    def _divide(self, blocks: list[Block]) -> None:
        counts = [self.number() for _ in blocks] if self.next_is(_STREAM_COUNTS) else [1] * len(blocks)
        limit_members(sum(counts))
        self.next_is(_SIZES)
        sizes = [[self.number() for _ in range(count - 1)] for count in counts]
        known = [count == 1 and block.crc is not None for block, count in zip(blocks, counts, strict=True)]
        crcs = iter(self.crcs(sum(counts) - sum(known)))
        for block, count, leading, has_crc in zip(blocks, counts, sizes, known, strict=True):
            if sum(leading) > block.size:
                raise ValueError(leading)
            if not has_crc:
                block.streams = [(size, next(crcs)) for size in [*leading, block.size - sum(leading)][:count]]
        self.expect(_END)

    def _files(self) -> Iterator[File]:
        count = limit_members(self.number())
        parts: dict[int, Header] = {}
        while mark := self.byte():
            parts[mark] = Header(self.take(self.number()))
        streamless = parts[_NO_STREAM].bits(count) if _NO_STREAM in parts else [False] * count
        empty = iter(parts[_EMPTY_FILE].bits(sum(streamless)) if _EMPTY_FILE in parts else ())
        names = parts.get(_NAMES, Header()).read()[1:].decode("utf-16-le", "replace").split("\0", count)
        attributes: list[int | None] = [None] * count
        if part := parts.get(_ATTRIBUTES):
            defined = part.defined(count)
            part.expect(0)
            attributes = part.words(defined)
        for index, no_stream in enumerate(streamless):
            is_folder = no_stream and not next(empty, False)
            yield File(names[index], not no_stream, is_folder, (attributes[index] or 0) >> 16)
