"""Zip. `zipfile` sets no limits, fails whole on one bad name, and holds the file open."""

import stat
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import BinaryIO, NamedTuple

from zlib_ng import zlib_ng

from assetkeep_daemon.sources.archives import decoding
from assetkeep_daemon.sources.archives.base import Archive
from assetkeep_daemon.sources.archives.code_pages import code_page_of
from assetkeep_daemon.sources.contents import (
    DAMAGED,
    ENCRYPTED,
    NOT_A_FILE,
    SPLIT,
    Contents,
    Place,
    limit_members,
    limit_table,
)
from assetkeep_daemon.sources.holding import held_open
from assetkeep_shared.errors import Unreadable

_END = struct.Struct("<4xH4xHII2x")
_END64 = struct.Struct("<16xI12xQQQ")
_LOCATOR64_BYTES = 20
_ENTRY = struct.Struct("<4sxB2xHH4xIIIHHH4xII")
_LOCAL = struct.Struct("<4s22xHH")
_IN_EXTRA = 0xFFFFFFFF
_ZIP64_FIELD, _UNICODE_NAME_FIELD = 0x0001, 0x7075
_UNIX = 3
_LZMA = 14
_DECODERS: dict[int, Callable[[Iterator[bytes]], Iterator[bytes]]] = {
    0: iter,
    8: decoding.inflated,
    9: decoding.inflated64,
    12: decoding.bunzipped,
}


class _Entry(NamedTuple):
    name: str | bytes
    """Bytes where it is not UTF-8."""
    place: Place
    mode: int
    encrypted: bool


class Zip(Archive):
    def scan(self, contents: Contents) -> None:
        with self.open() as file:
            entries = list(_entries(*_directory(file)))
        code_page = code_page_of([entry.name for entry in entries if isinstance(entry.name, bytes)])
        for spelling, place, mode, encrypted in entries:
            name = spelling.decode(code_page) if isinstance(spelling, bytes) else spelling
            contents.count(name, place.size)
            if name.endswith(("/", "\\")) or stat.S_ISDIR(mode):
                continue
            if stat.S_ISLNK(mode):
                contents.skip(name, NOT_A_FILE)
            elif encrypted:
                contents.skip(name, ENCRYPTED)
            elif place.method in _DECODERS or place.method == _LZMA:
                contents.add(name, place)
            else:
                contents.skip(name, f"Its compression method ({place.method}) is not supported; unpack it.")

    def chunks(self, place: Place) -> Iterator[bytes]:
        with held_open(self, self.open) as file:
            file.seek(place.offset)
            magic, name_size, extra_size = _LOCAL.unpack(file.read(_LOCAL.size))
            if magic != b"PK\3\4":
                raise Unreadable(DAMAGED)
            packed = decoding.span(
                file, place.offset + _LOCAL.size + name_size + extra_size, place.packed_size
            )
            if place.method == _LZMA:
                first = next(packed, b"")
                filters = [decoding.lzma_filter(first[4:9], place.size)]
                yield from decoding.lzma_decoded(chain([first[9:]], packed), filters)
            else:
                yield from _DECODERS[place.method](packed)


def _directory(file: BinaryIO) -> tuple[bytes, int, int]:
    """The central directory, where it starts, and how far data put before the zip has shifted everything."""
    tail_start = file.seek(max(0, file.seek(0, 2) - (1 << 17)))
    tail = file.read()
    end = tail.rfind(b"PK\5\6", 0, len(tail) - _END.size + 4)
    if end < 0:
        raise Unreadable("It is a truncated zip, with no table of contents; download it again.")
    disk, count, size, offset = _END.unpack_from(tail, end)
    end64 = end - _LOCATOR64_BYTES - _END64.size
    if end64 >= 0 and tail.startswith(b"PK\6\6", end64):
        end = end64
        disk, count, size, offset = _END64.unpack_from(tail, end)
    if disk:
        raise Unreadable(SPLIT)
    start = tail_start + end - size
    if start < offset or (count and not size):
        raise Unreadable(DAMAGED)
    limit_members(count)
    file.seek(start)
    return file.read(limit_table(size)), start, start - offset


def _entries(directory: bytes, start: int, shift: int) -> Iterator[_Entry]:
    at = count = 0
    while at < len(directory):
        count = limit_members(count + 1)
        magic, system, flags, method, crc, packed, size, name_size, extra_size, comment_size, mode, offset = (
            _ENTRY.unpack_from(directory, at)
        )
        name_end = at + _ENTRY.size + name_size
        name = directory[at + _ENTRY.size : name_end]
        at = name_end + extra_size + comment_size
        extra = directory[name_end : name_end + extra_size]
        if _IN_EXTRA in (size, packed, offset):
            size, packed, offset = _widened((size, packed, offset), _field(extra, _ZIP64_FIELD))
        if magic != b"PK\1\2" or shift + offset + packed > start:
            raise Unreadable(DAMAGED)
        place = Place(size, crc, shift + offset, 0, packed, method)
        yield _Entry(_name(name, extra), place, mode >> 16 if system == _UNIX else 0, bool(flags & 1))


def _name(name: bytes, extra: bytes) -> str | bytes:
    if b"up" in extra:
        field = _field(extra, _UNICODE_NAME_FIELD)
        if field[5:] and int.from_bytes(field[1:5], "little") == zlib_ng.crc32(name):
            name = field[5:]
    with suppress(UnicodeDecodeError):
        return name.decode()
    return name


def _field(extra: bytes, wanted: int) -> bytes:
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        at += 4 + size
        if kind == wanted:
            return extra[at - size : at]
    return b""


def _widened(numbers: tuple[int, ...], field: bytes) -> list[int]:
    wide = iter(struct.unpack_from(f"<{numbers.count(_IN_EXTRA)}Q", field))
    return [next(wide) if number == _IN_EXTRA else number for number in numbers]
