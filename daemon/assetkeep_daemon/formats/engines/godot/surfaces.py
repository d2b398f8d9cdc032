"""The vertex buffers of an ArrayMesh, which Godot saves as the graphics card takes them."""

from typing import Any

import numpy as np

from assetkeep_daemon.render.scene import Array, Mesh, check_triangles

_NORMAL, _TANGENT, _COLOUR, _UV = 2, 4, 8, 16
_SMALL_VERTEX, _SMALL_NORMAL, _SMALL_TANGENT, _SMALL_COLOUR, _SMALL_UV = (1 << bit for bit in range(9, 14))
_OCTAHEDRAL, _FLAT_IN_3 = 1 << 21, 1 << 18
_FLAT_IN_4, _COMPRESSED, _POSITIONS_APART = 1 << 25, 1 << 29, 1 << 35

Surface = dict[str, Any]


def _column(data: bytes, count: int, offset: int, kind: str, width: int) -> Array:
    """One attribute out of interleaved rows. Whole numbers stand for fractions."""
    item = np.dtype(kind)
    values = np.ndarray((count, width), item, data, offset, (len(data) // count, item.itemsize))
    return values.astype(np.float32) / (1 if item.kind == "f" else np.iinfo(item).max)


def _from_octahedron(points: Array) -> Array:
    z = 1 - np.abs(points).sum(axis=1, keepdims=True)
    vectors = np.hstack([points - np.copysign(np.maximum(-z, 0), points), z])
    unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit


def _in_godot_3(surface: Surface) -> tuple[Array, Array | None, Array | None, Array | None]:
    data, count, flags = surface["array_data"], surface["vertex_count"], surface["format"]
    positions = _column(data, count, 0, "<f2" if flags & _SMALL_VERTEX else "<f4", 3)
    offset, normals, colours, uvs = 8 if flags & _SMALL_VERTEX else 12, None, None, None
    if flags & _NORMAL and flags & _OCTAHEDRAL:
        small = all(flags & flag for flag in (_SMALL_NORMAL, _TANGENT, _SMALL_TANGENT))
        normals = _from_octahedron(_column(data, count, offset, "i1" if small else "<i2", 2))
        offset += 8 if flags & _TANGENT and not small else 4
    elif flags & _NORMAL:
        normals = _column(data, count, offset, "i1" if flags & _SMALL_NORMAL else "<f4", 3)
        offset += 4 if flags & _SMALL_NORMAL else 12
        offset += (4 if flags & _SMALL_TANGENT else 16) if flags & _TANGENT else 0
    if flags & _COLOUR:
        colours = _column(data, count, offset, "u1" if flags & _SMALL_COLOUR else "<f4", 3)
        offset += 4 if flags & _SMALL_COLOUR else 16
    if flags & _UV:
        uvs = _column(data, count, offset, "<f2" if flags & _SMALL_UV else "<f4", 2)
    return positions, normals, uvs, colours


def _compressed_normals(axes: Array, angles: Array) -> Array:
    """The last row of the rotation that an axis and an angle give."""
    (x, y, z), turn = axes.T, np.abs(angles * 2 - 1) * np.pi
    sine, rest = np.sin(turn), 1 - np.cos(turn)
    return np.stack([x * z * rest - y * sine, y * z * rest + x * sine, z * z * rest + 1 - rest], axis=1)


def _in_godot_4(surface: Surface) -> tuple[Array, Array | None, Array | None, Array | None]:
    data, count, flags = surface["vertex_data"], surface["vertex_count"], surface["format"]
    compressed = flags & _COMPRESSED
    split = count * (8 if compressed else 12) if flags & _POSITIONS_APART else len(data)
    packed = _column(data[:split], count, 0, *(("<u2", 4) if compressed else ("<f4", 3)))
    positions = packed[:, :3] * surface["aabb"][3:] + surface["aabb"][:3] if compressed else packed
    normals = colours = uvs = None
    if flags & _NORMAL:
        rows, offset = (data[split:], 0) if flags & _POSITIONS_APART else (data, 12)
        normals = _from_octahedron(_column(rows, count, offset, "<u2", 2) * 2 - 1)
        normals = _compressed_normals(normals, packed[:, 3]) if compressed else normals
    if flags & _COLOUR:
        colours = _column(surface["attribute_data"], count, 0, "u1", 3)
    if flags & _UV:
        uvs = _column(
            surface["attribute_data"], count, 4 * (colours is not None), "<u2" if compressed else "<f4", 2
        )
        if compressed and any(scale := surface.get("uv_scale", (0, 0))[:2]):
            uvs = (uvs - 0.5) * scale
    return positions, normals, uvs, colours


def _as_arrays(arrays: list[Any]) -> tuple[Array, Array | None, Array | None, Array | None]:
    """As Blender's exporter writes them."""

    def rows(index: int, width: int) -> Any:
        return np.array(arrays[index], np.float32).reshape(-1, width) if arrays[index] else None

    return rows(0, 3), rows(1, 3), rows(4, 2), None


def mesh_of(surface: Surface) -> Mesh | None:
    """None for lines, points and 2D meshes."""
    is_new = "vertex_data" in surface
    if surface["primitive"] != (3 if is_new else 4) or surface.get("format", 0) & (
        _FLAT_IN_4 if is_new else _FLAT_IN_3
    ):
        return None
    if "arrays" in surface:
        positions, normals, uvs, colours = _as_arrays(surface["arrays"])
        corners = np.array(surface["arrays"][8] or range(len(positions)))
    else:
        check_triangles(surface["vertex_count"] // 3)
        positions, normals, uvs, colours = (_in_godot_4 if is_new else _in_godot_3)(surface)
        indices = surface.get("index_data") or surface.get("array_index_data")
        width = len(indices) // surface["index_count"] if indices else 0
        corners = np.frombuffer(indices, f"<u{width}") if indices else np.arange(len(positions))
    # Godot's triangles run clockwise.
    triangles = corners.astype(np.int32).reshape(-1, 3)[:, ::-1]
    return Mesh(positions, triangles, normals=normals, uvs=uvs, colours=colours)
