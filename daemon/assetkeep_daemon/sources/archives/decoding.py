"""Decompression as streams of chunks, each of bounded size whatever the input claims."""

import bz2
import lzma
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from zlib_ng import zlib_ng

from assetkeep_daemon.sources.contents import DAMAGED
from assetkeep_daemon.sources.disk import CHUNK_BYTES
from assetkeep_shared.errors import Unreadable

# Its decoder cannot be told to stop, and one byte may become 30,000.
_DEFLATE64_INPUT_BYTES = 2048
_InflateError = cast(type[Exception], zlib_ng.error)


@contextmanager
def damage_reported() -> Iterator[None]:
    try:
        yield
    except (EOFError, ValueError, IndexError, struct.error, _InflateError, lzma.LZMAError) as error:
        raise Unreadable(DAMAGED) from error
    except OSError as error:
        # The decoders' own complaints carry no number; the system's do.
        if error.errno is None:
            raise Unreadable(DAMAGED) from error
        raise


def span(file: BinaryIO, offset: int, size: int) -> Iterator[bytes]:
    file.seek(offset)
    while size > 0:
        chunk = file.read(min(size, CHUNK_BYTES))
        if not chunk:
            raise EOFError
        size -= len(chunk)
        yield chunk


def exactly(chunks: Iterable[bytes], size: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[:size]
        size -= len(chunk)
        if size <= 0:
            return
    if size > 0:
        raise EOFError


def inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    decoder = zlib_ng.decompressobj(-15)
    for chunk in chunks:
        while not decoder.eof and (data := decoder.decompress(chunk, CHUNK_BYTES)):
            yield data
            chunk = decoder.unconsumed_tail
        if decoder.eof:
            return


def inflated64(chunks: Iterable[bytes]) -> Iterator[bytes]:
    import inflate64

    decoder = inflate64.Inflater()
    for chunk in chunks:
        for start in range(0, len(chunk), _DEFLATE64_INPUT_BYTES):
            yield decoder.inflate(chunk[start : start + _DEFLATE64_INPUT_BYTES])


def bunzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    return _drained(bz2.BZ2Decompressor(), chunks)


def lzma_decoded(chunks: Iterable[bytes], filters: Sequence[Mapping[str, Any]]) -> Iterator[bytes]:
    return _drained(lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=filters), chunks)


def lzma_filter(properties: bytes, size: int) -> dict[str, int]:
    settings, dictionary = struct.unpack("<BI", properties)
    return {
        "id": lzma.FILTER_LZMA1,
        "lc": settings % 9,
        "lp": settings // 9 % 5,
        "pb": settings // 45,
        "dict_size": min(dictionary, size),
    }


def _drained(
    decoder: bz2.BZ2Decompressor | lzma.LZMADecompressor, chunks: Iterable[bytes]
) -> Iterator[bytes]:
    for chunk in chunks:
        yield decoder.decompress(chunk, CHUNK_BYTES)
        while not (decoder.eof or decoder.needs_input):
            yield decoder.decompress(b"", CHUNK_BYTES)
        if decoder.eof:
            return
