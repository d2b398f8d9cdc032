"""The plain shapes that engines have built in, each centred on the origin."""

from collections.abc import Sequence

import numpy as np

from assetkeep_daemon.render.scene import Array, Mesh

_AROUND = 24


def plane(across: Sequence[float] | Array, up: Sequence[float] | Array, centre: Array | float = 0) -> Mesh:
    uvs = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
    points = (uvs - 0.5) @ np.array([across, np.negative(up)]) + centre
    return Mesh(points, np.array([(0, 1, 2), (0, 2, 3)]), uvs=uvs)


def box(size: Sequence[float]) -> list[Mesh]:
    x, y, z = np.diag(size)
    faces = ((x, y, z), (-x, y, -z), (-z, y, x), (z, y, -x), (x, -z, y), (x, z, -y))
    return [plane(across, up, out / 2) for across, up, out in faces]


def _turned(radii: Array, heights: Array, tilts: Array) -> Mesh:
    """An outline, from the top down, spun about Y. A tilt is the angle between a normal and the way up."""
    u, v = np.meshgrid(np.linspace(0, 1, _AROUND + 1), np.linspace(0, 1, len(radii)))

    def spun(out: Array, up: Array) -> Array:
        rings = (
            out[:, None] * np.sin(u * 2 * np.pi),
            up[:, None] + 0 * u,
            out[:, None] * np.cos(u * 2 * np.pi),
        )
        return np.stack(rings, axis=-1).reshape(-1, 3)

    row = _AROUND + 1
    corners = (np.arange(len(radii) - 1)[:, None] * row + np.arange(_AROUND)).reshape(-1, 1)
    triangles = (corners + np.array([0, row, row + 1, 0, row + 1, 1])).reshape(-1, 3)
    uvs = np.stack([u.ravel(), v.ravel()], axis=1)
    return Mesh(spun(radii, heights), triangles, normals=spun(np.sin(tilts), np.cos(tilts)), uvs=uvs)


def sphere(radius: float, height: float) -> Mesh:
    tilts = np.linspace(0, np.pi, 13)
    return _turned(radius * np.sin(tilts), height / 2 * np.cos(tilts), tilts)


def capsule(radius: float, height: float) -> Mesh:
    tilts = np.linspace(0, np.pi, 14)
    middle = np.sign(np.cos(tilts)) * max(height / 2 - radius, 0)
    return _turned(radius * np.sin(tilts), radius * np.cos(tilts) + middle, tilts)


def cylinder(top: float, bottom: float, height: float) -> Mesh:
    radii, heights = np.array([0, top, top, bottom, bottom, 0]), np.repeat([height / 2, -height / 2], 3)
    return _turned(radii, heights, np.repeat([0, np.pi / 2, np.pi], 2))
