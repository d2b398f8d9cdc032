"""Cubes on a grid as a mesh of their visible faces."""

import numpy as np

from assetkeep_daemon.render.scene import CLAY, Array, Material, Mesh, check_triangles

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_HALVES = np.array([(0, 1, 2), (0, 2, 3)])


def voxel_mesh(cells: Array, colours: Array | None) -> Mesh:
    """`cells` are rows of x, y and z from 0 to 255, and each has a row of `colours`."""
    cells = cells.astype(np.int32)
    filled = np.zeros(cells.max(axis=0, initial=0) + 3, bool)
    places = np.ravel_multi_index(tuple(cells.T + 1), filled.shape)
    filled.flat[places] = True
    corners, owners = [], []
    for axis, stride in enumerate(filled.strides):
        for side in (0, 1):
            bare = np.flatnonzero(~filled.take(places + (stride if side else -stride)))
            owners.append(bare)
            check_triangles(2 * sum(map(len, owners)))
            face = np.roll(np.column_stack([[side] * 4, _SQUARE if side else _SQUARE[::-1]]), axis, axis=1)
            corners.append((cells[bare, None].astype(np.float32) + face.astype(np.float32)).reshape(-1, 3))
    owner = np.concatenate(owners)
    return Mesh(
        np.concatenate(corners),
        (_HALVES + 4 * np.arange(len(owner))[:, None, None]).reshape(-1, 3),
        Material(CLAY.colour if colours is None else (1, 1, 1), two_sided=False),
        colours=None if colours is None else colours.take(owner.repeat(4), axis=0),
    )


def cloud_meshes(points: Array, colours: Array | None) -> list[Mesh]:
    """Points without faces, as cubes that are smaller the more there are."""
    sound = np.flatnonzero(np.isfinite(points).all(axis=1))
    if len(sound) == 0:
        return []
    points = points[sound].astype(float)
    low = points.min(axis=0)
    step = ((points.max(axis=0) - low).max() or 1) / np.clip(len(points) ** 0.5 / 2, 32, 160)
    cells = ((points - low) / step).astype(np.int32)
    _, kept = np.unique(cells @ (1 << 16, 1 << 8, 1), return_index=True)
    mesh = voxel_mesh(cells[kept], None if colours is None else colours[sound[kept]])
    place = np.diag([step, step, step, 1])
    place[:3, 3] = low
    return [mesh.transformed(place)]
