"""Radiance HDR: three mantissas and a shared exponent for each pixel."""

import re
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetkeep_daemon.formats.images.limits import checked_size, stride
from assetkeep_daemon.formats.images.tones import from_samples
from assetkeep_shared.errors import Unreadable

_RESOLUTION = re.compile(rb"\n([-+])Y +(\d+) +\+X +(\d+) *\r?\n")


def describe(file: BinaryIO) -> dict[str, Any]:
    width, height, _ = _header(file)
    return {"width": width, "height": height, "alpha": False, "hdr": True}


def load(file: BinaryIO, side: int) -> Image.Image:
    width, height, upside_down = _header(file)
    step = stride(width, height, side)
    rows, waiting = [], b""
    for number in range(height):
        # No row is longer than two bytes for each sample.
        waiting += file.read(8 * width + 4 - len(waiting))
        row, used = _row(waiting, width)
        waiting = waiting[used:]
        if number % step == 0:
            rows.append(row[::step].copy())
    pixels = np.stack(rows[::-1] if upside_down else rows)
    exponents = pixels[..., 3:].astype(np.int32).clip(max=200) - 136
    return from_samples(np.ldexp(pixels[..., :3].astype(np.float32), exponents))


def _header(file: BinaryIO) -> tuple[int, int, bool]:
    resolution = _RESOLUTION.search(file.read(2**16))
    if not resolution:
        raise Unreadable("It is a Radiance image that does not give its size in rows.")
    file.seek(resolution.end())
    size = checked_size(int(resolution[3]), int(resolution[2]))
    return size["width"], size["height"], resolution[1] == b"+"


def _row(data: bytes, width: int) -> tuple[NDArray[np.uint8], int]:
    """Its pixels, and how many bytes they took."""
    if data[:4] != b"\2\2" + (width % 2**16).to_bytes(2):
        return np.frombuffer(data, np.uint8, 4 * width).reshape(width, 4), 4 * width
    runs, at, left = [], 4, 4 * width
    while left > 0:
        count = data[at]
        if count > 128:
            runs.append(data[at + 1 : at + 2] * (count - 128))
            at, left = at + 2, left - count + 128
        else:
            runs.append(data[at + 1 : at + 1 + count])
            at, left = at + 1 + count, left - count
    return np.frombuffer(b"".join(runs), np.uint8).reshape(4, width).T, at
