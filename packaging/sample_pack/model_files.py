"""Writing triangles as glTF and as OBJ."""

import json
from pathlib import Path

import numpy as np

from assetkeep_daemon.render.scene import Array

_FLOAT, _SHORT, _VERTICES, _INDICES = 5126, 5123, 34962, 34963


def _indexed(triangles: Array) -> tuple[Array, Array, Array, Array]:
    """Positions, flat normals, texture coordinates, and the vertex numbers of each triangle."""
    normals = np.cross(*(triangles[:, corner, :3] - triangles[:, 0, :3] for corner in (1, 2)))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    corners = np.column_stack([triangles.reshape(-1, 5), normals.repeat(3, axis=0)]).round(4) + 0.0
    vertices, indices = np.unique(corners, axis=0, return_inverse=True)
    return vertices[:, :3], vertices[:, 5:], vertices[:, 3:5], indices.reshape(-1, 3)


def write_gltf(path: Path, triangles: Array, texture: str) -> None:
    *attributes, indices = _indexed(triangles)
    positions, normals, uvs = (rows.astype("<f4") for rows in attributes)
    buffer, views, accessors = b"", [], []
    for rows, kind in (
        (positions, "VEC3"),
        (normals, "VEC3"),
        (uvs, "VEC2"),
        (indices.astype("<u2").ravel(), "SCALAR"),
    ):
        component, target = (_SHORT, _INDICES) if kind == "SCALAR" else (_FLOAT, _VERTICES)
        accessors.append(
            {"bufferView": len(views), "componentType": component, "count": len(rows), "type": kind}
        )
        views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": rows.nbytes, "target": target})
        buffer += rows.tobytes()
    accessors[0] |= {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    surface = {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.8}
    document = {
        "asset": {"version": "2.0", "generator": "Assetkeep sample pack"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": path.stem, "mesh": 0}],
        "meshes": [{"name": path.stem, "primitives": [primitive]}],
        "materials": [{"name": "props", "pbrMetallicRoughness": surface}],
        "textures": [{"source": 0}],
        "images": [{"uri": texture}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"uri": f"{path.stem}.bin", "byteLength": len(buffer)}],
    }
    path.write_bytes(json.dumps(document, indent=1).encode() + b"\n")
    path.with_suffix(".bin").write_bytes(buffer)


def write_obj(path: Path, triangles: Array, texture: str) -> None:
    positions, normals, uvs, indices = _indexed(triangles)
    lines, numbers = [f"mtllib {path.stem}.mtl", f"o {path.stem}"], []
    for key, rows in (("v", positions), ("vt", uvs * (1, -1) + (0, 1)), ("vn", normals)):
        distinct, places = np.unique(rows, axis=0, return_inverse=True)
        lines += [" ".join([key, *(f"{value:g}" for value in row)]) for row in distinct]
        numbers.append(places.ravel() + 1)
    lines.append("usemtl props")
    lines += [
        "f " + " ".join("/".join(map(str, corner)) for corner in face)
        for face in np.stack(numbers, axis=1)[indices]
    ]
    path.write_bytes("\n".join([*lines, ""]).encode())
    path.with_suffix(".mtl").write_bytes(f"newmtl props\nKd 1 1 1\nmap_Kd {texture}\n".encode())
