"""The 2D parts of Godot's scenes: sprites and tile maps."""

import struct
from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image

from assetkeep_daemon.formats.engines.godot.loading import Loaded
from assetkeep_daemon.formats.engines.pictures import Box, Collage, Pictures, flipped, tinted
from assetkeep_daemon.render.scene import Array

_SHOWN_PICTURES = 36
_ISOMETRIC = 1
# By a TileSet's shape: how far the next row lies, out of a tile's height.
_ROW_STEPS = {1: 0.5, 2: 1, 3: 0.75}


class Sprites:
    def __init__(self) -> None:
        self.collage, self._pictures = Collage(), Pictures()

    def picture(self, owner: Loaded, value: Any, box: Box = ()) -> Image.Image | None:
        if texture := owner.follow(value):
            value, owner = texture.get("atlas") or texture.get("diffuse_texture"), texture
            box = texture.get("region", box)
        return self._pictures.part(owner.file(value), box)

    def frames(self, frames: Loaded, animation: str = "") -> Iterator[Image.Image | None]:
        for entry in sorted(frames.get("animations", []), key=lambda entry: entry["name"] != animation):
            for frame in entry["frames"]:
                yield self.picture(frames, frame["texture"] if isinstance(frame, dict) else frame)

    def add_resource(self, resource: Loaded) -> None:
        """Its frames or its sheets, side by side."""
        sources = (
            resource.follow(value)
            for name, value in resource.resource.properties.items()
            if name.startswith("sources/")
        )
        sheets = (self.picture(source, source.get("texture")) for source in sources if source)
        pictures = self.frames(resource) if resource.type == "SpriteFrames" else sheets
        self.collage.add_grid(picture for picture, _ in zip(pictures, range(_SHOWN_PICTURES), strict=False))
        self.collage.add(self.picture(resource, resource.get("atlas"), resource.get("region", ())), 0, 0)

    def add_node(self, node: Loaded, matrix: Array) -> None:
        if tile_set := node.child("tile_set"):
            (self._add_cells if node.document.engine >= 4 else self._add_old_cells)(node, tile_set, matrix)
        elif picture := self._shown_by(node):
            picture = flipped(picture, node.get("flip_h"), node.get("flip_v"))
            centre, (x, y) = node.get("centered", True) / 2, node.get("offset", (0, 0))
            picture = tinted(picture, node.get("modulate", (1, 1, 1, 1)))
            # A sprite in space may lie flat, and would be seen edge on.
            facing = np.eye(4) if node.type.endswith("3D") else matrix
            self._add(picture, x - picture.width * centre, y - picture.height * centre, facing)

    def _shown_by(self, node: Loaded) -> Image.Image | None:
        if node.type.startswith("AnimatedSprite"):
            frames = node.child("sprite_frames") or node.child("frames")
            return next(self.frames(frames, node.get("animation", "default")), None) if frames else None
        if not node.type.startswith("Sprite"):
            return None
        box = node.get("region_rect", ()) if node.get("region_enabled") else ()
        sheet = self.picture(node, node.get("texture"), box)
        if sheet is None:
            return None
        width, height = sheet.width // node.get("hframes", 1), sheet.height // node.get("vframes", 1)
        row, column = divmod(node.get("frame", 0), node.get("hframes", 1))
        return (
            sheet
            if sheet.size == (width, height)
            else sheet.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))
        )

    def _add(self, picture: Image.Image, x: float, y: float, matrix: Array) -> None:
        (a, b, _, left), (c, d, _, top) = matrix[:2].tolist()
        across, down = (a * picture.width, c * picture.width), (b * picture.height, d * picture.height)
        self.collage.add_slanted(picture, left + a * x + b * y, top + c * x + d * y, across, down)

    def _add_cells(self, node: Loaded, tile_set: Loaded, matrix: Array) -> None:
        layers = [
            array("i", value).tobytes()
            for name, value in node.resource.properties.items()
            if name.endswith("/tile_data")
        ]
        cells = b"".join([node.get("tile_map_data", b"")[2:], *layers])
        for x, y, number, column, row in struct.iter_unpack("<2h3H2x", cells):
            source = tile_set.child(f"sources/{number}")
            if source is None or self.collage.is_full:
                continue
            width, height = source.get("texture_region_size", (16, 16))
            (left, top), (right, lower) = source.get("margins", (0, 0)), source.get("separation", (0, 0))
            box = (left + column * (width + right), top + row * (height + lower), width, height)
            if picture := self.picture(source, source.get("texture"), box):
                x, y = _cell_centre(tile_set, x, y)
                self._add(picture, x - width / 2, y - height / 2, matrix)

    def _add_old_cells(self, node: Loaded, tile_set: Loaded, matrix: Array) -> None:
        """Godot 3 keeps the grid in the map, and gives each tile an image of its own."""
        across, down = node.get("cell_size", (64, 64))
        layout = "<2hI2H" if node.get("format") else "<2hI"
        for x, y, flags, *within in struct.iter_unpack(layout, array("i", node.get("tile_data", ()))):
            tile = flags & 0x1FFFFFFF
            box = tile_set.get(f"{tile}/region", ())
            if box and within and tile_set.get(f"{tile}/tile_mode"):
                size = tile_set.get(f"{tile}/autotile/tile_size", (64, 64))
                gap = tile_set.get(f"{tile}/autotile/spacing", 0)
                box = (*(box[axis] + within[axis] * (size[axis] + gap) for axis in (0, 1)), *size)
            picture = self.picture(tile_set, tile_set.get(f"{tile}/texture"), box if any(box) else ())
            if picture is None or self.collage.is_full:
                continue
            picture = flipped(picture, flags >> 29 & 1, flags >> 30 & 1, flags >> 31)
            if node.get("mode") == _ISOMETRIC:
                x, y = (x - y - 1) / 2, (x + y) / 2
            left, top = tile_set.get(f"{tile}/tex_offset", (0, 0))
            if node.get("centered_textures"):
                left, top = left + (across - picture.width) / 2, top + (down - picture.height) / 2
            self._add(picture, x * across + left, y * down + top, matrix)


def _cell_centre(tile_set: Loaded, x: float, y: float) -> tuple[float, float]:
    width, height = tile_set.get("tile_size", (16, 16))
    if step := _ROW_STEPS.get(tile_set.get("tile_shape")):
        match tile_set.get("tile_layout"), tile_set.get("tile_offset_axis"):
            case 4, _:
                x, y = (x + y) / 2, (y - x) * step
            case 5, _:
                x, y = (x - y) / 2, (y + x) * step
            case _, 1:
                x, y = x * step, y + x % 2 / 2
            case _:
                x, y = x + y % 2 / 2, y * step
    return (x + 0.5) * width, (y + 0.5) * height
