"""7z. Its usual compression is decoded here, and the rest by the user's 7-Zip."""

import lzma
import os
import stat
import struct
from collections.abc import Callable, Iterator
from typing import BinaryIO

from zlib_ng import zlib_ng

from assetkeep_daemon.sources import scratch
from assetkeep_daemon.sources.archives import decoding, tools
from assetkeep_daemon.sources.archives.base import SolidArchive
from assetkeep_daemon.sources.archives.seven_zip_header import (
    HEADER,
    PACKED_HEADER,
    START_BYTES,
    Block,
    Header,
)
from assetkeep_daemon.sources.contents import DAMAGED, ENCRYPTED, NOT_A_FILE, Contents, Place, limit_table
from assetkeep_shared.errors import Unreadable

_START = struct.Struct("<8xIQQI")
_AES, _LZMA, _LZMA2, _DELTA, _X86 = "06f10701", "030101", "21", "03", "03030103"
_DECODERS: dict[str, Callable[[Iterator[bytes]], Iterator[bytes]]] = {
    "00": iter,
    "040108": decoding.inflated,
    "040109": decoding.inflated64,
}


class SevenZip(SolidArchive):
    def __init__(self, key: str, locate: Callable[[], str]) -> None:
        super().__init__(key, locate)
        self._blocks: list[Block] = []
        self._names: dict[int, list[str]] = {}

    def scan(self, contents: Contents) -> None:
        with self.open() as file:
            header = _header(file)
            self._blocks, files = header.whole() if header else ([], [])
            size = file.seek(0, os.SEEK_END)
        if any(block.offset + block.packed_size > size for block in self._blocks):
            raise Unreadable(DAMAGED)
        self.block_sizes = [block.size for block in self._blocks]
        places = self._places()
        for entry in files:
            place = next(places, None) if entry.has_stream else Place(0, 0, 0)
            if place is None:
                raise Unreadable(DAMAGED)
            contents.count(entry.name, place.size)
            if entry.has_stream:
                self._names.setdefault(place.block, []).append(entry.name)
            if stat.S_ISLNK(entry.mode):
                contents.skip(entry.name, NOT_A_FILE)
            elif entry.has_stream and _is_encrypted(self._blocks[place.block]):
                contents.skip(entry.name, ENCRYPTED)
            elif not entry.is_folder:
                contents.add(entry.name, place)
        contents.limit_expansion(sum(self.block_sizes))

    def _places(self) -> Iterator[Place]:
        for index, block in enumerate(self._blocks):
            offset = 0
            for size, crc in block.streams:
                yield Place(size, crc, offset, index)
                offset += size

    def decode(self, block: int, length: int) -> Iterator[bytes]:
        with self.open() as file:
            yield from _decoded(file, self._blocks[block]) or self._decoded_by_tool(block)

    def _decoded_by_tool(self, block: int) -> Iterator[bytes]:
        if not (command := tools.seven_zip()):
            raise Unreadable(
                f"Its compression method needs {tools.SEVEN_ZIP}; install it and import it again."
            )
        with scratch.temporary(".txt") as names:
            with open(names, "w", encoding="utf-8") as out:
                out.writelines(f'"{name}"\n' for name in self._names[block])
            yield from tools.output_of([*command, "-t7z", "-scsUTF-8", f"-i@{names}", "--", self.locate()])


def _header(file: BinaryIO) -> Header | None:
    start = file.read(START_BYTES)
    start_crc, offset, size, crc = _START.unpack(start)
    if zlib_ng.crc32(start[12:]) != start_crc or START_BYTES + offset + size > file.seek(0, os.SEEK_END):
        raise Unreadable(DAMAGED)
    if not size:
        return None
    header = _checked(decoding.span(file, START_BYTES + offset, limit_table(size)), size, crc)
    if header.next_is(PACKED_HEADER):
        (block,) = header.blocks()
        if _is_encrypted(block):
            raise Unreadable(ENCRYPTED)
        if block.offset > START_BYTES + offset:
            raise Unreadable(DAMAGED)
        header = _checked(_decoded(file, block) or iter(()), limit_table(block.size), block.crc)
    header.expect(HEADER)
    return header


def _checked(chunks: Iterator[bytes], size: int, crc: int | None) -> Header:
    data = b"".join(decoding.exactly(chunks, size))
    if crc not in (zlib_ng.crc32(data), None):
        raise Unreadable(DAMAGED)
    return Header(data)


def _is_encrypted(block: Block) -> bool:
    return any(coder.method == _AES for coder in block.coders)


def _decoded(file: BinaryIO, block: Block) -> Iterator[bytes] | None:
    """None where the methods are beyond the standard library."""
    packed = decoding.span(file, block.offset, block.packed_size)
    (method, properties), *others = block.coders
    if method in _DECODERS and not others:
        return _DECODERS[method](packed)
    if method == _LZMA:
        filters = [decoding.lzma_filter(properties, block.size)]
    elif method == _LZMA2:
        dictionary = (2 | properties[0] & 1) << properties[0] // 2 + 11
        filters = [{"id": lzma.FILTER_LZMA2, "dict_size": min(dictionary, block.size, 0xFFFFFFFF)}]
    else:
        return None
    for other in others:
        if other.method == _DELTA:
            filters.insert(0, {"id": lzma.FILTER_DELTA, "dist": other.properties[0] + 1})
        # After LZMA, which marks no end, this filter would hold back its last bytes.
        elif other.method == _X86 and method == _LZMA2:
            filters.insert(0, {"id": lzma.FILTER_X86})
        else:
            return None
    return decoding.lzma_decoded(packed, filters)
