"""Decoded textures, kept because a pack's models share a few and decoding costs more than drawing."""

from collections import OrderedDict
from dataclasses import replace

import xxhash

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.render.scene import BLACK, CLAY, WHITE, Colour, Material, Mesh, linear
from assetkeep_daemon.render.texture import Texture
from assetkeep_shared.errors import Unreadable

TEXTURE_SIDE = 1024
CACHE_BYTES = 48_000_000
_CACHE_ENTRIES = 256

# Keyed by content, so a changed file is never stale and each model's own copy of one atlas is a hit.
_cache: OrderedDict[int, Texture | None] = OrderedDict()


def texture_of(source: Source | None) -> Texture | None:
    """None for an image that is absent or unreadable: the model is drawn without it."""
    try:
        return None if source is None else texture_from(source.read())
    except (OSError, Unreadable):
        return None


def texture_from(data: bytes) -> Texture | None:
    key = xxhash.xxh3_128_intdigest(data)
    texture = _cache[key] = _cache.pop(key) if key in _cache else _decoded(data)
    while (
        len(_cache) > _CACHE_ENTRIES or sum(kept.byte_count for kept in _cache.values() if kept) > CACHE_BYTES
    ):
        _cache.popitem(last=False)
    return texture


def _decoded(data: bytes) -> Texture | None:
    from assetkeep_daemon.formats.images.decoding import decode

    try:
        return Texture(decode(data, TEXTURE_SIDE))
    except Exception:  # Each image library has failures of its own.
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
