"""An FBX document's meshes and materials."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.models.fbx_document import Document, file_of, geometry_matrix, name_of
from assetkeep_daemon.formats.models.fbx_tree import Record
from assetkeep_daemon.formats.models.geometry import flipped, skeleton
from assetkeep_daemon.formats.models.polygons import Polygons
from assetkeep_daemon.formats.models.textures import (
    classic_material,
    texture_from,
    texture_of,
    tiled,
    vertex_paint,
)
from assetkeep_daemon.render.scene import BLACK, CLAY, Array, Material, Scene, colour_of
from assetkeep_daemon.render.texture import Texture

# The last part of the property's name in the standard, Arnold, Stingray and 3ds Max materials.
_COLOUR_INPUTS = (
    b"diffusecolor",
    b"basecolor",
    b"tex_color_map",
    b"base_color_map",
    b"texmap_diffuse",
    b"diffuse",
)
_OPACITY_INPUTS = (b"transparentcolor", b"transparencyfactor")


def outline_of(document: Document) -> Scene:
    scene = Scene()
    outline = cache(lambda geometry: _polygons(geometry).outline())
    for _, geometry, world in _shapes(document):
        scene.add(outline(geometry), world)
    return scene


def scene_of(document: Document, source: Source) -> Scene:
    scene = Scene()
    detailed, material = cache(_detailed), cache(partial(_material, document, source))
    for model, geometry, world in _shapes(document):
        polygons = detailed(geometry)
        surfaces: list[Record | None] = [*document.attached(model, b"Material")] or [None]
        textures = _model_textures(document.attached(model, b"Texture"), geometry, polygons)
        materials = [material(surface, textures.get(slot)) for slot, surface in enumerate(surfaces)]
        scene.add(map(vertex_paint, polygons.meshes(materials)), world, name_of(model))
    if not scene.meshes:
        joints = {model: world for model, world in document.models() if b"Limb" in model.values[-1]}
        pairs = [(joint, child) for joint in joints for child in document.attached(joint, b"Model")]
        scene.add(skeleton([(joints[joint], joints[child]) for joint, child in pairs if child in joints]))
    return scene


def _shapes(document: Document) -> Iterator[tuple[Record, Record, Array]]:
    for model, world in document.models():
        # Before version 7, a model holds its own geometry.
        for geometry in document.attached(model, b"Geometry") or [model]:
            if geometry.find(b"Vertices") and geometry.find(b"PolygonVertexIndex"):
                yield model, geometry, world @ geometry_matrix(model)


def _array(record: Record, name: bytes) -> Array:
    child = record.find(name)
    return child.array() if child else np.empty(0)


def _polygons(geometry: Record) -> Polygons:
    corners = _array(geometry, b"PolygonVertexIndex").astype(np.int64)
    sizes = np.diff(np.flatnonzero(corners < 0), prepend=-1)
    corners = np.where(corners < 0, ~corners, corners)[: sizes.sum()]
    return Polygons(_array(geometry, b"Vertices").reshape(-1, 3), corners, sizes)


def _detailed(geometry: Record) -> Polygons:
    polygons = _polygons(geometry)
    layer = partial(_by_corner, geometry, polygons)
    uvs = layer(b"LayerElementUV", b"UV", b"UVIndex", 2)
    colours = layer(b"LayerElementColor", b"Colors", b"ColorIndex", 4)
    polygons.normals = layer(b"LayerElementNormal", b"Normals", b"NormalsIndex", 3)
    polygons.uvs = None if uvs is None else flipped(uvs)
    polygons.colours = None if colours is None else colours[:, :3]
    polygons.slots = _by_face(geometry, polygons, b"LayerElementMaterial", b"Materials")
    return polygons


def _by_face(geometry: Record, polygons: Polygons, layer_name: bytes, name: bytes) -> Array:
    layer = geometry.find(layer_name)
    values = _array(layer, name) if layer else np.empty(0)
    return (
        (values if len(values) else np.zeros(1)).astype(int).take(np.arange(len(polygons.sizes)), mode="clip")
    )


def _by_corner(
    geometry: Record, polygons: Polygons, layer_name: bytes, name: bytes, index_name: bytes, width: int
) -> Array | None:
    layer = geometry.find(layer_name)
    if not layer or not len(values := _array(layer, name)) or len(values) % width:
        return None
    mapping = layer.text(b"MappingInformationType")
    if mapping == b"ByPolygonVertex":
        rows = np.arange(len(polygons.corners))
    elif mapping == b"ByPolygon":
        rows = np.arange(len(polygons.sizes)).repeat(polygons.sizes)
    else:
        rows = polygons.corners * (mapping != b"AllSame")
    if layer.text(b"ReferenceInformationType") != b"Direct" and len(index := _array(layer, index_name)):
        rows = index.astype(np.intp).take(rows, mode="clip")
    return values.astype(np.float32).reshape(-1, width).take(rows, axis=0, mode="clip")


def _model_textures(textures: list[Record], geometry: Record, polygons: Polygons) -> dict[int, Record]:
    """By material slot. Before version 7, faces chose among their model's textures."""
    if not textures or polygons.slots is None:
        return {}
    chosen = _by_face(geometry, polygons, b"LayerElementTexture", b"TextureId")
    slots, faces = np.unique(polygons.slots, return_index=True)
    pairs = zip(slots.tolist(), chosen[faces].tolist(), strict=True)
    return {slot: textures[number] for slot, number in pairs if 0 <= number < len(textures)}


def _material(
    document: Document, source: Source, surface: Record | None, fallback: Record | None
) -> Material:
    if not surface and not fallback:
        return CLAY
    given = surface.properties if surface else {}
    inputs = (
        {into.rpartition(b"|")[2].lower(): item for item, into in reversed(document.inputs(surface))}
        if surface
        else {}
    )
    painted = next((inputs[name] for name in _COLOUR_INPUTS if name in inputs), fallback)
    if painted and painted.name == b"LayeredTexture":
        painted = next(iter(document.attached(painted, b"Texture")), None)
    mask = next((inputs[name] for name in _OPACITY_INPUTS if name in inputs), None)
    colour_map, mask_map = _texture(document, source, painted), _texture(document, source, mask)
    colour = given.get(b"Maya|baseColor") or given.get(b"DiffuseColor") or given.get(b"Diffuse") or [0.8] * 3
    glow = np.multiply(given.get(b"EmissiveColor", BLACK), given.get(b"EmissiveFactor", [1])[0])
    material = classic_material(
        colour_of(colour, srgb=not document.from_blender),
        colour_map,
        mapped=painted is not None,
        opacity=given.get(b"Opacity", [1])[0],
        opacity_map=mask_map if mask_map and mask_map.has_alpha else None,
        emission=BLACK if b"emissivecolor" in inputs else colour_of(glow, srgb=not document.from_blender),
    )
    material = replace(material, name=name_of(surface) if surface else "")
    placement = painted.properties if painted else {}
    return tiled(material, placement.get(b"Scaling", (1, 1)), placement.get(b"Translation", (0, 0)))


def _texture(document: Document, source: Source, texture: Record | None) -> Texture | None:
    for item in [texture, *document.attached(texture, b"Video")] if texture else []:
        if content := document.embedded.get(file_of(item)):
            with suppress(ValueError):
                return texture_from(content.content())
        if found := source.follow(file_of(item)):
            return texture_of(found)
    return None
