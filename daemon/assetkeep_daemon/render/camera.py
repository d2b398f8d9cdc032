"""Choosing the side from which a model is seen, and fitting it into the frame."""

import math

import numpy as np

from assetkeep_daemon.render.scene import Array

_MARGIN = 0.04


def view_of(azimuth: float, elevation: float) -> Array:
    """Rows of right, up and towards the viewer, for a camera turned so many degrees from the front."""
    turn, tilt = math.radians(azimuth), math.radians(elevation)
    return np.array(
        [
            [math.cos(turn), 0, -math.sin(turn)],
            [-math.sin(tilt) * math.sin(turn), math.cos(tilt), -math.sin(tilt) * math.cos(turn)],
            [math.cos(tilt) * math.sin(turn), math.sin(tilt), math.cos(tilt) * math.cos(turn)],
        ],
        np.float32,
    )


def best_view(points: Array) -> Array:
    """Three-quarters from the front, leaning towards the broad side of whatever is thin."""
    width, height, depth = (points.max(axis=1) - points.min(axis=1)).tolist()
    azimuth = 62 if width < 0.35 * depth else 24 if depth < 0.35 * width else 36
    elevation = 42 if height < 0.2 * min(width, depth) else 18 if height > 1.5 * max(width, depth) else 27
    return view_of(azimuth, elevation)


def framed(points: Array, view: Array, side: int) -> Array:
    """Rows of x to the right, y downwards and depth away from the viewer, all in the frame's own units."""
    seen = view @ points
    low, high = seen.min(axis=1, keepdims=True), seen.max(axis=1, keepdims=True)
    scale = side * (1 - 2 * _MARGIN) / ((high - low)[:2].max() or 1)
    seen -= (low + high) / 2
    seen *= np.array([[scale], [-scale], [-scale]], np.float32)
    seen[:2] += side / 2
    return seen
