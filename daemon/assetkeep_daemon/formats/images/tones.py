"""Bringing deep and linear pixels down to eight bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_MIDDLE_GREY = 0.18


def from_samples(samples: NDArray[Any]) -> Image.Image:
    """Rows of grey, grey and alpha, RGB or RGBA. Integers are levels; floats are light, or else heights."""
    samples = samples.reshape(*samples.shape[:2], -1)
    if samples.dtype.kind == "f":
        samples = _from_floats(np.nan_to_num(samples.astype(np.float32), posinf=1e6, neginf=0))
    elif samples.itemsize > 1:
        # Heights in metres, or twelve-bit data, use only the dark end of the range.
        dim = samples.shape[2] == 1 and (samples.min() < 0 or not 4096 <= samples.max() < 65_536)
        samples = _stretched(samples) if dim else samples >> 8
    levels = np.ascontiguousarray(samples, np.uint8)
    return Image.fromarray(levels[..., 0] if levels.shape[2] == 1 else levels)


def _from_floats(samples: NDArray[np.float32]) -> NDArray[Any]:
    if samples.shape[2] > 1:
        colours = samples[..., : 1 if samples.shape[2] == 2 else 3]
        colours[:] = _tone_mapped(colours.clip(0, 1e6))
    elif samples.min() < 0 or samples.max() > 1:
        return _stretched(samples)
    return np.asarray(samples.clip(0, 1) * 255 + 0.5)


def _stretched(samples: NDArray[Any]) -> NDArray[Any]:
    low, high = float(samples.min()), float(samples.max())
    return (samples.astype(np.float64) - low) * (255 / (high - low or 1))


def _tone_mapped(light: NDArray[np.float32]) -> NDArray[Any]:
    """Light within the display's range is left as it is; anything brighter is exposed as a camera would."""
    lit = light[::4, ::4].max(axis=2)
    lit = lit[lit > 1e-5]
    if lit.size and not 0.05 < light.max() <= 1.01:
        light = light * (1.5 * _MIDDLE_GREY / np.exp(np.log(lit).mean()))
        light = light * (1 + light / 64) / (1 + light)
    return np.where(light < 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
