"""Faces of any number of corners, cut into triangles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assetkeep_daemon.render.scene import CLAY, Array, Material, Mesh, check_triangles

# Cutting a hollow outline takes time that grows with the square of its corners. Past this, it is a fan.
_EAR_BUDGET = 3_000_000


@dataclass(slots=True)
class Polygons:
    positions: Array
    corners: Array
    """The number of the position at each corner, face after face."""
    sizes: Array
    """How many corners each face has."""
    slots: Array | None = None
    """The number of each face's material."""
    normals: Array | None = None
    """Like `uvs` and `colours`, one row for each corner."""
    uvs: Array | None = None
    colours: Array | None = None

    def outline(self) -> list[Mesh]:
        """Enough to count and to measure."""
        return [Mesh(self.positions.take(self.corners, axis=0), _fans(self.sizes, len(self.corners))[0])]

    def meshes(self, materials: Sequence[Material]) -> list[Mesh]:
        points = self.positions.astype(np.float32).take(self.corners, axis=0)
        triangles, faces = triangulate(points, self.sizes)
        attributes = (self.normals, self.uvs, self.colours)
        if self.slots is None or len(materials) < 2:
            return [Mesh(points, triangles, materials[0] if materials else CLAY, *attributes)]
        slots = self.slots.take(faces).clip(0, len(materials) - 1)
        order = slots.argsort(kind="stable")
        used, firsts = np.unique(slots[order], return_index=True)
        meshes = []
        for slot, members in zip(used, np.split(order, firsts[1:]), strict=False):
            chosen = triangles[members].ravel()
            normals, uvs, colours = (
                None if rows is None else rows.take(chosen, axis=0) for rows in attributes
            )
            in_order = np.arange(len(chosen)).reshape(-1, 3)
            meshes.append(Mesh(points.take(chosen, axis=0), in_order, materials[slot], normals, uvs, colours))
        return meshes


def triangulate(points: Array, sizes: Array) -> tuple[Array, Array]:
    """From the point at each corner: rows of three corner numbers, and the face that each row came from."""
    triangles, faces = _fans(sizes, len(points))
    if len(faces) == 0 or sizes.max() <= 3:
        return triangles, faces
    first, second, third = (points.take(triangles[:, corner], axis=0) for corner in range(3))
    areas = np.cross(second - first, third - first)
    facing = np.stack([np.bincount(faces, areas[:, axis], len(sizes)) for axis in range(3)], axis=1)
    # A fan covers its face exactly unless one of its blades is turned over.
    turned = np.einsum("ij,ij->i", areas, facing[faces]) < -1e-6 * np.square(facing).sum(axis=1)[faces]
    hollow = np.unique(faces[turned])
    budget = _EAR_BUDGET
    for face, row in zip(hollow.tolist(), faces.searchsorted(hollow).tolist(), strict=True):
        start, size = int(triangles[row, 0]), int(sizes[face])
        if size * size + 100 <= budget:
            budget -= size * size + 100
            ears = _ears(_flattened(points[start : start + size], facing[face]))
            triangles[row : row + size - 2] = start + np.array(ears)
    return triangles, faces


def _fans(sizes: Array, corner_count: int) -> tuple[Array, Array]:
    if sizes.sum() != corner_count or sizes.min(initial=0) < 0:
        raise ValueError("the faces do not match their corners")
    blades = np.maximum(sizes - 2, 0)
    check_triangles(int(blades.sum()))
    faces = np.repeat(np.arange(len(sizes)), blades)
    hub = (sizes.cumsum() - sizes)[faces]
    rim = hub + 1 + np.arange(len(faces)) - (blades.cumsum() - blades)[faces]
    return np.stack([hub, rim, rim + 1], axis=1), faces


def _flattened(points: Array, facing: Array) -> list[complex]:
    """The outline as seen from its front, so that it runs anticlockwise."""
    axis = int(np.abs(facing).argmax())
    flat: list[complex] = (
        points[:, (axis + 1) % 3] + 1j * np.sign(facing[axis]) * points[:, (axis + 2) % 3]
    ).tolist()
    return flat


def _ears(outline: list[complex]) -> list[tuple[int, int, int]]:
    left, ears = list(range(len(outline))), []
    at, misses, tries = 0, 0, 12 * len(outline)
    while len(left) > 2:
        at %= len(left)
        ear = left[at - 2], left[at - 1], left[at]
        tries -= 1
        if misses > len(left) or tries < 0 or _is_ear(ear, outline, left):
            ears.append(ear)
            del left[at - 1]
            misses = 0
        else:
            at, misses = at + 1, misses + 1
    return ears


def _is_ear(ear: tuple[int, int, int], outline: list[complex], left: list[int]) -> bool:
    a, b, c = (outline[corner] for corner in ear)
    ab, bc, ca = (b - a).conjugate(), (c - b).conjugate(), (a - c).conjugate()
    if (ab * (c - a)).imag < 0:
        return False
    for corner in left:
        point = outline[corner]
        inside = (
            (ca * (point - c)).imag >= 0 and (ab * (point - a)).imag >= 0 and (bc * (point - b)).imag >= 0
        )
        if inside and point not in (a, b, c):
            return False
    return True
