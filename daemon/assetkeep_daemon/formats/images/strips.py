"""Sampling a very large image a few rows at a time, so that it is never in memory whole."""

import io
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, PngImagePlugin, TiffImagePlugin

from assetkeep_daemon.formats.images.limits import check_whole, stride

_STRIP_BYTES = 4 * 2**20
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_MODE_OF_BYTES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
# What a strip needs in order to be decoded: depth, compression, colour model, channels, predictor and so on.
_TIFF_ENCODING_TAGS = (258, 259, 262, 266, 277, 317, 320, 338, 339, 347, 530)

Strips = Iterator[tuple[int, Image.Image]]
"""Each with the number of its top row."""


def sampled(opened: ImageFile.ImageFile, file: BinaryIO, side: int) -> Image.Image | None:
    """Evenly spaced pixels of it, or None where its encoding cannot be read in parts."""
    width, height = opened.size
    step = stride(width, height, 2 * side)
    if isinstance(opened, PngImagePlugin.PngImageFile):
        if opened.info.get("interlace"):
            # The first pass is itself a whole image, an eighth of the size.
            width, height, step = -(-width // 8), -(-height // 8), max(step // 8, 1)
        strips = _png_strips(opened, file, width, height)
    elif isinstance(opened, TiffImagePlugin.TiffImageFile) and _has_small_strips(opened):
        strips = _tiff_strips(opened, file, step)
    elif len(opened.tile) == 1 and opened.tile[0].codec_name == "raw":
        strips = _raw_rows(opened, file, step)
    else:
        return None
    picture = Image.new(opened.mode, (-(-width // step), -(-height // step)))
    for top, strip in strips:
        for row in range(-top % step, strip.height, step):
            line = strip.resize((picture.width, 1), Image.Resampling.NEAREST, (0, row, width, row + 1))
            picture.paste(line, (0, (top + row) // step))
    if opened.mode == "P" and opened.palette:
        picture.putpalette(opened.palette.palette, opened.palette.rawmode or opened.palette.mode)
    picture.info = opened.info
    return picture


def _png_strips(opened: PngImagePlugin.PngImageFile, file: BinaryIO, width: int, height: int) -> Strips:
    assert opened.png
    raw_mode = opened.png.im_rawmode
    file.seek(24)
    depth, colour_type = file.read(2)
    channels = _PNG_CHANNELS[colour_type]
    row_bytes = (width * channels * depth + 7) // 8
    # Filters relate each byte only to the same byte of other pixels, so low bytes can be dropped beforehand.
    halved = depth == 16 and channels > 1
    lanes = _MODE_OF_BYTES[channels if halved else max(channels * depth // 8, 1)]
    above = bytes(row_bytes // 2 if halved else row_bytes)
    rows_at_once = _STRIP_BYTES // row_bytes
    pieces = _inflated(file, opened.tile[0].offset - 8, rows_at_once * (row_bytes + 1))
    for top in range(0, height, rows_at_once):
        count = min(rows_at_once, height - top)
        rows = np.frombuffer(next(pieces, b""), np.uint8, count * (row_bytes + 1)).reshape(count, -1)
        if halved:
            rows = np.hstack((rows[:, :1], rows[:, 1::2]))
        # Pillow undoes the filters, given the last row of the strip before to start from.
        stream = zlib.compress(b"\0" + above + rows.tobytes(), 0)
        strip = Image.frombytes(lanes, (len(above) // len(lanes), count + 1), stream, "zip", lanes)
        above = strip.crop((0, count, strip.width, count + 1)).tobytes()
        strip = strip.crop((0, 1, strip.width, count + 1))
        if not halved and lanes != raw_mode:
            strip = Image.frombytes(opened.mode, (width, count), strip.tobytes(), "raw", raw_mode)
        yield top, strip


def _inflated(file: BinaryIO, start: int, size: int) -> Iterator[bytes]:
    """A PNG's pixel stream, in pieces of that size."""
    inflater, piece = zlib.decompressobj(), bytearray()
    file.seek(start)
    while (header := file.read(8))[4:] == b"IDAT":
        length = int.from_bytes(header[:4])
        for done in range(0, length, 2**16):
            packed = file.read(min(2**16, length - done))
            while more := inflater.decompress(packed, size - len(piece)):
                packed = inflater.unconsumed_tail
                piece += more
                if len(piece) == size:
                    yield bytes(piece)
                    piece.clear()
        file.read(4)
    yield bytes(piece)


def _raw_rows(opened: ImageFile.ImageFile, file: BinaryIO, step: int) -> Strips:
    _, _, start, layout = opened.tile[0]
    assert isinstance(layout, tuple)
    raw_mode, row_bytes, direction = layout
    row_bytes = row_bytes or len(Image.new(opened.mode, (opened.width, 1)).tobytes("raw", raw_mode))
    for row in range(0, opened.height, step):
        file.seek(start + row_bytes * (row if direction > 0 else opened.height - 1 - row))
        yield row, Image.frombytes(opened.mode, (opened.width, 1), file.read(row_bytes), "raw", raw_mode)


def _has_small_strips(opened: TiffImagePlugin.TiffImageFile) -> bool:
    tags = opened.tag_v2
    interleaved = tags.get(TiffImagePlugin.PLANAR_CONFIGURATION, 1) == 1
    return interleaved and len(tags.get(TiffImagePlugin.STRIPOFFSETS, ())) > 1


def _tiff_strips(opened: TiffImagePlugin.TiffImageFile, file: BinaryIO, step: int) -> Strips:
    """Each strip that is needed is wrapped as a TIFF of its own."""
    tags = opened.tag_v2
    rows = tags[TiffImagePlugin.ROWSPERSTRIP]
    check_whole(opened.width, rows)
    header = tags.prefix + struct.pack("<HI" if tags.prefix == b"II" else ">HI", 42, 8)
    part = TiffImagePlugin.ImageFileDirectory_v2(header)
    part.update({tag: tags[tag] for tag in _TIFF_ENCODING_TAGS if tag in tags})
    part[TiffImagePlugin.IMAGEWIDTH], part[TiffImagePlugin.STRIPOFFSETS] = opened.width, 0
    for number in sorted({row // rows for row in range(0, opened.height, step)}):
        file.seek(tags[TiffImagePlugin.STRIPOFFSETS][number])
        packed = file.read(tags[TiffImagePlugin.STRIPBYTECOUNTS][number])
        part[TiffImagePlugin.IMAGELENGTH] = min(rows, opened.height - number * rows)
        part[TiffImagePlugin.STRIPBYTECOUNTS] = len(packed)
        yield number * rows, Image.open(io.BytesIO(header + part.tobytes(8) + packed), formats=["TIFF"])
