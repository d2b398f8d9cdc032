"""A picture's look: its colours, outline, shading and grain as one short vector of unit length."""

import math
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

LOOK_BYTES = 64
_SIDE = 32
_UNIT = 127
_BATCH = 4096
_NEAREST = 0
_WAVES = np.cos(np.outer(np.arange(5), np.arange(_SIDE) + 0.5) * np.pi / _SIDE).astype(np.float32) / _SIDE
_LIGHTNESS = np.array([0.3, 0.59, 0.11], np.float32) / 255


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
    corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]].astype(np.int16)
    plain = np.abs(pixels - np.sort(corners, axis=0)[1]).sum(axis=2) < 18
    edge = np.concatenate((plain[0], plain[-1], plain[:, 0], plain[:, -1]))
    if edge.mean() > 0.55 and 0.25 < plain.mean() < 0.96:
        pixels[plain, 3] = 0


def look_of(pixels: NDArray[np.uint8]) -> bytes:
    """Of the pixels that `subject` gives. Empty where there is nothing to see."""
    cover = pixels[..., 3].astype(np.float32) / 255
    area = float(cover.sum())
    if not area:
        return b""
    light = pixels[..., :3] @ _LIGHTNESS
    shading = (light - np.vdot(light, cover) / area) * cover
    coarse = pixels >> 4
    palette = np.sqrt(
        cover.ravel()
        @ _nearness()[coarse[..., 0], coarse[..., 1], coarse[..., 2]].reshape(cover.size, -1)
        / area
    )
    outline = (_WAVES @ (cover - 0.5) @ _WAVES.T).ravel()
    pattern = (_WAVES[:4] @ shading @ _WAVES[:4].T).ravel()[1:]
    steps = (shading[1:, 1:] - shading[:-1, 1:], shading[1:, 1:] - shading[1:, :-1])
    slants = (shading[1:, 1:] - shading[:-1, :-1], shading[1:, :-1] - shading[:-1, 1:])
    grain = np.array([np.vdot(step, step) / area for step in steps + slants]) ** 0.25
    vector = np.concatenate((palette, _towards(outline, 1.1), _towards(pattern, 0.7), grain - 0.3))
    return bytes(np.rint(vector * (_UNIT / np.linalg.norm(vector))).astype(np.int8))


def _towards(vector: NDArray[Any], length: float) -> NDArray[Any]:
    """Nearly that long, unless it is so faint that its direction is mere noise."""
    return vector * (length / (math.hypot(*vector.tolist()) + 0.01))


@cache
def _nearness() -> NDArray[np.float32]:
    """How each colour is shared among twenty, so that close colours give close looks."""
    levels = np.linspace(0, 1, 16)
    colours = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1)
    places = colours @ np.array([[0.3, 1, 0], [0.59, -0.5, 0.87], [0.11, -0.5, -0.87]])
    rings = ((0.3, 0.3, 5), (0.65, 0.3, 5), (0.55, 0.7, 6))
    anchors = [(grey, 0, 0) for grey in (0.05, 0.35, 0.65, 0.95)] + [
        (light, chroma * np.cos(angle), chroma * np.sin(angle))
        for light, chroma, hues in rings
        for angle in np.arange(hues) * 2 * np.pi / hues + 0.3
    ]
    weights = np.exp(-((places[..., None, :] - anchors) ** 2).sum(axis=-1) / 0.03)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)
