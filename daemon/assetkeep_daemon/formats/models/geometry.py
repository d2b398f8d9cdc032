"""Transforms and numbers, as model formats share them."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from assetkeep_daemon.render.scene import Array, Material, Mesh
from assetkeep_shared.errors import Unreadable

MAX_NODES = 200_000

IDENTITY = np.eye(4)
Z_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)
"""Stands a model upright whose up is Z and whose front is -Y."""

_BONE = Material(colour=(0.62, 0.5, 0.32))
_BONE_FACES = np.array([(tip, 2 + side, 2 + (side + 1) % 4) for tip in (0, 1) for side in range(4)])

Node = TypeVar("Node", bound=Hashable)


def numbers(text: bytes | str, dtype: type = np.float64) -> Array:
    """From text in which white space parts them."""
    return np.fromstring(text, dtype, sep=" ") if text.strip() else np.empty(0, dtype)


def translation(offset: Iterable[float]) -> Array:
    matrix = IDENTITY.copy()
    matrix[:3, 3] = tuple(offset)
    return matrix


def scaling(factors: Iterable[float]) -> Array:
    return np.diag([*factors, 1.0])


def quaternion_rotation(quaternion: Sequence[float]) -> Array:
    length = math.hypot(*quaternion) or 1
    x, y, z, w = (part / length for part in quaternion)
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), 0],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), 0],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), 0],
            [0, 0, 0, 1],
        ]
    )


def rotation(axis: Sequence[float], degrees: float) -> Array:
    half = math.radians(degrees) / 2
    share = math.sin(half) / (math.hypot(*axis) or 1)
    return quaternion_rotation([*(part * share for part in axis), math.cos(half)])


def euler_rotation(degrees: Sequence[float], order: str = "XYZ") -> Array:
    """`order` names the axes as they are applied."""
    matrix = IDENTITY
    for axis in map("XYZ".index, order):
        if degrees[axis]:
            matrix = rotation(IDENTITY[axis, :3].tolist(), degrees[axis]) @ matrix
    return matrix


def moved(points: Array, matrix: Array) -> Array:
    result: Array = points @ matrix[:3, :3].T + matrix[:3, 3]
    return result


def flipped(uvs: Array) -> Array:
    """For formats whose v starts at the bottom of the image."""
    return (uvs[:, :2] * (1, -1) + (0, 1)).astype(np.float32)


def placed(
    roots: Sequence[Node],
    children: Callable[[Node], Sequence[Node]],
    local: Callable[[Node], Array],
    base: Array = IDENTITY,
) -> Iterator[tuple[Node, Array]]:
    """Each node of a tree with its place in the world, parents first. A node may be there many times."""
    waiting = [(root, base) for root in reversed(roots)]
    count = len(waiting)
    while waiting:
        node, above = waiting.pop()
        world = above @ local(node)
        yield node, world
        below = children(node)
        count += len(below)
        if count > MAX_NODES:
            raise Unreadable(f"Its nodes form a loop, or number more than {MAX_NODES:,}.")
        waiting += [(child, world) for child in reversed(below)]


def skeleton(bones: Sequence[tuple[Array, Array]]) -> list[Mesh]:
    """Something to show for an animation that has no mesh. A bone is the places of its two joints."""
    ends = np.array([(head[:3, 3], tail[:3, 3]) for head, tail in bones]).reshape(-1, 2, 3)
    ends = ends[(ends[:, 0] != ends[:, 1]).any(axis=1)]
    head, along = ends[:, 0], ends[:, 1] - ends[:, 0]
    length = np.linalg.norm(along, axis=1, keepdims=True)
    side = np.cross(along, IDENTITY[np.abs(along).argmin(axis=1), :3])
    side *= 0.12 * length / np.linalg.norm(side, axis=1, keepdims=True)
    front, waist = np.cross(along / length, side), head + 0.2 * along
    points = np.stack([head, head + along, waist + side, waist + front, waist - side, waist - front], axis=1)
    faces = _BONE_FACES + 6 * np.arange(len(ends))[:, None, None]
    return [Mesh(points.reshape(-1, 3), faces.reshape(-1, 3), _BONE)]
