"""The facts that every model format reports, under the same names."""

import struct
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Reference
from assetkeep_daemon.render.scene import Array, Scene
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.text import plain

MAX_ANIMATION_NAMES = 200

Facts = dict[str, Any]


def model_facts(
    triangles: int,
    points: Iterable[Array],
    *,
    materials: int = 0,
    rigged: bool = False,
    animations: Iterable[str] = (),
) -> Facts:
    """`points` are sets of rows, in metres, that between them reach the model's bounds."""
    facts: Facts = {"triangles": int(triangles)}
    columns = [np.ascontiguousarray(rows.T) for rows in points if len(rows)]
    if columns:
        every = np.concatenate(columns, axis=1)
        size = every.max(axis=1) - every.min(axis=1)
        if np.isfinite(size).all():
            facts["size_metres"] = [float(f"{side:.4g}") if side > 1e-6 else 0.0 for side in size]
    names = list(dict.fromkeys(plain(name, 80) for name in animations))[:MAX_ANIMATION_NAMES]
    return facts | {"materials": materials, "rigged": rigged, "animations": names}


def scene_facts(scene: Scene, **others: Any) -> Facts:
    triangles = sum(len(mesh.triangles) for mesh in scene.meshes)
    return model_facts(triangles, (mesh.positions for mesh in scene.meshes), **others)


def inspection_of(references: list[Reference], measure: Callable[[], Facts]) -> Inspection:
    """A model whose shape is beyond us must still be exported with its textures."""
    references = list(dict.fromkeys(references))
    try:
        with np.errstate(all="ignore"):
            facts = measure()
    except Unreadable as error:
        return Inspection(references=references, problem=str(error))
    except (ValueError, LookupError, TypeError, struct.error, zlib.error):
        return Inspection(references=references, problem="Its geometry is damaged.")
    return Inspection(facts, " ".join(facts["animations"]), references)
