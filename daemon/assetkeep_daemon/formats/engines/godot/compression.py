"""The `RSCC` wrapper, which holds a binary resource in blocks that are compressed one by one."""

import struct
import zlib

from assetkeep_daemon.formats.base import MAX_READ_BYTES
from assetkeep_daemon.formats.engines.cursor import Cursor
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.text import byte_size

MAGIC = b"RSCC"
_DEFLATE, _ZSTD, _GZIP = 1, 2, 3
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_BLOCK = 4096


def decompressed(data: bytes) -> bytes:
    import zstandard

    cursor = Cursor(data, len(MAGIC))
    mode, block, total = cursor.fields("3I")
    if mode not in (_DEFLATE, _ZSTD, _GZIP):
        raise Unreadable("It is compressed in a way that Godot 3 and 4 do not write.")
    if max(total, block) > MAX_READ_BYTES:
        raise Unreadable(f"It expands to more than {byte_size(MAX_READ_BYTES)}.")
    zstd = zstandard.ZstdDecompressor()
    pieces = []
    for size in cursor.fields(f"{total // block + 1}I"):
        packed = cursor.take(size)
        if mode == _ZSTD:
            pieces.append(zstd.stream_reader(packed).read(min(block, total)))
        else:
            pieces.append(zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, block))
    return b"".join(pieces)


def compressed(data: bytes) -> bytes:
    import zstandard

    zstd = zstandard.ZstdCompressor()
    blocks = [zstd.compress(data[start : start + _BLOCK]) for start in range(0, len(data) + 1, _BLOCK)]
    sizes = struct.pack(f"<{3 + len(blocks)}I", _ZSTD, _BLOCK, len(data), *map(len, blocks))
    return b"".join([MAGIC, sizes, *blocks, MAGIC])
