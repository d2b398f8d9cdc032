"""Khronos textures, with plain, block-compressed or Basis Universal pixels."""

import io
import struct
import zlib
from typing import Any, BinaryIO, NamedTuple

import zstandard
from PIL import Image

from assetkeep_daemon.formats.images.limits import check_whole, checked_size
from assetkeep_daemon.formats.images.surfaces import Layout, blocks, level_for, read_surface
from assetkeep_shared.errors import Unreadable

_LEVEL_INDEX = 80
_ZSTANDARD, _ZLIB = 2, 3
_BY_VULKAN_FORMAT = {
    **{
        first + kind: Layout(channels)
        for first, channels in ((9, "L"), (16, "RG"), (23, "RGB"), (30, "BGR"), (37, "RGBA"), (44, "BGRA"))
        for kind in (0, 4, 6)
    },
    **{
        first + spacing * count: Layout(channels, sample)
        for first, spacing, sample in ((70, 7, "u2"), (76, 7, "f2"), (100, 3, "f4"))
        for count, channels in enumerate(("L", "RG", "RGB", "RGBA"))
    },
    123: Layout("RGBE", "u4", masks=(511, 511 << 9, 511 << 18, 31 << 27)),
    **dict.fromkeys((131, 132, 133, 134), blocks("BC1")),
    **dict.fromkeys((135, 136), blocks("BC2")),
    **dict.fromkeys((137, 138), blocks("BC3")),
    139: blocks("BC4"),
    141: blocks("BC5"),
    142: blocks("BC5S"),
    143: blocks("BC6H"),
    144: blocks("BC6HS"),
    **dict.fromkeys((145, 146), blocks("BC7")),
}


class _Header(NamedTuple):
    vulkan_format: int
    width: int
    height: int
    layers: int
    faces: int
    levels: int
    supercompression: int
    notes_start: int
    notes_length: int


def describe(file: BinaryIO) -> dict[str, Any]:
    header = _header(file)
    facts = {"width": header.width, "height": header.height, "mipmaps": header.levels}
    if header.faces == 6:
        facts["cubemap"] = True
    if header.layers > 1:
        facts["layers"] = header.layers
    return facts


def load(file: BinaryIO, side: int) -> Image.Image:
    header = _header(file)
    file.seek(header.notes_start)
    upwards = b"KTXorientation\0ru" in file.read(min(header.notes_length, 2**16))
    picture = _level(file, header, side)
    return picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if upwards else picture


def _level(file: BinaryIO, header: _Header, side: int) -> Image.Image:
    level = level_for(header.width, header.height, header.levels, side)
    width, height = max(header.width >> level, 1), max(header.height >> level, 1)
    layout = _BY_VULKAN_FORMAT.get(header.vulkan_format)
    if not layout or header.supercompression == _ZLIB:
        check_whole(width, height)
    if not layout:
        return _transcoded(file, level)
    file.seek(_LEVEL_INDEX + 24 * level)
    file.seek(int.from_bytes(file.read(8), "little"))
    if header.supercompression == _ZSTANDARD:
        file = zstandard.ZstdDecompressor().stream_reader(file)
    elif header.supercompression == _ZLIB:
        size = layout.units(width) * layout.units(height) * layout.unit_bytes
        file = io.BytesIO(zlib.decompressobj().decompress(file.read(), size))
    return read_surface(file, layout, width, height, side)


def _header(file: BinaryIO) -> _Header:
    header = _Header(*struct.unpack("<12xI4x2I4x4I8x2I", file.read(64)))
    header = header._replace(height=header.height or 1, levels=header.levels or 1)
    checked_size(header.width, header.height)
    return header


def _transcoded(file: BinaryIO, level: int) -> Image.Image:
    import opengl_basisu

    file.seek(0)
    try:
        return Image.fromarray(opengl_basisu.open(file.read()).transcode("rgba8", level).data)
    except opengl_basisu.UnsupportedError:
        raise Unreadable("Its pixels are in a KTX2 format that cannot be previewed.") from None
