"""PLY, binary and text."""

import re
import struct
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, model_facts
from assetkeep_daemon.formats.models.geometry import Z_UP, flipped, numbers
from assetkeep_daemon.formats.models.mentions import (
    Mention,
    edited,
    edits_for,
    path_bytes,
    path_reference,
    references_in,
)
from assetkeep_daemon.formats.models.polygons import Polygons
from assetkeep_daemon.formats.models.textures import classic_material, texture_of, vertex_paint
from assetkeep_daemon.formats.models.voxels import cloud_meshes
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import CLAY, Array, Scene, linear
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_END_OF_HEADER = re.compile(rb"end_header[ \t]*+(?:\r\n|\r|\n)")
_TEXTURE = re.compile(rb"\ncomment[ \t]++TextureFile[ \t]++([^\r\n]*[^\s])", re.IGNORECASE)
_Z_UP_PROGRAMS = re.compile(rb"Blender|MagicaVoxel")
_TYPE_NAMES = {
    "b": "char int8",
    "B": "uchar uint8",
    "h": "short int16",
    "H": "ushort uint16",
    "i": "int int32",
    "I": "uint uint32",
    "f": "float float32",
    "d": "double float64",
}
_TYPES = {name: code for code, names in _TYPE_NAMES.items() for name in names.split()}

Columns = dict[str, Array]
"""By property. A list is flattened, and its lengths are under its name followed by a #."""


class _Property(NamedTuple):
    name: str
    kind: str
    length_kind: str
    """Empty unless it is a list."""


def inspect(source: Source) -> Inspection:
    data = source.read()

    def measure() -> Facts:
        polygons = _polygons(data)
        return model_facts(np.maximum(polygons.sizes - 2, 0).sum(), [polygons.positions])

    return inspection_of(references(data), measure)


def preview(source: Source) -> "Image | None":
    return draw_scene(load(source))


def load(source: Source) -> Scene:
    data = source.read()
    polygons = _polygons(data)
    if len(polygons.sizes) == 0:
        return Scene(
            cloud_meshes(polygons.positions, None if polygons.colours is None else linear(polygons.colours))
        )
    images = references(data)
    texture = texture_of(source.follow(images[0])) if images and polygons.uvs is not None else None
    return Scene(
        list(map(vertex_paint, polygons.meshes([classic_material(CLAY.colour, texture, mapped=False)])))
    )


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(data))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    return edited(data, edits_for(_mentions(data), changes, path_bytes))


def _header(data: bytes) -> bytes:
    end = _END_OF_HEADER.search(data)
    if not end or b"ply" not in data[:8].lower():
        raise Unreadable("It is not a PLY file.")
    return data[: end.end()]


def _mentions(data: bytes) -> Iterator[Mention]:
    return (Mention(path_reference(match[1]), *match.span(1)) for match in _TEXTURE.finditer(_header(data)))


def _polygons(data: bytes) -> Polygons:
    """Without faces, its colours are those of its points."""
    elements = _elements(data)
    vertices, faces = elements["vertex"], elements.get("face", {})
    listed = "vertex_index" if "vertex_index" in faces else "vertex_indices"
    corners, sizes = (faces.get(name, np.empty(0)).astype(np.int64) for name in (listed, f"{listed}#"))

    def rows(columns: Columns, *choices: str) -> Array | None:
        names = next((names for names in map(str.split, choices) if columns.keys() >= set(names)), None)
        return np.stack([columns[name] for name in names], axis=1, dtype=np.float32) if names else None

    def by_corner(*choices: str) -> Array | None:
        values = rows(vertices, *choices)
        return values if values is None or len(sizes) == 0 else values.take(corners, axis=0)

    positions, normals = np.stack([vertices[axis] for axis in "xyz"], axis=1), by_corner("nx ny nz")
    if _Z_UP_PROGRAMS.search(_header(data)):
        positions, normals = positions @ Z_UP[:3, :3].T, None if normals is None else normals @ Z_UP[:3, :3].T
    colours = by_corner("red green blue", "diffuse_red diffuse_green diffuse_blue")
    if colours is None and (by_face := rows(faces, "red green blue")) is not None:
        colours = by_face.repeat(sizes, axis=0)
    if colours is not None and colours.max(initial=0) > 1:
        colours /= 255
    uvs = by_corner("s t", "u v", "texture_u texture_v")
    if "texcoord" in faces and len(faces["texcoord"]) == 2 * len(corners):
        uvs = faces["texcoord"].reshape(-1, 2)
    return Polygons(positions, corners, sizes, None, normals, None if uvs is None else flipped(uvs), colours)


def _elements(data: bytes) -> dict[str, Columns]:
    header = _header(data)
    order, body = ">" if b"binary_big_endian" in header else "<", data[len(header) :]
    types = _TYPES
    if re.search(rb"format\s+ascii", header):
        # As doubles, text reads like a binary file in which every property has that type.
        body, types = numbers(body).astype("<f8").tobytes(), dict.fromkeys(_TYPES, "d")
    layout: list[tuple[str, int, list[_Property]]] = []
    for words in map(str.split, header.decode(errors="replace").splitlines()):
        if words[:1] == ["element"]:
            layout.append((words[1], int(words[2]), []))
        elif words[:1] == ["property"]:
            length_kind = order + types[words[2]] if words[1] == "list" else ""
            layout[-1][2].append(_Property(words[-1], order + types[words[-2]], length_kind))
    elements: dict[str, Columns] = {}
    at = 0
    for name, count, properties in layout:
        if not 0 <= count <= len(body):
            raise Unreadable("It is cut short.")
        if count and properties and not {"vertex", "face"} <= elements.keys():
            elements[name], at = _even_rows(body, at, count, properties) or _uneven_rows(
                body, at, count, properties
            )
    return elements


def _even_rows(body: bytes, at: int, count: int, properties: list[_Property]) -> tuple[Columns, int] | None:
    """All at once, if every row's lists are as long as the first row's."""
    first, end = _uneven_rows(body, at, 1, properties)
    fields: list[tuple[str, str, int]] = []
    for name, kind, length_kind in properties:
        fields += [(f"{name}#", length_kind, 1)] if length_kind else []
        fields.append((name, kind, len(first[name])))
    if at + (end - at) * count > len(body):
        return None
    table = np.frombuffer(
        body, np.dtype([(name, kind, (length,)) for name, kind, length in fields]), count, at
    )
    if any((table[name] != first[name][0]).any() for name in first if name.endswith("#")):
        return None
    return {name: table[name].ravel() for name in first}, at + table.nbytes


def _uneven_rows(body: bytes, at: int, count: int, properties: list[_Property]) -> tuple[Columns, int]:
    pieces: dict[str, list[bytes]] = {name: [] for name, _, _ in properties}
    lengths: dict[str, list[int]] = {name: [] for name, _, length_kind in properties if length_kind}
    for _ in range(count):
        for name, kind, length_kind in properties:
            length = 1
            if length_kind:
                length = int(struct.unpack_from(length_kind, body, at)[0])
                lengths[name].append(length)
                at += struct.calcsize(length_kind)
            start, at = at, at + length * struct.calcsize(kind)
            if not start <= at <= len(body):
                raise Unreadable("It is cut short.")
            pieces[name].append(body[start:at])
    columns = {name: np.frombuffer(b"".join(pieces[name]), kind) for name, kind, _ in properties}
    return columns | {f"{name}#": np.array(values) for name, values in lengths.items()}, at
