"""STL, binary and text."""

import re
from typing import TYPE_CHECKING

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.formats.models.facts import inspection_of, scene_facts
from assetkeep_daemon.formats.models.geometry import Z_UP, numbers
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Array, Mesh, Scene
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_HEADING = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_VERTEX = re.compile(rb"vertex\s++([-+.\d]\S*+\s++\S++\s++\S++)")


def inspect(source: Source) -> Inspection:
    return inspection_of([], lambda: scene_facts(load(source)))


def preview(source: Source) -> "Image | None":
    return draw_scene(load(source))


def load(source: Source) -> Scene:
    points = _corners(source.read()).reshape(-1, 3)
    scene = Scene()
    scene.add([Mesh(points, np.arange(len(points)).reshape(-1, 3))], Z_UP)
    return scene


def _corners(data: bytes) -> Array:
    """Binary files may start with "solid" too, so the count decides: in text it reads as far too many."""
    count = int.from_bytes(data[_HEADING - 4 : _HEADING], "little")
    if count and _HEADING + count * _FACET.itemsize <= len(data):
        return np.frombuffer(data, _FACET, count, _HEADING)["corners"]
    if vertices := _VERTEX.findall(data.lower()):
        return numbers(b" ".join(vertices).replace(b",", b"."))
    raise Unreadable("It is cut short, or holds no triangles.")
