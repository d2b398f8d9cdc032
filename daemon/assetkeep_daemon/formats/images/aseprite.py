"""Aseprite, which keeps no flattened picture, so one frame's layers are put together here."""

import struct
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import Image, ImageChops

from assetkeep_daemon.formats.images.limits import check_whole, checked_size

MAX_CANVAS_PIXELS = 8192**2
_OLD_PALETTE, _LAYER, _CEL, _TAGS, _PALETTE, _SLICE, _TILESET = (
    4,
    0x2004,
    0x2005,
    0x2018,
    0x2019,
    0x2022,
    0x2023,
)
_RAW_CEL, _LINKED_CEL, _TILEMAP_CEL = 0, 1, 3
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_MODES = {32: "RGBA", 16: "LA", 8: "P"}
_BLENDS = {
    1: ImageChops.multiply,
    2: ImageChops.screen,
    3: ImageChops.overlay,
    4: ImageChops.darker,
    5: ImageChops.lighter,
    8: ImageChops.hard_light,
    9: ImageChops.soft_light,
    10: ImageChops.difference,
    16: ImageChops.add,
    17: ImageChops.subtract,
}


class _Layer(NamedTuple):
    depth: int
    shown: bool
    is_background: bool
    blend: int
    opacity: int
    tileset: int


def describe(file: BinaryIO) -> dict[str, Any]:
    sprite = _Sprite(file)
    facts = {"width": sprite.size[0], "height": sprite.size[1], "alpha": True, "layers": len(sprite.layers)}
    optional = {"frames": len(sprite.frames) if len(sprite.frames) > 1 else 0}
    optional_lists = {"animations": sprite.tags, "slices": sprite.slices}
    return facts | {key: value for key, value in (optional | optional_lists).items() if value}


def load(file: BinaryIO, side: int) -> Image.Image:
    sprite = _Sprite(file)
    first = sprite.drawn(0)
    return first if first.getbbox() else sprite.drawn(len(sprite.frames) // 2)


class _Sprite:
    def __init__(self, file: BinaryIO) -> None:
        data = memoryview(file.read())
        count, width, height, self.bits, flags, self.clear = struct.unpack_from("<6x4HI10xB", data)
        checked_size(width, height)
        self.size = width, height
        self.layers_have_opacity = flags & 1
        self.layers: list[_Layer] = []
        self.tags: list[str] = []
        self.slices: list[str] = []
        self.tilesets: dict[int, memoryview] = {}
        self.palette = bytearray(1024)
        self.frames: list[dict[int, memoryview]] = []
        for _, frame in _pieces(data[128:]):
            self.frames.append({})
            for kind, chunk in _pieces(frame[10:]):
                self._note(kind, chunk)
            if len(self.frames) == count:
                break

    def _note(self, kind: int, chunk: memoryview) -> None:
        if kind == _CEL:
            self.frames[-1][_number(chunk, 0)] = chunk
        elif kind == _LAYER:
            self._note_layer(chunk)
        elif kind == _TAGS:
            at = 10
            for _ in range(_number(chunk, 0)):
                name, at = _string(chunk, at + 17)
                self.tags.append(name)
        elif kind == _SLICE:
            self.slices.append(_string(chunk, 12)[0])
        elif kind == _TILESET:
            self.tilesets[_number(chunk, 0)] = chunk
        elif kind == _PALETTE:
            at = 20
            for index in range(_number(chunk, 4), min(_number(chunk, 8), 255) + 1):
                self.palette[4 * index : 4 * index + 4] = chunk[at + 2 : at + 6]
                at = _string(chunk, at + 6)[1] if chunk[at] & 1 else at + 6
        elif kind == _OLD_PALETTE and not any(self.palette):
            for index, at in enumerate(range(4, 4 + 3 * (chunk[3] or 256), 3)):
                self.palette[4 * index : 4 * index + 4] = bytes(chunk[at : at + 3]) + b"\xff"

    def _note_layer(self, chunk: memoryview) -> None:
        flags, depth, blend, opacity = struct.unpack_from("<H2xH4xHB", chunk)
        after_name = _string(chunk, 16)[1]
        group = (
            next((layer for layer in reversed(self.layers) if layer.depth < depth), None) if depth else None
        )
        shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE and (group is None or group.shown)
        tileset = int.from_bytes(chunk[after_name : after_name + 4], "little")
        opacity = opacity if self.layers_have_opacity else 255
        self.layers.append(_Layer(depth, shown, bool(flags & _BACKGROUND), blend, opacity, tileset))

    def drawn(self, frame: int) -> Image.Image:
        check_whole(*self.size, MAX_CANVAS_PIXELS)
        canvas = Image.new("RGBA", self.size)
        for number, cel in sorted(self.frames[frame].items()):
            layer = self.layers[number]
            if not layer.shown:
                continue
            if _number(cel, 7) == _LINKED_CEL:
                cel = self.frames[_number(cel, 16)][number]
            left, top, opacity = struct.unpack_from("<2xhhB", cel)
            picture = self._coloured(self._cel(cel, layer), layer)
            _lay_over(canvas, picture, (left, top), layer.blend, opacity * layer.opacity / 255**2)
        return canvas

    def _cel(self, cel: memoryview, layer: _Layer) -> Image.Image:
        kind, size = _number(cel, 7), (_number(cel, 16), _number(cel, 18))
        if kind == _TILEMAP_CEL:
            return self._tilemap(cel, size, self.tilesets[layer.tileset])
        pixels = bytes(cel[20:]) if kind == _RAW_CEL else _inflated(cel[20:], *size)
        return Image.frombytes(_MODES[self.bits], size, pixels)

    def _tilemap(self, cel: memoryview, size: tuple[int, int], tileset: memoryview) -> Image.Image:
        count, width, height = struct.unpack_from("<8xIHH", tileset)
        check_whole(size[0] * width, size[1] * height, MAX_CANVAS_PIXELS)
        pixels = _inflated(tileset[_string(tileset, 32)[1] + 4 :], width, height * count)
        tiles = np.frombuffer(pixels, np.uint8).reshape(count, height, -1)
        numbers = np.frombuffer(_inflated(cel[48:], *size), "<u4") & struct.unpack_from("<I", cel, 22)[0]
        rows = tiles[numbers.reshape(size[::-1])].swapaxes(1, 2)
        return Image.frombytes(_MODES[self.bits], (size[0] * width, size[1] * height), rows.tobytes())

    def _coloured(self, picture: Image.Image, layer: _Layer) -> Image.Image:
        if picture.mode == "P":
            palette = self.palette.copy()
            palette[4 * self.clear + 3] = 255 if layer.is_background else 0
            picture.putpalette(bytes(palette), "RGBA")
        return picture.convert("RGBA")


def _lay_over(
    canvas: Image.Image, picture: Image.Image, place: tuple[int, int], blend: int, opacity: float
) -> None:
    alpha = picture.getchannel("A").point(lambda level: round(level * opacity))
    if blend in _BLENDS:
        below = canvas.crop((*place, place[0] + picture.width, place[1] + picture.height))
        picture.paste(_BLENDS[blend](below.convert("RGB"), picture.convert("RGB")), mask=below)
    picture.putalpha(alpha)
    canvas.alpha_composite(picture, place)


def _pieces(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Frames and their chunks both start with a length and a type."""
    at = 0
    while at < len(data):
        length, kind = struct.unpack_from("<IH", data, at)
        if not 6 <= length <= len(data) - at:
            raise ValueError("a chunk of impossible length")
        yield kind, data[at + 6 : at + length]
        at += length


def _inflated(packed: memoryview, width: int, height: int) -> bytes:
    check_whole(width, height, MAX_CANVAS_PIXELS)
    return zlib.decompressobj().decompress(packed, 4 * width * height or 1)


def _number(data: memoryview, at: int) -> int:
    return data[at] | data[at + 1] << 8


def _string(data: memoryview, at: int) -> tuple[str, int]:
    end = at + 2 + _number(data, at)
    return str(data[at + 2 : end], "utf-8", "replace"), end
