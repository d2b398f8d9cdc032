"""glTF and GLB: facts, references and rewriting."""

import itertools
import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, model_facts, scene_facts
from assetkeep_daemon.formats.models.geometry import moved
from assetkeep_daemon.formats.models.gltf_document import (
    Document,
    Json,
    json_span,
    listed,
    normalised,
    parsed,
)
from assetkeep_daemon.formats.models.gltf_scene import copies_of, joint_matrices, scene_of, shown_meshes
from assetkeep_daemon.formats.models.mentions import (
    Mention,
    edited,
    edits_for,
    references_in,
    uri_bytes,
    uri_reference,
)
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import MAX_TRIANGLES, Array, Scene
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_PROVENANCE = ("title", "author", "license", "copyright")
_URI = re.compile(rb'"uri"\s*+:\s*+"(?!data:)([^"\\]*+(?:\\.[^"\\]*+)*+)"')


def inspect(source: Source) -> Inspection:
    document = Document(source)
    return inspection_of(references(document.data), lambda: _facts(document))


def preview(source: Source) -> "Image | None":
    scene = load(source)
    picture = draw_scene(scene)
    # Only now can a .bin be reached, or Draco be decoded, to measure what stands at an angle.
    if picture and (size := scene_facts(scene).get("size_metres")):
        picture.info["facts"] = {"size_metres": size}
    return picture


def load(source: Source) -> Scene:
    return scene_of(Document(source))


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(data[slice(*json_span(data))]))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    start, end = json_span(data)
    text = data[start:end]
    edits = edits_for(_mentions(text), changes, uri_bytes)
    if not edits:
        return data
    text = edited(text, edits)
    if start == 0:
        return text
    text = text.rstrip(b" \0")
    text += b" " * (-len(text) % 4)
    lengths = struct.pack("<II", start + len(text) + len(data) - end, len(text))
    return b"".join([data[:8], lengths, data[16:20], text, data[end:]])


def _mentions(text: bytes) -> Iterator[Mention]:
    """Only buffers and images count, since a "uri" among the extras may mean anything."""
    document = parsed(text)
    files = {item.get("uri") for kind in ("buffers", "images", "shaders") for item in listed(document, kind)}
    for match in _URI.finditer(text):
        if (uri := parsed(b'"%s"' % match[1])) in files:
            yield Mention(uri_reference(uri), *match.span(1))


def _facts(document: Document) -> Facts:
    """The JSON is enough, since a .bin beside it cannot be reached yet. Data within the file refines it."""
    worlds = document.worlds()
    shapes = [_shape(document, mesh) for mesh in document.all("meshes")]
    triangles, points = 0, []
    for node, world in shown_meshes(document, worlds):
        count, corners = shapes[node["mesh"]]
        places = [world]
        with suppress(Unreadable):
            places = copies_of(document, node, world)
            if "skin" in node:
                places = [joint_matrices(document, node["skin"], worlds)[0]]
            if len(places) == 1 and triangles + count <= MAX_TRIANGLES and _is_oblique(places[0]):
                corners = _vertices(document, node["mesh"])
        triangles += count * len(places)
        points += [moved(corners, place) for place in places]
    animations = enumerate(document.all("animations"), 1)
    return _provenance(document) | model_facts(
        triangles,
        points,
        materials=len(document.all("materials")),
        rigged=bool(document.all("skins")),
        animations=[str(animation.get("name") or f"Animation {number}") for number, animation in animations],
    )


def _provenance(document: Document) -> Facts:
    """Sketchfab puts the title, the author and the licence among the extras."""
    asset = document.json.get("asset", {})
    given = asset | asset["extras"] if isinstance(asset.get("extras"), dict) else asset
    return {key: given[key] for key in _PROVENANCE if given.get(key) and isinstance(given[key], str)}


def _is_oblique(matrix: Array) -> bool:
    """Then a mesh's box reaches further than the mesh."""
    turn = np.abs(matrix[:3, :3])
    return bool((turn > 1e-4 * turn.max()).sum() > 3)


def _vertices(document: Document, mesh: int) -> Array:
    primitives = document.all("meshes")[mesh]["primitives"]
    indices = {primitive["attributes"].get("POSITION") for primitive in primitives} - {None}
    accessors = [document.all("accessors")[index] for index in indices]
    if not all("bufferView" in accessor for accessor in accessors):
        raise Unreadable("Its vertices are compressed.")
    return np.concatenate([np.empty((0, 3)), *map(document.accessor, indices)])


def _shape(document: Document, mesh: Json) -> tuple[int, Array]:
    """The count of a mesh's triangles, and the corners of the box around it."""
    accessors = document.all("accessors")
    triangles, bounds = 0, []
    for primitive in mesh["primitives"]:
        if (index := primitive["attributes"].get("POSITION")) is None:
            continue
        count, mode = accessors[primitive.get("indices", index)]["count"], primitive.get("mode", 4)
        triangles += count // 3 if mode == 4 else max(count - 2, 0) if mode > 4 else 0
        if "min" in (positions := accessors[index]) and "max" in positions:
            bounds += normalised(np.array([positions["min"], positions["max"]], float), positions).tolist()
    ranges = [(min(axis), max(axis)) for axis in zip(*bounds, strict=True)]
    return triangles, np.array(list(itertools.product(*ranges))).reshape(-1, 3)
