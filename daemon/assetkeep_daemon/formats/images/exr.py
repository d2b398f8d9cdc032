"""OpenEXR."""

import io
import re
import struct
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import OpenEXR
from numpy.typing import NDArray
from PIL import Image

from assetkeep_daemon.formats.images.limits import check_whole, checked_size, stride
from assetkeep_daemon.formats.images.tones import from_samples

MAX_TILED_PIXELS = 8192**2
_HEADER_BYTES = 2**20
_ATTRIBUTE = re.compile(rb"([^\0]+)\0[^\0]+\0(....)", re.DOTALL)
_CHANNEL = re.compile(rb"([^\0]+)\0.{16}", re.DOTALL)
_NOT_PLAIN_ROWS = 0x1A
_ROWS_IN_CHUNK = {0: 1, 1: 1, 2: 1, 3: 16, 4: 32, 5: 16, 6: 32, 7: 32, 8: 32, 9: 256}


class _Header(NamedTuple):
    data: bytes
    values: dict[bytes, slice]
    width: int
    height: int


def describe(file: BinaryIO) -> dict[str, Any]:
    header = _header(file)
    alpha = b"A" in _CHANNEL.findall(header.data[header.values[b"channels"]])
    return {"width": header.width, "height": header.height, "alpha": alpha, "hdr": True}


def load(file: BinaryIO, side: int) -> Image.Image:
    header = _header(file)
    step = stride(header.width, header.height, side)
    rows = _ROWS_IN_CHUNK.get(header.data[header.values[b"compression"]][0])
    if not rows or header.data[5] & _NOT_PLAIN_ROWS or step < 4:
        check_whole(header.width, header.height, MAX_TILED_PIXELS)
        file.seek(0)
        return from_samples(_samples(file.read(), slice(None, None, step)))
    chunks = sorted({row // rows for row in range(0, header.height, step)})
    parts = [
        _samples(_one_chunk(file, header, chunk, rows), slice(-chunk * rows % step, None, step))
        for chunk in chunks
    ]
    return from_samples(np.concatenate(parts))


def _header(file: BinaryIO) -> _Header:
    data, values, at = file.read(_HEADER_BYTES), {}, 8
    while attribute := _ATTRIBUTE.match(data, at):
        at = attribute.end() + int.from_bytes(attribute[2], "little")
        values[attribute[1]] = slice(attribute.end(), at)
    left, top, right, bottom = struct.unpack("<4i", data[values[b"dataWindow"]])
    return _Header(data[: at + 1], values, **checked_size(right - left + 1, bottom - top + 1))


def _one_chunk(file: BinaryIO, header: _Header, number: int, rows: int) -> bytes:
    """A few rows as a file of their own, since the library reads only whole files."""
    file.seek(len(header.data) + 8 * number)
    file.seek(int.from_bytes(file.read(8), "little"))
    lead = file.read(8)
    top, size = struct.unpack("<iI", lead)
    part, window = bytearray(header.data), header.values[b"dataWindow"]
    left, _, right, bottom = struct.unpack("<4i", part[window])
    part[window] = struct.pack("<4i", left, top, right, min(top + rows - 1, bottom))
    return bytes(part) + struct.pack("<Q", len(part) + 8) + lead + file.read(size)


def _samples(data: bytes, rows: slice) -> NDArray[Any]:
    channels = OpenEXR.File(io.BytesIO(data), separate_channels=True).channels()
    # A render keeps its picture in a named layer.
    red = min((name for name in channels if name.rpartition(".")[2] == "R"), key=_layer_rank, default="R")
    names = [red[:-1] + letter for letter in "RGBA" if red[:-1] + letter in channels]
    if len(names) < 3:
        names = ["Y"] * 3 if "Y" in channels else [next(iter(channels))]
    return np.dstack([channels[name].pixels[rows, :: rows.step] for name in names]).astype(np.float32)


def _layer_rank(name: str) -> tuple[bool, bool]:
    return "." in name, "Combined" not in name
