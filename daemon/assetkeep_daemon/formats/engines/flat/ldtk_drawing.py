"""An LDtk level as the editor shows it; of a project, the first that has anything in it."""

import json
from functools import cache, partial
from typing import Any

from PIL import Image

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines.flat.ldtk import levels_of
from assetkeep_daemon.formats.engines.mentions import beside
from assetkeep_daemon.formats.engines.pictures import Collage, Pictures, flipped, tinted

_TRIED_LEVELS = 8

Item = dict[str, Any]


def _add_tiles(collage: Collage, pictures: Pictures, sheet: Source | None, layer: Item) -> None:
    size = layer["__gridSize"]

    @cache
    def tile(x: int, y: int, flips: int, opacity: float) -> Image.Image | None:
        part = pictures.part(sheet, (x, y, size, size))
        return part and tinted(flipped(part, flips & 1, flips & 2), (1, 1, 1, opacity))

    for placed in (*layer.get("autoLayerTiles", []), *layer.get("gridTiles", [])):
        picture = tile(*placed["src"], placed["f"], layer["__opacity"] * placed.get("a", 1))
        x, y = placed["px"]
        collage.add(picture, x + layer["__pxTotalOffsetX"], y + layer["__pxTotalOffsetY"])


def _add_cells(collage: Collage, layer: Item, definitions: list[Item]) -> None:
    """A grid of numbers without tiles shows as flat colours."""
    colours = {
        value["value"]: value["color"]
        for definition in definitions
        if definition["uid"] == layer["layerDefUid"]
        for value in definition["intGridValues"]
    }
    swatch, size = cache(partial(Image.new, "RGBA", (1, 1))), layer["__gridSize"]
    for place, value in enumerate(layer.get("intGridCsv", [])):
        if value:
            row, column = divmod(place, layer["__cWid"])
            collage.add(swatch(colours.get(value, "black")), column * size, row * size, (size, size))


def _level(source: Source, level: Item, definitions: list[Item], start: str) -> Image.Image | None:
    if external := source.follow(beside(level.get("externalRelPath") or "")):
        source, level, start = external, json.loads(external.read()), "../"
    collage, pictures = Collage(), Pictures()
    for layer in reversed(level["layerInstances"] or []):
        if not layer.get("visible", True):
            continue
        if sheet := source.follow(beside(start + (layer.get("__tilesetRelPath") or ""))):
            _add_tiles(collage, pictures, sheet, layer)
        elif not collage.is_started:
            _add_cells(collage, layer, definitions)
    if collage.is_started:
        collage.add(Image.new("RGBA", (1, 1)), 0, 0, (level["pxWid"], level["pxHei"]))
    return collage.draw(level.get("__bgColor"))


def draw(source: Source, project: Item) -> Image.Image | None:
    definitions, start = (project["defs"]["layers"], "") if "defs" in project else ([], "../")
    levels = (_level(source, level, definitions, start) for level in levels_of(project)[:_TRIED_LEVELS])
    return next(filter(None, levels), None)
