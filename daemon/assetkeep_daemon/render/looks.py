"""A picture's look: its colours, outline, shading and grain as one short vector of unit length."""

import math
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

LOOK_BYTES = 64
_SIDE = 32
_UNIT = 127
_BATCH = 4096
_NEAREST = 0
_KEY_COLOUR = [255, 0, 255]
_WAVES = np.cos(np.outer(np.arange(5), np.arange(_SIDE) + 0.5) * np.pi / _SIDE).astype(np.float32) / _SIDE
_COVER_AND_LIGHT = np.array([[0, 0, 0, 1], [0.3, 0.59, 0.11, 0]], np.float32) / 255


def likeness(looks: NDArray[np.int8], look: bytes) -> NDArray[np.float32]:
    """For each row of `LOOK_BYTES`: about 1 for the same picture, and 0 for a row of zeros."""
    wanted = np.frombuffer(look, np.int8).astype(np.float32) / _UNIT**2
    scores = np.empty(len(looks), np.float32)
    for start in range(0, len(looks), _BATCH):
        scores[start : start + _BATCH] = looks[start : start + _BATCH].astype(np.float32) @ wanted
    return scores


def subject(picture: "Image") -> NDArray[np.uint8]:
    """A small square of RGBA samples that the subject fills, with any plain background made transparent."""
    content = picture.getbbox() if picture.mode == "RGBA" else None
    left, top, right, bottom = box = content or (0, 0, *picture.size)
    scale = _SIDE / max(right - left, bottom - top)
    width, height = max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1)
    pixels = np.zeros((_SIDE, _SIDE, 4), np.uint8)
    inside = pixels[(_SIDE - height) // 2 :, (_SIDE - width) // 2 :][:height, :width]
    samples = picture.resize((width, height), _NEAREST, box).tobytes()
    inside[..., : len(picture.mode)] = np.frombuffer(samples, np.uint8).reshape(height, width, -1)
    if picture.mode == "RGB":
        inside[..., 3] = 255
        _clear_background(inside)
    return pixels


def _clear_background(pixels: NDArray[np.uint8]) -> None:
    corner = sorted(pixels[y, x].tolist() for y in (0, -1) for x in (0, -1))[1]
    close = np.abs(pixels - np.array(corner, np.int16)) < 8
    plain = close.view("<u4")[..., 0] == 0x01010101
    edge = np.concatenate((plain[0], plain[-1], plain[:, 0], plain[:, -1]))
    # A green field with a few flowers in it is still green.
    usual = max(corner[:3]) - min(corner[:3]) < 32 or corner[:3] == _KEY_COLOUR
    share = np.count_nonzero(plain) / plain.size
    if np.count_nonzero(edge) > 0.55 * edge.size and 0.25 < share < (0.96 if usual else 0.75):
        pixels[..., 3] *= ~plain


def colour_numbers(pixels: NDArray[np.uint8], bits: int) -> NDArray[np.uint32]:
    """Each pixel's place in a table of all colours of so many bits a channel, with red varying fastest."""
    dropped, mask = 8 - bits, 2**bits - 1
    red: NDArray[np.uint32] = pixels.view("<u4").ravel() >> dropped
    green, blue = red >> dropped, red >> 2 * dropped
    return np.asarray((red & mask) | (green & (mask << bits)) | (blue & (mask << 2 * bits)))


def look_of(pixels: NDArray[np.uint8]) -> bytes:
    """Of the pixels that `subject` gives. Empty where there is nothing to see."""
    cover, light = _COVER_AND_LIGHT @ pixels.reshape(-1, 4).astype(np.float32).T
    area = float(cover.sum())
    if not area:
        return b""
    shading = (light - float(light @ cover) / area) * cover
    palette = np.sqrt(cover @ _nearness().take(colour_numbers(pixels, 4), axis=0) / area).tolist()
    outline = (_WAVES @ (cover - 0.5).reshape(_SIDE, _SIDE) @ _WAVES.T).ravel().tolist()
    pattern = (_WAVES[:4] @ shading.reshape(_SIDE, _SIDE) @ _WAVES[:4].T).ravel().tolist()[1:]
    # How much the shading changes to the right, downwards and along each diagonal.
    steps = (shading[gap:] - shading[:-gap] for gap in (1, _SIDE, _SIDE - 1, _SIDE + 1))
    grain = [(float(step @ step) / area) ** 0.25 - 0.3 for step in steps]
    vector = _towards(palette + _towards(outline, 1.1) + _towards(pattern, 0.7) + grain, _UNIT, faint=0)
    return np.rint(vector).astype(np.int8).tobytes()


def _towards(vector: list[float], length: float, faint: float = 0.01) -> list[float]:
    """Nearly that long, unless it is so faint that its direction is mere noise."""
    scale = length / (math.hypot(*vector) + faint)
    return [value * scale for value in vector]


@cache
def _nearness() -> NDArray[np.float32]:
    """How each colour is shared among twenty, so that close colours give close looks."""
    levels = np.linspace(0, 1, 16)
    colours = np.stack(np.meshgrid(levels, levels, levels, indexing="ij")[::-1], axis=-1).reshape(-1, 3)
    places = colours @ np.array([[0.3, 1, 0], [0.59, -0.5, 0.87], [0.11, -0.5, -0.87]])
    rings = ((0.3, 0.3, 5), (0.65, 0.3, 5), (0.55, 0.7, 6))
    anchors = [(grey, 0, 0) for grey in (0.05, 0.35, 0.65, 0.95)] + [
        (light, chroma * np.cos(angle), chroma * np.sin(angle))
        for light, chroma, hues in rings
        for angle in np.arange(hues) * 2 * np.pi / hues + 0.3
    ]
    weights = np.exp(-((places[..., None, :] - anchors) ** 2).sum(axis=-1) / 0.03)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)
