"""Photoshop's PSD and PSB, by the flattened picture that they keep after their layers."""

import io
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetkeep_daemon.formats.images.limits import checked_size, stride
from assetkeep_daemon.formats.images.tones import from_samples
from assetkeep_shared.errors import Unreadable

_INDEXED, _RGB, _CMYK = 2, 3, 4
_COLOUR_CHANNELS = {_RGB: 3, _CMYK: 4}
_SAMPLE_TYPES = {8: "u1", 16: ">u2", 32: ">f4"}
_THUMBNAIL, _VERSION = 1036, 1057


@dataclass(slots=True)
class _Document:
    channels: int
    height: int
    width: int
    depth: int
    mode: int
    is_big: bool
    palette: bytes
    resources: dict[int, bytes]
    layers: int
    """Negative where the first spare channel is the picture's transparency, and not a saved selection."""

    @property
    def colour_channels(self) -> int:
        return _COLOUR_CHANNELS.get(self.mode, 1)

    @property
    def has_alpha(self) -> bool:
        return (
            self.channels > self.colour_channels and self.layers <= 0 and self.mode not in (_CMYK, _INDEXED)
        )


def describe(file: BinaryIO) -> dict[str, Any]:
    document = _document(file)
    facts = {"width": document.width, "height": document.height, "alpha": document.has_alpha}
    return facts | {"layers": abs(document.layers)} if document.layers else facts


def load(file: BinaryIO, side: int) -> Image.Image:
    document = _document(file)
    flattened = document.resources.get(_VERSION, b"")[4:5] != b"\0"
    encoding = int.from_bytes(file.read(2))
    if not flattened or encoding > 1 or document.depth not in _SAMPLE_TYPES:
        if _THUMBNAIL not in document.resources:
            raise Unreadable("It holds no flattened picture; save it with Maximize Compatibility on.")
        return Image.open(io.BytesIO(document.resources[_THUMBNAIL][28:]), formats=["JPEG"])
    picture = from_samples(_samples(file, document, bool(encoding), side))
    if document.mode == _CMYK:
        return Image.frombytes("CMYK", picture.size, picture.tobytes(), "raw", "CMYK;I")
    if document.mode == _INDEXED:
        picture.putpalette(document.palette, "RGB;L")
    return _without_white(picture) if document.has_alpha and document.layers < 0 else picture


def _document(file: BinaryIO) -> _Document:
    version, channels, height, width, depth, mode = struct.unpack(">4xH6xHIIHH", file.read(26))
    checked_size(width, height)
    palette = file.read(int.from_bytes(file.read(4)) % 2**16)
    resources = _resources(file)
    length_bytes = 8 if version == 2 else 4
    end = int.from_bytes(file.read(length_bytes)) + file.tell()
    has_layers = end > file.tell() and int.from_bytes(file.read(length_bytes))
    layers = int.from_bytes(file.read(2), signed=True) if has_layers else 0
    file.seek(end)
    return _Document(channels, height, width, depth, mode, version == 2, palette, resources, layers)


def _resources(file: BinaryIO) -> dict[int, bytes]:
    end = int.from_bytes(file.read(4)) + file.tell()
    wanted = {}
    while file.tell() < end:
        number, name_length = struct.unpack(">4xHB", file.read(7))
        file.read(name_length | 1)
        size = int.from_bytes(file.read(4))
        after = file.tell() + size + size % 2
        if number in (_THUMBNAIL, _VERSION):
            wanted[number] = file.read(min(size, 2**20))
        file.seek(after)
    file.seek(end)
    return wanted


def _samples(file: BinaryIO, document: _Document, packed: bool, side: int) -> NDArray[Any]:
    row_bytes = document.width * document.depth // 8
    count = min(document.channels, 56) * document.height
    if packed:
        length_type = np.dtype(">u4" if document.is_big else ">u2")
        lengths = np.frombuffer(file.read(count * length_type.itemsize), length_type, count)
    else:
        lengths = np.full(count, row_bytes)
    starts = (lengths.cumsum(dtype=np.int64) - lengths + file.tell()).tolist()
    step = stride(document.width, document.height, side)

    def row(number: int) -> NDArray[Any]:
        file.seek(starts[number])
        data = file.read(min(int(lengths[number]), 2 * row_bytes))
        if packed:
            data = Image.frombytes("L", (row_bytes, 1), data, "packbits", "L").tobytes()
        return np.frombuffer(data, _SAMPLE_TYPES[document.depth], document.width)[::step].copy()

    tops = range(0, (document.colour_channels + document.has_alpha) * document.height, document.height)
    return np.dstack([np.stack([row(top + y) for y in range(0, document.height, step)]) for top in tops])


def _without_white(picture: Image.Image) -> Image.Image:
    """The flattened colours were laid over white, which would show as a fringe."""
    pixels = np.array(picture, np.float32)
    pixels[..., :-1] = 255 - (255 - pixels[..., :-1]) * 255 / pixels[..., -1:].clip(1)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
