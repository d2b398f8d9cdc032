"""A sound's loudness over time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetkeep_daemon.render.thumbnail import SIDE

COLUMNS = SIDE
_HEIGHT = 96
_PALETTE = bytes((22, 28, 38, 64, 150, 220, 168, 220, 255))


def levels(samples: NDArray[Any], columns: int) -> NDArray[np.float32]:
    """The peak and the mean power of each of so many equal stretches of these interleaved samples."""
    starts = np.arange(columns) * len(samples) // columns
    power = np.square(np.nan_to_num(samples, posinf=0, neginf=0).clip(-8, 8), dtype=np.float32)
    lengths = np.maximum(np.diff(starts, append=len(samples)), 1)
    return np.stack((np.maximum.reduceat(power, starts), np.add.reduceat(power, starts) / lengths))


def draw_waveform(powers: NDArray[np.float32]) -> Image.Image:
    """Of `levels`. A quiet sound is drawn larger, so that its shape can be seen."""
    loudness = np.sqrt(powers)
    reach = loudness * (_HEIGHT / 2 - 4) / max(loudness.max(), 0.01)
    from_middle = np.abs(np.arange(_HEIGHT) - _HEIGHT // 2)[:, None]
    picture = Image.fromarray((from_middle <= reach[0]).astype(np.uint8) + (from_middle < reach[1]))
    picture.putpalette(_PALETTE)
    return picture
