"""Which triangle is nearest at each sample of the frame."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from assetkeep_daemon.render.scene import Array

MAX_FRAGMENTS = 60_000_000
"""Past this many covered samples, the triangles farthest from the viewer are left out."""

# Small batches stay in the processor's cache, and bound the memory.
_BATCH = 300_000
_NOTHING = np.iinfo(np.int64).max
_DEPTH_STEPS = 4096

Sieve = Callable[[Array, Array], Array]
"""From triangle numbers and sample numbers, whether each of those fragments is solid."""


def slopes(corners: Array, values: Array) -> tuple[Array, Array]:
    """How values at the corners change across and down the frame. Corners are the last axis but one."""
    (x1, x2), (y1, y2) = corners[:2, 1:] - corners[:2, :1]
    first, second = values[..., 1, :] - values[..., 0, :], values[..., 2, :] - values[..., 0, :]
    scale = 1 / (x1 * y2 - x2 * y1)
    return (first * y2 - second * y1) * scale, (second * x1 - first * x2) * scale


def nearest(corners: Array, side: int, sieve: Sieve | None) -> tuple[Array, Array]:
    """Each sample's triangle, or -1, and each pixel's depth. `corners` goes by axis, corner and triangle."""
    frame = np.full(side * side, _NOTHING)
    (x1, x2), (y1, y2) = corners[:2, 1:] - corners[:2, :1]
    work = (np.abs(x1 * y2 - x2 * y1) / 2 + 4 * np.ptp(corners[1], axis=0) + 4).astype(np.int64)
    order = np.arange(len(work))
    if work.sum() > MAX_FRAGMENTS:
        order = corners[2].min(axis=0).argsort()
    done = work[order].cumsum()
    cuts = done.searchsorted(np.arange(0, min(done[-1], MAX_FRAGMENTS) + _BATCH, _BATCH), side="right")
    for start, end in pairwise(cuts.tolist()):
        if start < end:
            samples, keys = _fragments(corners.take(order[start:end], axis=2), order[start:end], side)
            if sieve:
                solid = sieve(keys & 0xFFFFFFFF, samples)
                samples, keys = samples[solid], keys[solid]
            np.minimum.at(frame, samples, keys)
    halves = frame.astype("<i8", copy=False).view("<i4").reshape(side, side, 2)
    return halves[..., 0], halves[::2, ::2, 1] * np.float32(1 / _DEPTH_STEPS)


def _fragments(corners: Array, numbers: Array, side: int) -> tuple[Array, Array]:
    """The samples that triangles cover, each with a key that holds depth above the triangle's number."""
    triangle, y, left, lengths = _spans(corners)
    across, down = (slope.clip(-1e3, 1e3).take(triangle) for slope in slopes(corners, corners[2]))
    x0, y0, z0 = corners[:, 0].take(triangle, axis=1)
    depth = z0 + across * (left + 0.5 - x0) + down * (y + 0.5 - y0)
    first_key = ((depth * _DEPTH_STEPS).astype(np.int64) << 32) + numbers.take(triangle)
    key_step = (across * _DEPTH_STEPS).astype(np.int64) << 32
    before = lengths.cumsum() - lengths
    count = np.arange(lengths.sum())
    keys = key_step.repeat(lengths)
    keys *= count
    # This may wrap around, but the sum comes out right.
    keys += (first_key - key_step * before).repeat(lengths)
    count += (y.astype(np.int64) * side + left.astype(np.int64) - before).repeat(lengths)
    return count, keys


def _spans(corners: Array) -> tuple[Array, Array, Array, Array]:
    """Each row of samples that a triangle crosses, as triangle, row, first column and length."""
    by_height = corners[1].argsort(axis=0) * corners.shape[2] + np.arange(corners.shape[2])
    (x0, x1, x2), (y0, y1, y2) = corners[0].take(by_height), corners[1].take(by_height)
    top = np.ceil(y0 - 0.5)
    heights = (np.ceil(y2 - 0.5) - top).astype(np.intp)
    triangle = np.arange(len(top)).repeat(heights)
    y = (np.arange(len(triangle)) - (heights.cumsum() - heights - top).take(triangle)).astype(np.float32)
    edges = np.stack([x0, y0, x1, y1, (x2 - x0) / (y2 - y0), (x1 - x0) / (y1 - y0), (x2 - x1) / (y2 - y1)])
    x0, y0, x1, y1, whole, upper, lower = edges.take(triangle, axis=1)
    # Neighbours reckon a shared edge from the same end, so no sample falls between them.
    below_top, below_middle = y + 0.5 - y0, y + 0.5 - y1
    one = x0 + below_top * whole
    other = np.where(below_middle < 0, x0 + below_top * upper, x1 + below_middle * lower)
    left = np.ceil(np.minimum(one, other) - 0.5)
    lengths = np.ceil(np.maximum(one, other) - 0.5) - left
    return triangle, y, left, np.maximum(lengths.astype(np.intp), 0)
