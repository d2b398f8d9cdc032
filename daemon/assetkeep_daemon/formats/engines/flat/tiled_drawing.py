"""Tiled's files as the editor shows them."""

import base64
import math
import re
import struct
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import zstandard
from PIL import Image, ImageColor

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines.flat import tiled
from assetkeep_daemon.formats.engines.mentions import beside
from assetkeep_daemon.formats.engines.pictures import Collage, Pictures, flipped, tinted

MAX_LAYER_TILES = 1_000_000
_SHOWN_TILES = 64
_SHOWN_MAPS = 16
_ID_BITS = (1 << 28) - 1

Item = dict[str, Any]


def _number(item: Item, key: str, default: float = 0) -> float:
    return float(item.get(key, default))


def _is_shown(item: Item) -> bool:
    return item.get("visible") not in (False, "0")


def _opened(source: Source, path: str) -> tuple[Source, Item] | None:
    target = source.follow(beside(path))
    return (target, tiled.parse(target.read())) if target else None


def _keyed(picture: Image.Image, colour: str) -> Image.Image:
    pixels = np.array(picture)
    pixels[(pixels[..., :3] == ImageColor.getrgb(f"#{colour[-6:]}")).all(axis=-1)] = 0
    return Image.fromarray(pixels)


class _Tileset:
    def __init__(self, source: Source, item: Item, pictures: Pictures) -> None:
        self.source, self.item = _opened(source, item.get("source", "")) or (source, item)
        self.pictures = pictures
        tiles = self.item.get("tiles", [])
        numbered = tiles.items() if isinstance(tiles, dict) else ((tile["id"], tile) for tile in tiles)
        self.loose = {int(number): tile for number, tile in numbered if tile.get("image")}

    def image(self, item: Item, box: tuple[float, ...] = ()) -> Image.Image | None:
        picture = self.pictures.part(self.source.follow(beside(item.get("image", ""))), box)
        return picture and (_keyed(picture, key) if (key := item.get("transparentcolor")) else picture)

    def tile(self, number: int) -> Image.Image | None:
        if loose := self.loose.get(number):
            box = (_number(loose, key) for key in ("x", "y", "width", "height"))
            return self.image(loose, tuple(box) if "width" in loose else ())
        sheet = self.pictures.part(self.source.follow(beside(self.item.get("image", ""))))
        if sheet is None:
            return None
        width, height, margin, gap = (
            _number(self.item, key) for key in ("tilewidth", "tileheight", "margin", "spacing")
        )
        row, column = divmod(number, max(1, (sheet.width - margin + gap) // (width + gap)))
        return self.image(
            self.item, (margin + column * (width + gap), margin + row * (height + gap), width, height)
        )


def _gids(data: Any, layer: Item) -> Iterator[int]:
    if isinstance(data, list):
        return map(int, data)
    if layer.get("encoding") != "base64":
        return (int(number[0]) for number in re.finditer(r"\d+", data))
    packed = base64.b64decode(data)
    if layer.get("compression") == "zstd":
        packed = zstandard.ZstdDecompressor().stream_reader(packed).read(4 * MAX_LAYER_TILES)
    elif layer.get("compression"):
        packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, 4 * MAX_LAYER_TILES)
    return (gid for (gid,) in struct.iter_unpack("<I", packed))


class _Map:
    def __init__(self, source: Source, item: Item, pictures: Pictures, collage: Collage) -> None:
        self.source, self.item, self.pictures, self.collage = source, item, pictures, collage
        self.width, self.height = _number(item, "tilewidth"), _number(item, "tileheight")
        entries = item.get("tilesets") or filter(None, [item.get("tileset")])
        self.tilesets = {int(entry["firstgid"]): _Tileset(source, entry, pictures) for entry in entries}
        self.starts = sorted(self.tilesets)
        self.tiles: dict[tuple[int, float], Image.Image | None] = {}
        self.templates: dict[str, _Map | None] = {}

    def tile(self, gid: int, opacity: float) -> Image.Image | None:
        if (gid, opacity) not in self.tiles:
            place = bisect_right(self.starts, gid & _ID_BITS) - 1
            start = self.starts[place] if place >= 0 else None
            tile = None if start is None else self.tilesets[start].tile((gid & _ID_BITS) - start)
            turned = tile and flipped(tile, gid >> 31, gid >> 30 & 1, gid >> 29 & 1)
            self.tiles[gid, opacity] = turned and tinted(turned, (1, 1, 1, opacity))
        return self.tiles[gid, opacity]

    def corner(self, column: float, row: float) -> tuple[float, float]:
        """The top left of the box around a cell."""
        match self.item.get("orientation"):
            case "isometric":
                return (column - row - 1) * self.width / 2, (column + row) * self.height / 2
            case "staggered" | "hexagonal":
                side, even = _number(self.item, "hexsidelength"), self.item.get("staggerindex") == "even"
                if self.item.get("staggeraxis") == "x":
                    return column * (self.width + side) / 2, (row + (column + even) % 2 / 2) * self.height
                return (column + (row + even) % 2 / 2) * self.width, row * (self.height + side) / 2
        return column * self.width, row * self.height

    def add_layers(self, group: Item, x: float, y: float, opacity: float = 1) -> None:
        for layer in filter(_is_shown, group.get("layers", [])):
            left, top = x + _number(layer, "offsetx"), y + _number(layer, "offsety")
            share = opacity * _number(layer, "opacity", 1)
            self.add_layers(layer, left, top, share)
            if picture := self.pictures.part(self.source.follow(beside(layer.get("image", "")))):
                self.collage.add(tinted(picture, (1, 1, 1, share)), left, top)
            for chunk in layer.get("chunks") or [layer]:
                self._add_tiles(chunk, layer, left, top, share)
            objects = layer.get("objects", [])
            if layer.get("draworder") != "index":
                objects = sorted(objects, key=lambda item: _number(item, "y"))
            for item in objects:
                self.add_object(item, left, top, share)

    def _add_tiles(self, chunk: Item, layer: Item, x: float, y: float, opacity: float) -> None:
        for place, gid in enumerate(islice(_gids(chunk.get("data", []), layer), MAX_LAYER_TILES)):
            if self.collage.is_full:
                return
            if gid and (tile := self.tile(gid, opacity)):
                row, column = divmod(place, int(chunk["width"]))
                left, top = self.corner(column + _number(chunk, "x"), row + _number(chunk, "y"))
                self.collage.add(tile, x + left, y + top + self.height - tile.height)

    def add_object(self, item: Item, x: float, y: float, opacity: float) -> None:
        template = self._template(item.get("template", ""))
        owner = self if "gid" in item or not template else template
        item = template.item["object"] | item if template else item
        tile = owner.tile(int(item.get("gid", 0)), opacity)
        if tile is None or not _is_shown(item):
            return
        width, height = _number(item, "width") or tile.width, _number(item, "height") or tile.height
        left, foot = _number(item, "x"), _number(item, "y")
        if self.item.get("orientation") == "isometric":
            left, foot = self.corner(left / self.height, foot / self.height)
            left += (self.width - width) / 2
        turn = math.radians(_number(item, "rotation"))
        across, down = (
            (width * math.cos(turn), width * math.sin(turn)),
            (-height * math.sin(turn), height * math.cos(turn)),
        )
        self.collage.add_slanted(tile, x + left - down[0], y + foot - down[1], across, down)

    def _template(self, path: str) -> "_Map | None":
        if path not in self.templates:
            opened = _opened(self.source, path)
            self.templates[path] = opened and _Map(*opened, self.pictures, self.collage)
        return self.templates[path]


def draw(source: Source, item: Item) -> Image.Image | None:
    pictures, collage = Pictures(), Collage()
    match item["type"]:
        case "tileset":
            tileset = _Tileset(source, item, pictures)
            if not tileset.loose:
                return tileset.image(item)
            collage.add_grid(map(tileset.tile, islice(tileset.loose, _SHOWN_TILES)))
        case "template":
            _Map(source, item, pictures, collage).add_object(item["object"], 0, 0, 1)
        case "world":
            for entry in item.get("maps", [])[:_SHOWN_MAPS]:
                if opened := _opened(source, entry["fileName"]):
                    _Map(*opened, pictures, collage).add_layers(opened[1], entry["x"], entry["y"])
        case _:
            _Map(source, item, pictures, collage).add_layers(item, 0, 0)
    backdrop = item.get("backgroundcolor")
    return collage.draw(backdrop and f"#{backdrop[-6:]}")
