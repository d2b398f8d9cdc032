"""Unity's sprites: the parts of an image that its `.meta` marks out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines.mentions import text_of
from assetkeep_daemon.formats.engines.pictures import Collage, Pictures, tinted
from assetkeep_daemon.formats.engines.unity.meshes import Fields, followed, vector
from assetkeep_daemon.formats.engines.unity.objects import fields_in
from assetkeep_daemon.formats.reading import blaming
from assetkeep_daemon.render.scene import Array
from assetkeep_shared.errors import Unreadable

_MULTIPLE = "2"
# By a sprite's alignment, from its bottom left corner. Any other alignment has a pivot of its own.
_PIVOTS = {
    str(alignment): pivot
    for alignment, pivot in enumerate(
        [(0.5, 0.5), (0, 1), (0.5, 1), (1, 1), (0, 0.5), (1, 0.5), (0, 0), (0.5, 0), (1, 0)]
    )
}


class Shown(NamedTuple):
    """A sprite renderer or a tile, with the file that holds it."""

    source: Source
    fields: Fields
    matrix: Array


_Settings = tuple[Fields, dict[str, Fields]]
"""The importer's, and each sprite's by its file id."""


def _settings_of(image: Source) -> _Settings:
    """Where the `.meta` cannot be read, the whole image is the sprite."""
    meta = Source(f"{image.path}.meta")
    with suppress(OSError, Unreadable), blaming(meta):
        return _parsed(meta.read())
    return {}, {}


@lru_cache(4)
def _parsed(meta: bytes) -> _Settings:
    """Kept, as one sheet serves hundreds of tiles."""
    text = text_of(meta)
    importer = fields_in(text, text.index("\nTextureImporter:"), len(text))
    sprites = importer["spriteSheet"].get("sprites") or [] if importer.get("spriteMode") == _MULTIPLE else []
    # Before Unity 2019, the ids are in a table of names.
    ids = {name: number for number, name in (importer.get("fileIDToRecycleName") or {}).items()}
    ids |= {row["second"]: row["first"].get("213") for row in importer.get("internalIDToNameTable") or []}
    return importer, {ids.get(sprite["name"]) or sprite.get("internalID"): sprite for sprite in sprites}


def draw_sprites(everything: Sequence[Shown]) -> Image.Image | None:
    collage, pictures, zoom = Collage(), Pictures(), 0.0
    metas: dict[str, _Settings] = {}
    for source, fields, matrix in sorted(everything, key=_depth):
        image = followed(source, fields["m_Sprite"])
        picture = pictures.part(image)
        if not image or not picture:
            continue
        if image.path not in metas:
            metas[image.path] = _settings_of(image)
        importer, sprites = metas[image.path]
        sprite = sprites.get(str(fields["m_Sprite"]["fileID"]), importer)
        if rect := sprite.get("rect"):
            left, bottom, width, height = (float(rect[name]) for name in ("x", "y", "width", "height"))
            picture = pictures.part(image, (left, picture.height - bottom - height, width, height)) or picture
        density = float(importer.get("spritePixelsToUnits", 100))
        zoom = zoom or density
        size = (picture.width / density, picture.height / density)
        width, height = vector(fields.get("m_Size"), "xy", size) if int(fields.get("m_DrawMode", 0)) else size
        own_pivot = vector(sprite.get("pivot") or sprite.get("spritePivot"), "xy", _PIVOTS["0"])
        x, y = _PIVOTS.get(sprite.get("alignment", ""), own_pivot)
        width *= -1 if int(fields.get("m_FlipX", 0)) else 1
        height *= -1 if int(fields.get("m_FlipY", 0)) else 1
        (a, b, _, left), (c, d, _, top) = (matrix[:2] * [[zoom], [-zoom]]).tolist()
        x, y = -x * width, (1 - y) * height
        collage.add_slanted(
            tinted(picture, vector(fields.get("m_Color"), "rgba", (1, 1, 1, 1))),
            left + a * x + b * y,
            top + c * x + d * y,
            (a * width, c * width),
            (-b * height, -d * height),
        )
    return collage.draw()


def _depth(shown: Shown) -> tuple[float, ...]:
    layer, order = (int(shown.fields.get(name, 0)) for name in ("m_SortingLayer", "m_SortingOrder"))
    return layer, order, -shown.matrix[2, 3]
