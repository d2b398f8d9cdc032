"""The models, built from turned and boxed shapes. A triangle is three rows of x, y, z, u and v."""

from collections.abc import Sequence

import numpy as np
from paint import SWATCHES

from assetkeep_daemon.formats.models.geometry import euler_rotation
from assetkeep_daemon.render.scene import Array

Point = tuple[float, float, float]


def turned(profile: Sequence[tuple[float, float]], sides: int, swatch: str, arc: float = 360) -> Array:
    """Spins a profile of radii and heights around Y. Each side shows the whole width of the swatch."""
    radii, heights = np.array(profile, float).T
    along = np.concatenate([[0], np.hypot(np.diff(radii), np.diff(heights)).cumsum()])
    triangles = []
    for side in range(sides):
        edges = []
        for step, across in ((0, 0.04), (1, 0.96)):
            angle = np.radians(arc) * (side + step) / sides
            u = np.full(len(radii), (list(SWATCHES).index(swatch) + across) / len(SWATCHES))
            edges.append(
                np.stack(
                    [
                        radii * np.sin(angle),
                        heights,
                        radii * np.cos(angle),
                        u,
                        0.97 - 0.94 * along / along[-1],
                    ],
                    axis=1,
                )
            )
        left, right = edges
        triangles += [np.stack([left[:-1], right[:-1], right[1:]], axis=1)[radii[:-1] > 0]]
        triangles += [np.stack([left[:-1], right[1:], left[1:]], axis=1)[radii[1:] > 0]]
    return np.concatenate(triangles)


def put(shape: Array, at: Point = (0, 0, 0), turn: Point = (0, 0, 0), scale: Point = (1, 1, 1)) -> Array:
    placed = shape.copy()
    placed[..., :3] = (shape[..., :3] * scale) @ euler_rotation(turn)[:3, :3].T + at
    return placed


def beam(size: Point, swatch: str, at: Point, turn: Point = (0, 0, 0)) -> Array:
    """A box whose grain runs along Y."""
    corner = 0.5**0.5
    cube = put(turned([(0, -0.5), (corner, -0.5), (corner, 0.5), (0, 0.5)], 4, swatch), turn=(0, 45, 0))
    cube[..., 4] = 0.5 - 0.8 * cube[..., 1]
    return put(cube, at, turn, size)


def barrel() -> Array:
    def radius(height: float) -> float:
        return 0.4 - 0.36 * (height - 0.5) ** 2

    staves = [(radius(height), height) for height in np.linspace(0, 1, 7)]
    parts = [turned([(0, 0), *staves, (0.27, 1), (0.27, 0.94)], 14, "wood")]
    parts.append(turned([(0.27, 0.94), (0, 0.94)], 14, "dark wood"))
    parts += [
        beam((0.125, length, 0.02), "wood", (x, 0.95, 0), (90, 0, 0))
        for x, length in ((-0.195, 0.37), (-0.065, 0.55), (0.065, 0.55), (0.195, 0.37))
    ]
    for low in (0.08, 0.32, 0.61, 0.85):
        high = low + 0.07
        hoop = [
            (radius(low) - 0.01, low),
            (radius(low) + 0.014, low),
            (radius(high) + 0.014, high),
            (radius(high) - 0.01, high),
        ]
        parts.append(turned(hoop, 14, "iron"))
    return np.concatenate(parts)


def crate() -> Array:
    wall = [beam((0.2, 0.78, 0.03), "wood", (x, 0.4, 0.35)) for x in (-0.2, 0, 0.2)]
    wall += [beam((0.1, 0.6, 0.1), "dark wood", (0, y, 0.35), (0, 0, 90)) for y in (0.05, 0.75)]
    wall += [beam((0.11, 0.81, 0.11), "dark wood", (0.35, 0.405, 0.35))]
    wall += [beam((0.09, 0.88, 0.03), "dark wood", (0, 0.4, 0.375), (0, 0, 45))]
    boards = [
        beam((0.2, 0.62, 0.03), "wood", (x, y, 0), (90, 0, 0)) for x in (-0.2, 0, 0.2) for y in (0.04, 0.76)
    ]
    return np.concatenate(
        [put(np.concatenate(wall), turn=(0, turn, 0)) for turn in (0, 90, 180, 270)] + boards
    )


def treasure_chest() -> Array:
    def dome(radius: float, width: float, swatch: str, x: float) -> Array:
        half = turned(
            [(0, -width / 2), (radius, -width / 2), (radius, width / 2), (0, width / 2)], 6, swatch, 180
        )
        return put(half, (x, 0.42, 0), (0, 0, 90))

    parts = [beam((0.13, 0.9, 0.56), "wood", (0, y, 0), (0, 0, 90)) for y in (0.075, 0.205, 0.335)]
    parts += [dome(0.28, 0.9, "wood", 0), beam((0.94, 0.05, 0.6), "iron", (0, 0.41, 0))]
    for x in (-0.31, 0.31):
        parts += [dome(0.305, 0.1, "iron", x), beam((0.1, 0.42, 0.61), "iron", (x, 0.21, 0))]
    parts += [
        beam((0.16, 0.19, 0.05), "gold", (0, 0.39, 0.31)),
        beam((0.03, 0.08, 0.02), "dark wood", (0, 0.38, 0.33)),
    ]
    return np.concatenate(parts)


def pine_tree() -> Array:
    tiers = [(0.95, 0.5, 1.2), (0.76, 1.15, 1.1), (0.54, 1.8, 1.1)]
    crowns = [
        put(turned([(0, y + 0.1), (r, y), (0, y + rise)], 8, "leaves"), turn=(0, 35 * y, 0))
        for r, y, rise in tiers
    ]
    return np.concatenate([turned([(0, 0), (0.26, 0), (0.16, 0.18), (0.14, 0.7)], 7, "dark wood"), *crowns])


def rock() -> Array:
    lump = turned([(0, 0), (0.5, 0), (0.58, 0.25), (0.44, 0.58), (0.2, 0.74), (0, 0.77)], 7, "stone")
    points = lump[..., :3]
    points += (
        0.045 * np.sin(points @ [[9, 4, 7], [5, 8, 3], [6, 11, 10]]) * np.minimum(points[..., 1:2] * 5, 1)
    )
    return np.concatenate(
        [
            lump,
            put(lump, (0.6, 0, 0.15), (0, 70, 0), (0.5, 0.45, 0.5)),
            put(lump, (-0.2, 0, 0.62), (0, 150, 0), (0.3, 0.25, 0.3)),
        ]
    )


def potion() -> Array:
    bulb = [(0.09 * np.sin(angle), 0.075 - 0.09 * np.cos(angle)) for angle in np.linspace(0.6, 2.75, 7)]
    neck = [bulb[-1], (0.03, 0.21), (0.044, 0.215), (0.044, 0.23), (0, 0.23)]
    cork = [(0.024, 0.23), (0.03, 0.265), (0, 0.265)]
    return np.concatenate(
        [turned([(0, bulb[0][1]), *bulb], 12, "red"), turned(neck, 12, "cream"), turned(cork, 8, "dark wood")]
    )


def sword() -> Array:
    blade = put(turned([(0.055, 0.22), (0.068, 0.82), (0, 0.98)], 4, "cream"), scale=(1, 1, 0.35))
    guard = turned(
        [(0, -0.16), (0.036, -0.13), (0.02, -0.09), (0.04, 0), (0.02, 0.09), (0.036, 0.13), (0, 0.16)],
        6,
        "gold",
    )
    grip = turned([(0.018, 0.06), (0.026, 0.13), (0.02, 0.2)], 8, "red")
    pommel = turned([(0, 0), (0.04, 0.025), (0.04, 0.05), (0, 0.075)], 6, "gold")
    return np.concatenate([blade, put(guard, (0, 0.22, 0), (0, 0, 90)), grip, pommel])


PROPS = {build.__name__: build for build in (barrel, crate, treasure_chest, pine_tree, rock, potion, sword)}
