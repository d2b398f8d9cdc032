"""A glTF file's JSON and the binary data behind it."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote_to_bytes

import numpy as np

from assetkeep_daemon.formats.base import MAX_READ_BYTES, Source
from assetkeep_daemon.formats.models.geometry import (
    IDENTITY,
    placed,
    quaternion_rotation,
    scaling,
    translation,
)
from assetkeep_daemon.formats.models.mentions import uri_reference
from assetkeep_daemon.render.scene import MAX_TRIANGLES, Array
from assetkeep_shared.errors import Unreadable

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def json_span(data: bytes) -> tuple[int, int]:
    if not data.startswith(b"glTF"):
        return 0, len(data)
    end: int = 20 + struct.unpack_from("<I", data, 12)[0]
    if end > len(data):
        raise Unreadable("It is cut short.")
    return 20, end


def parsed(text: bytes) -> Any:
    return json.loads(text.rstrip(b"\0").decode("utf-8-sig", "replace"), strict=False)


def listed(document: Json, kind: str) -> list[Json]:
    items = document.get(kind) or []
    # glTF 1 keeps them by name.
    return list(items.values()) if isinstance(items, dict) else items


def extension(item: Json, name: str) -> Json:
    found: Json = item.get("extensions", {}).get(name, {})
    return found


def local_matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = IDENTITY
    for key, make in (("translation", translation), ("rotation", quaternion_rotation), ("scale", scaling)):
        if key in node:
            matrix = matrix @ make(node[key])
    return matrix


def normalised(values: Array, accessor: Json) -> Array:
    if accessor.get("normalized") and accessor["componentType"] != 5126:
        return values / np.float32(np.iinfo(_COMPONENTS[accessor["componentType"]]).max)
    return values


class Document:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.data = data = source.read()
        start, end = json_span(data)
        self.json: Json = parsed(data[start:end])
        self._binary_chunk = memoryview(data)[end + 8 :]
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._unpacked_bytes = 0

    def all(self, kind: str) -> list[Json]:
        return listed(self.json, kind)

    def worlds(self) -> dict[int, Array]:
        """The place of each node of the scene that is shown first."""
        if isinstance(self.json.get("meshes"), dict):
            raise Unreadable("It is in glTF 1, whose geometry is not read.")
        nodes, scenes = self.all("nodes"), self.all("scenes")
        roots = scenes[self.json.get("scene", 0)].get("nodes") if scenes else None
        if not roots:
            children = {child for node in nodes for child in node.get("children", ())}
            roots = [index for index in range(len(nodes)) if index not in children]
        return dict(
            placed(roots, lambda at: nodes[at].get("children", ()), lambda at: local_matrix(nodes[at]))
        )

    def linked(self, uri: str) -> bytes | None:
        if uri.startswith("data:"):
            heading, _, content = uri.partition(",")
            return (
                base64.b64decode(content + "==") if heading.endswith("base64") else unquote_to_bytes(content)
            )
        target = self.source.follow(uri_reference(uri))
        return None if target is None else target.read()

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            view = self.json["bufferViews"][index]
            packed = extension(view, "EXT_meshopt_compression") or extension(view, "KHR_meshopt_compression")
            stored = packed or view
            start = stored.get("byteOffset", 0)
            data = self._buffer(stored["buffer"])[start : start + stored["byteLength"]]
            self._views[index] = self._unpacked(data, packed) if packed else data
        return self._views[index]

    def accessor(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        shape = accessor["count"], _WIDTHS[accessor["type"]]
        if shape[0] > 3 * MAX_TRIANGLES:
            raise Unreadable("It has too many vertices to draw.")
        kind = _COMPONENTS[accessor["componentType"]]
        values = self._rows(accessor, shape, kind) if "bufferView" in accessor else np.zeros(shape, kind)
        if sparse := accessor.get("sparse"):
            count, places = sparse["count"], sparse["indices"]
            rows = self._rows(places, (count, 1), _COMPONENTS[places["componentType"]])[:, 0]
            values = values.copy()
            values[rows] = self._rows(sparse["values"], (count, shape[1]), kind)
        return normalised(values, accessor)

    def _rows(self, place: Json, shape: tuple[int, int], kind: str) -> Array:
        size = np.dtype(kind).itemsize
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride") or size * shape[1]
        data, start = self.view(place["bufferView"]), place.get("byteOffset", 0)
        if min(start, stride) < 0 or start + stride * (shape[0] - 1) + size * shape[1] > len(data):
            raise Unreadable("Its geometry is cut short.")
        return np.ndarray(shape, kind, data, start, (stride, size))

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.json["buffers"][index].get("uri")
            data = self._binary_chunk if uri is None else self.linked(uri)
            if data is None:
                raise Unreadable(f"Its geometry is in {uri_reference(uri).target}, which is missing.")
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def _unpacked(self, data: memoryview, packed: Json) -> memoryview:
        import meshopt

        count, stride = packed["count"], packed["byteStride"]
        self._unpacked_bytes += count * stride
        if self._unpacked_bytes > MAX_READ_BYTES:
            raise Unreadable("Its geometry is too large to unpack.")
        rows = meshopt.decode_gltf_buffer(bytes(data), count, stride, packed["mode"], packed.get("filter"))
        return memoryview(rows.tobytes())
