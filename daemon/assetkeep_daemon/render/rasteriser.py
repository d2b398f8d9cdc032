"""Drawing a scene: four samples a pixel find the edges, and a pixel that has none is shaded once."""

from functools import cache

import numpy as np
from PIL import Image

from assetkeep_daemon.render.camera import best_view, framed
from assetkeep_daemon.render.coverage import nearest
from assetkeep_daemon.render.lighting import openness, to_srgb
from assetkeep_daemon.render.scene import Array, Scene
from assetkeep_daemon.render.surfaces import Holes, Surfaces, is_see_through, shaded

SIDE = 256

_SAMPLES = 2 * SIDE
_PIXEL_CORNERS = 2 * np.indices((SIDE, SIDE), np.float32)[::-1].reshape(2, -1)
_SAMPLE_PLACES = np.array([[0.5, 1.5, 0.5, 1.5], [0.5, 0.5, 1.5, 1.5]], np.float32)
# Where a front and a back face lie in one plane, the front one wins.
_BACK_FACE_DEPTH = 0.2


def draw_scene(scene: Scene, view: Array | None = None) -> Image.Image | None:
    """RGBA on transparency, or None if there is nothing to see."""
    meshes = scene.shown()
    if not meshes:
        return None
    _keep_freed_memory()
    with np.errstate(all="ignore"):
        surfaces = Surfaces(meshes)
        if not _keep_sound(surfaces):
            return None
        view = best_view(surfaces.positions) if view is None else view
        corners = _visible_corners(surfaces, framed(surfaces.positions, view, _SAMPLES))
        if not corners.size:
            return None
        holes = Holes(surfaces, corners, _SAMPLES) if any(map(is_see_through, surfaces.materials)) else None
        triangles, depth = nearest(corners, _SAMPLES, holes)
        if holes and triangles.max() < 0:
            triangles, depth = nearest(corners, _SAMPLES, None)
        return _picture(surfaces, corners, view, triangles, depth)


@cache
def _keep_freed_memory() -> None:
    """Once a block this large has been freed, glibc stops handing each frame's arrays back to the system."""
    np.empty(16_000_000, np.uint8)


def _keep_sound(surfaces: Surfaces) -> bool:
    """Drops triangles with a corner that is nowhere, and keeps stray vertices from widening the frame."""
    positions = surfaces.positions
    sound = np.abs(positions).max(axis=0) < 1e18
    if not sound.all():
        surfaces.keep(np.flatnonzero(sound.take(surfaces.triangles).all(axis=0)))
    if not surfaces.triangles.size:
        return False
    unused = np.ones(len(sound), bool)
    unused[surfaces.triangles] = False
    positions -= positions[:, surfaces.triangles[0, 0], None].copy()
    positions[:, unused] = 0
    return True


def _visible_corners(surfaces: Surfaces, points: Array) -> Array:
    """Keeps the triangles that may cover a sample, and gives their corners."""
    x, y = (axis.take(surfaces.triangles) for axis in points[:2])
    area = (x[2] - x[0]) * (y[1] - y[0]) - (x[1] - x[0]) * (y[2] - y[0])
    visible = np.abs(area) > 1e-6
    for axis in (x, y):
        visible &= np.ceil(axis.min(axis=0) - 0.5) < np.ceil(axis.max(axis=0) - 0.5)
    # A model that mostly faces away, such as a lone wall, is better seen from behind than not at all.
    if area[area > 0].sum() > -0.6 * area[area < 0].sum():
        visible &= (area > 0) | np.array([material.two_sided for material in surfaces.materials]).take(
            surfaces.slots
        )
    surfaces.keep(np.flatnonzero(visible))
    corners = points.take(surfaces.triangles, axis=1)
    corners[2] += (area[visible] < 0) * np.float32(_BACK_FACE_DEPTH)
    return corners


def _picture(
    surfaces: Surfaces, corners: Array, view: Array, triangles: Array, depth: Array
) -> Image.Image | None:
    quarters = np.stack([triangles[row::2, column::2] for row in (0, 1) for column in (0, 1)]).reshape(4, -1)
    even = (quarters[1:] == quarters[0]).all(axis=0)
    inner, edge = np.flatnonzero(even & (quarters[0] >= 0)), np.flatnonzero(~even)
    on_edge = quarters.take(edge, axis=1)
    hits = np.flatnonzero(on_edge >= 0)
    quarter = hits // max(len(edge), 1)
    edge_number = hits - quarter * len(edge)
    pixels = np.concatenate([inner, edge.take(edge_number)])
    if not len(pixels):
        return None
    points = _PIXEL_CORNERS.take(pixels, axis=1)
    points[:, : len(inner)] += 1
    points[:, len(inner) :] += _SAMPLE_PLACES.take(quarter, axis=1)

    seen = np.concatenate([quarters[0].take(inner), on_edge.take(hits)])
    used = np.zeros(corners.shape[2], bool)
    used[seen] = True
    surfaces.keep(np.flatnonzero(used))
    light = shaded(surfaces, corners.compress(used, axis=2), view, (used.cumsum() - 1).take(seen), points)
    light *= openness(depth.ravel(), quarters[0] >= 0, SIDE, pixels)

    counts = np.bincount(edge_number, minlength=len(edge))
    blends = [np.bincount(edge_number, values[len(inner) :], len(edge)) / counts for values in light]
    frame = np.zeros(SIDE * SIDE, "<u4")
    frame[inner] = _packed(light[:, : len(inner)], 255)
    frame[edge] = _packed(np.array(blends), counts * 255 // 4)
    return Image.frombytes("RGBA", (SIDE, SIDE), frame.tobytes())


def _packed(light: Array, alpha: Array | int) -> Array:
    red, green, blue = to_srgb(light)
    texels: Array = red | green << 8 | blue << 16 | np.asarray(alpha, np.uint32) << 24
    return texels
