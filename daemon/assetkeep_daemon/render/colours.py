"""The names that a person would give to a picture's main colours."""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from assetkeep_daemon.render.looks import colour_numbers
from assetkeep_shared.operations.shapes import Colour

NAMES: tuple[Colour, ...] = get_args(Colour)
_MOST = 3
_LEAST_SHARE = 0.17
# A grey ship with red wings is "the red one", and an outline does not make a sprite black.
_NOTICE = {"black": 0.3, "grey": 0.4, "white": 0.4}


def main_colours(pixels: NDArray[np.uint8]) -> list[Colour]:
    """Of the RGBA pixels that `looks.subject` gives, commonest first."""
    names = _NAME_OF.take(colour_numbers(pixels, 5))
    amounts = dict(zip(NAMES, np.bincount(names, pixels[..., 3].ravel(), len(NAMES)).tolist(), strict=True))
    noticed = {name: amount * _NOTICE.get(name, 1) for name, amount in amounts.items() if amount}
    least = min(sum(noticed.values()) * _LEAST_SHARE, max(noticed.values(), default=0))
    main = [name for name, amount in noticed.items() if amount >= least]
    return sorted(main, key=amounts.__getitem__, reverse=True)[:_MOST]


def _name_table() -> NDArray[np.uint8]:
    levels = np.linspace(0, 1, 32, dtype=np.float32)
    blue, green, red = np.meshgrid(levels, levels, levels, indexing="ij")
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    saturation = chroma / np.maximum(value, 0.01)
    hue = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360
    warm = (hue > 12) & (hue < 48)
    # Shadows, stone and steel are tinted blue without being called so.
    neutral = (chroma < 0.09) | (saturation < np.where((hue > 170) & (hue < 270), 0.27, 0.15))
    rules: list[tuple[Colour, NDArray[np.bool_]]] = [
        ("black", (value < 0.14) | (neutral & (value < 0.25))),
        ("white", neutral & (value > 0.85) & (saturation < 0.15)),
        ("grey", neutral & ((value < 0.85) | (saturation < 0.15))),
        ("yellow", (hue > 41) & (hue < 62) & (value > 0.68) & (saturation > 0.3)),
        (
            "brown",
            warm
            & (
                (value < 0.72)
                | (saturation < np.where(value < 0.84, 0.74, 0.62)) & (value < 0.9)
                | (saturation < 0.42)
            ),
        ),
        ("brown", (hue <= 12) & (saturation < 0.55) & (value < 0.7)),
        ("brown", (hue >= 48) & (hue < 58) & (value <= 0.68)),
        ("orange", (hue > 16) & (hue < 48)),
        ("pink", ((hue <= 16) | (hue > 300)) & (saturation < 0.48) & (value > 0.72)),
        ("red", (hue <= 16) | (hue > 340)),
        ("yellow", (hue < 68) & (value > np.where(hue < 62, 0.68, 0.85))),
        ("green", hue < 174),
        ("cyan", hue < 191),
        ("blue", hue < 255),
        ("pink", (hue > 298) & (value > 0.68)),
    ]
    numbers = [NAMES.index(name) for name, _ in rules]
    return np.select([where for _, where in rules], numbers, NAMES.index("purple")).astype(np.uint8)


_NAME_OF = _name_table()
