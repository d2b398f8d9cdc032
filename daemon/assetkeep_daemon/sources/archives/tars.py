"""Tar, plain or compressed. It has no table of contents, so one pass makes one, which is kept."""

import bz2
import json
import lzma
import tarfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, BinaryIO, cast

from zlib_ng import gzip_ng, zlib_ng

from assetkeep_daemon.sources.archives.base import SolidArchive
from assetkeep_daemon.sources.archives.decoding import span
from assetkeep_daemon.sources.contents import DAMAGED, NOT_A_FILE, Contents, Place, clean_name
from assetkeep_daemon.sources.disk import CHUNK_BYTES
from assetkeep_daemon.sources.scratch import INDEXES, UNPACKED
from assetkeep_shared.errors import Unreadable

SEEK_INDEX_FROM_BYTES = 32 << 20
_SEEK_POINT_BYTES = 4 << 20
_PIECE_BYTES = 8 << 20
_GZIP = b"\x1f\x8b"
COMPRESSIONS: dict[bytes, Callable[[BinaryIO], Any]] = {
    _GZIP: gzip_ng.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}


class _Tape:
    """All that `tarfile` needs of a file, forwards only and within the limits."""

    def __init__(self, stream: BinaryIO, contents: Contents) -> None:
        self._stream = stream
        self._contents = contents
        self._position = 0
        self.last_read = b""

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        if not 0 <= size <= CHUNK_BYTES:
            raise Unreadable(DAMAGED)
        self.last_read = self._stream.read(size)
        self._position += len(self.last_read)
        self._contents.limit_expansion(self._position)
        return self.last_read

    def seek(self, position: int) -> None:
        self.checksum(position - self._position)

    def checksum(self, size: int) -> int:
        crc = 0
        while size:
            if not (chunk := self.read(min(size, CHUNK_BYTES))):
                raise EOFError
            crc = zlib_ng.crc32(chunk, crc)
            size -= len(chunk)
        return crc


class Tar(SolidArchive):
    def __init__(self, key: str, locate: Callable[[], str]) -> None:
        super().__init__(key, locate)
        with self.open() as file:
            start = file.read(8)
        self._compression = next(filter(start.startswith, COMPRESSIONS), b"")
        self._seeking = threading.Lock()

    def scan(self, contents: Contents) -> None:
        key = f"{self.key}.json"
        try:
            self._load(key, contents)
        except json.JSONDecodeError:
            INDEXES.discard(key)
            self._load(key, contents)
        if self._seekable:
            self._index()

    def _load(self, key: str, contents: Contents) -> None:
        def fill(out: BinaryIO) -> None:
            found = Contents(contents.allowance)
            size = self._walk(found)
            out.write(json.dumps([size, found.places, found.previews, found.skipped]).encode())

        with open(INDEXES.keep(key, fill), encoding="latin-1") as file:
            size, places, previews, skipped = json.load(file)
        self.block_sizes = [size]
        contents.places = {path: Place(*place) for path, place in places.items()}
        contents.previews = {path: Place(*place) for path, place in previews.items()}
        contents.skipped = [(name, reason) for name, reason in skipped]

    def _walk(self, contents: Contents) -> int:
        with self._stream() as stream:
            tape = _Tape(stream, contents)
            try:
                self.arrange(_files(tape, contents), contents)
            except (tarfile.TarError, RecursionError) as error:
                raise Unreadable("It is damaged or truncated, or holds no tar archive.") from error
            # `tarfile` takes a bad or missing header for the end.
            if tape.last_read != bytes(tarfile.BLOCKSIZE):
                raise Unreadable(DAMAGED)
            # The compression's own checksum comes last.
            while tape.read(CHUNK_BYTES):
                pass
            return tape.tell()

    def arrange(self, files: Iterator[tuple[str, Place, bytes]], contents: Contents) -> None:
        """Each file comes with the last chunk of its bytes, which for a small one is all of them."""
        for name, place, _ in files:
            contents.add(name, place)

    @contextmanager
    def _stream(self) -> Iterator[BinaryIO]:
        with self.open() as file:
            if self._compression:
                with COMPRESSIONS[self._compression](file) as stream:
                    yield stream
            else:
                yield file

    def decode(self, block: int, length: int) -> Iterator[bytes]:
        with self._stream() as stream:
            yield from span(stream, 0, length)

    def chunks(self, place: Place) -> Iterator[bytes]:
        if not self._compression:
            with self.open() as file:
                yield from span(file, place.offset, place.size)
        elif self._seekable:
            yield from self._pieces(place.offset, place.offset + place.size)
        else:
            yield from super().chunks(place)

    @property
    def _seekable(self) -> bool:
        return self._compression == _GZIP and self.block_sizes[0] > SEEK_INDEX_FROM_BYTES

    def _pieces(self, start: int, end: int) -> Iterator[bytes]:
        """A piece that other members share is kept, so that in any order each is inflated once."""
        for piece in range(start - start % _PIECE_BYTES, end, _PIECE_BYTES):
            first, last = max(start, piece), min(end, piece + _PIECE_BYTES)
            if last - first == _PIECE_BYTES:
                yield self._inflate(piece)
                continue
            fill = partial(self._write_piece, piece)
            kept = UNPACKED.keep(f"{self.key}-{piece}", fill, self._piece_size(piece))
            with open(kept, "rb") as file:
                yield from span(file, first - piece, last - first)

    def _piece_size(self, piece: int) -> int:
        return min(_PIECE_BYTES, self.block_sizes[0] - piece)

    def _write_piece(self, piece: int, out: BinaryIO) -> None:
        out.write(self._inflate(piece))

    def _inflate(self, piece: int) -> bytes:
        with self._seeking:
            # A nested package's copy may have been cleared away since the reader was made.
            self.locate()
            self._reader.seek(piece)
            return bytes(self._reader.read(self._piece_size(piece)))

    @cached_property
    def _reader(self) -> Any:
        reader = self._new_reader()
        try:
            reader.import_index(self._index())
        except OSError:
            INDEXES.discard(f"{self.key}.seek")
            reader = self._new_reader()
            reader.import_index(self._index())
        return reader

    def _index(self) -> str:
        def fill(out: BinaryIO) -> None:
            reader = self._new_reader()
            reader.build_full_index()
            reader.export_index(fileobj=out)

        return INDEXES.keep(f"{self.key}.seek", fill)

    def _new_reader(self) -> Any:
        from indexed_gzip import IndexedGzipFile

        return IndexedGzipFile(
            self.locate(), spacing=_SEEK_POINT_BYTES, skip_crc_check=True, buffer_size=4096
        )


def _files(tape: _Tape, contents: Contents) -> Iterator[tuple[str, Place, bytes]]:
    archive = tarfile.TarFile(fileobj=cast(BinaryIO, tape), encoding="utf-8")
    seen: dict[str, Place] = {}
    while entry := archive.next():
        cast(Any, archive).members.clear()
        contents.count(entry.name, entry.size)
        if entry.isreg() and not entry.issparse():
            place = Place(entry.size, tape.checksum(entry.size), entry.offset_data)
            seen[clean_name(entry.name)] = place
            yield entry.name, place, tape.last_read if entry.size else b""
        elif entry.islnk() and (original := seen.get(clean_name(entry.linkname))):
            contents.count("", original.size)
            yield entry.name, original, b""
        elif not entry.isdir():
            contents.skip(entry.name, "It is a sparse file." if entry.issparse() else NOT_A_FILE)
