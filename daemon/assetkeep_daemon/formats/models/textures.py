"""Decoded textures, kept because a pack's models share a few and decoding costs more than drawing."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakValueDictionary

import xxhash

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.images.decoding import decode
from assetkeep_daemon.render.scene import BLACK, CLAY, WHITE, Colour, Material, Mesh, linear
from assetkeep_daemon.render.texture import Texture
from assetkeep_shared.errors import Unreadable

TEXTURE_SIDE = 1024
CACHE_BYTES = 48_000_000
MAX_TEXTURE_BYTES = 200_000_000
"""Once a model's textures take this much, the rest are decoded small."""
_CROWDED_SIDE = 128
_CACHE_ENTRIES = 256

# Keyed by content, so a changed file is never stale and each model's own copy of one atlas is a hit.
_recent: OrderedDict[tuple[int, int], Texture | None] = OrderedDict()
_alive: WeakValueDictionary[tuple[int, int], Texture] = WeakValueDictionary()


def texture_of(source: Source | None) -> Texture | None:
    """None for an image that is absent or unreadable: the model is drawn without it."""
    try:
        return None if source is None else texture_from(source.read())
    except (OSError, Unreadable):
        return None


def texture_from(data: bytes) -> Texture | None:
    crowded = sum(texture.byte_count for texture in _alive.values()) > MAX_TEXTURE_BYTES
    side = _CROWDED_SIDE if crowded else TEXTURE_SIDE
    key = xxhash.xxh3_128_intdigest(data), side
    texture = _recent[key] = _recent.pop(key) if key in _recent else _alive.get(key) or _decoded(data, side)
    if texture:
        _alive[key] = texture
    while (
        len(_recent) > _CACHE_ENTRIES
        or sum(kept.byte_count for kept in _recent.values() if kept) > CACHE_BYTES
    ):
        _recent.popitem(last=False)
    return texture


def _decoded(data: bytes, side: int) -> Texture | None:
    try:
        return Texture(decode(data, side))
    except Unreadable:
        return None


def classic_material(
    colour: Colour,
    colour_map: Texture | None,
    *,
    mapped: bool,
    opacity: float = 1.0,
    opacity_map: Texture | None = None,
    emission: Colour = BLACK,
) -> Material:
    """For formats older than glTF, in which a map replaces the colour and nothing says how alpha is meant.

    `mapped` says that the file names a colour map, found or not.
    """
    if colour_map:
        colour, emission = WHITE, BLACK
    elif mapped and (max(colour) < 0.02 or min(colour) > 0.55):
        colour = CLAY.colour
    material = Material(colour, colour_map, emission=emission)
    if opacity_map or (colour_map and colour_map.is_cut_out):
        return replace(material, alpha="cutout", opacity_map=opacity_map)
    # Exporters disagree on which way opacity runs, and nobody means a surface to be invisible.
    return replace(material, alpha="blend", opacity=opacity) if 0.01 < opacity < 0.99 else material


def tiled(material: Material, scale: Sequence[float], offset: Sequence[float]) -> Material:
    """For formats whose v starts at the bottom of the image."""
    return replace(material, uv_scale=(scale[0], scale[1]), uv_offset=(offset[0], 1 - scale[1] - offset[1]))


def vertex_paint(mesh: Mesh) -> Mesh:
    """Makes sRGB vertex colours linear, or drops them where they are likelier to be data for a shader."""
    if mesh.colours is None:
        return mesh
    if mesh.material.colour_map or mesh.colours.max(initial=0) < 0.02 or mesh.colours.min(initial=1) > 0.98:
        return replace(mesh, colours=None)
    grey = max(mesh.material.colour) - min(mesh.material.colour) < 0.08
    return replace(
        mesh,
        colours=linear(mesh.colours),
        material=replace(mesh.material, colour=WHITE) if grey else mesh.material,
    )
