"""MagicaVoxel."""

import io
import itertools
import struct
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.formats.models.facts import inspection_of, scene_facts
from assetkeep_daemon.formats.models.geometry import IDENTITY, Z_UP, placed, scaling, translation
from assetkeep_daemon.formats.models.voxels import voxel_mesh
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Array, Mesh, Scene, linear
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

# The file has no unit; this is the scale at which MagicaVoxel itself exports.
VOXEL_METRES = 0.1

Chunks = dict[bytes, list[bytes]]


class _Node(NamedTuple):
    matrix: Array = IDENTITY
    children: tuple[int, ...] = ()
    model: int | None = None


def inspect(source: Source) -> Inspection:
    return inspection_of([], lambda: scene_facts(load(source)))


def preview(source: Source) -> "Image | None":
    return draw_scene(load(source))


def load(source: Source) -> Scene:
    chunks = _chunks(source.read())
    palette = linear(_palette(chunks) / 255)

    @cache
    def mesh(model: int) -> Mesh:
        content = chunks[b"XYZI"][model]
        voxels = np.frombuffer(content, np.uint8, 4 * struct.unpack_from("<I", content)[0], 4).reshape(-1, 4)
        return voxel_mesh(voxels[:, :3], palette[voxels[:, 3] - 1])

    # Without nodes, several models are the frames of one animation.
    nodes = _nodes(chunks) or {0: _Node(model=0)}
    scene, base = Scene(), scaling([VOXEL_METRES] * 3) @ Z_UP
    for number, world in placed([0], lambda at: nodes[at].children, lambda at: nodes[at].matrix, base):
        if (model := nodes[number].model) is not None:
            size = struct.unpack_from("<3i", chunks[b"SIZE"][model])
            scene.add([mesh(model)], world @ translation(-(side // 2) for side in size))
    return scene


def _chunks(data: bytes) -> Chunks:
    if not data.startswith(b"VOX "):
        raise Unreadable("It is not a MagicaVoxel file.")
    chunks, at = defaultdict(list), 8
    while at + 12 <= len(data):
        name, length = struct.unpack_from("<4sI", data, at)
        chunks[name].append(data[at + 12 : at + 12 + length])
        at += 12 + length
    return chunks


def _palette(chunks: Chunks) -> Array:
    """Row 0 is colour 1."""
    if chunks[b"RGBA"]:
        return np.frombuffer(chunks[b"RGBA"][0], np.uint8, 1024).reshape(256, 4)[:, :3]
    cube = list(itertools.product(range(255, -1, -51), repeat=3))[:-1]
    levels = [level for level in range(238, 0, -17) if level % 51]
    ramps = [
        np.multiply(hue, level) for hue in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)) for level in levels
    ]
    return np.array([*cube, *ramps, (0, 0, 0)])


def _integer(stream: io.BytesIO) -> int:
    value: int = struct.unpack("<i", stream.read(4))[0]
    return value


def _attributes(stream: io.BytesIO) -> dict[bytes, bytes]:
    return {stream.read(_integer(stream)): stream.read(_integer(stream)) for _ in range(_integer(stream))}


def _nodes(chunks: Chunks) -> dict[int, _Node]:
    layers = [(_integer(stream), _attributes(stream)) for stream in map(io.BytesIO, chunks[b"LAYR"])]
    hidden_layers = {number for number, attributes in layers if attributes.get(b"_hidden") == b"1"}
    nodes = {}
    for kind in (b"nTRN", b"nGRP", b"nSHP"):
        for stream in map(io.BytesIO, chunks[kind]):
            number, attributes = _integer(stream), _attributes(stream)
            if kind == b"nGRP":
                nodes[number] = _Node(children=tuple(_integer(stream) for _ in range(_integer(stream))))
            elif kind == b"nSHP":
                nodes[number] = _Node(model=struct.unpack("<2i", stream.read(8))[1])
            else:
                child, _, layer, _ = struct.unpack("<4i", stream.read(16))
                hidden = attributes.get(b"_hidden") == b"1" or layer in hidden_layers
                nodes[number] = _Node() if hidden else _Node(_matrix(_attributes(stream)), (child,))
    return nodes


def _matrix(frame: dict[bytes, bytes]) -> Array:
    """A rotation is packed as the columns of the first two rows' entries, then the three signs."""
    packed = int(frame.get(b"_r", b"4"))
    first, second = packed & 3, packed >> 2 & 3
    matrix = translation(map(float, frame.get(b"_t", b"0 0 0").split()))
    matrix[:3, :3] = 0
    for row, column in enumerate((first, second, 3 - first - second)):
        matrix[row, column] = -1 if packed >> 4 + row & 1 else 1
    return matrix
