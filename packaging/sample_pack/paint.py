"""The textures: one atlas for all the props, and a set of maps that tiles."""

import numpy as np
from PIL import Image

from assetkeep_daemon.render.scene import Array

SIDE = 256
# Each is a column of the atlas: the colour at its top and at its bottom, and the strength of its grain.
SWATCHES = {
    "wood": ((214, 150, 88), (150, 88, 50), 0.1),
    "dark wood": ((150, 96, 60), (92, 54, 38), 0.09),
    "iron": ((176, 188, 204), (88, 98, 120), 0.0),
    "gold": ((255, 222, 104), (222, 146, 40), 0.0),
    "leaves": ((132, 200, 96), (36, 116, 84), 0.0),
    "stone": ((178, 176, 180), (98, 96, 112), 0.0),
    "red": ((250, 100, 92), (164, 36, 68), 0.0),
    "cream": ((250, 244, 228), (196, 200, 208), 0.0),
}


def _image(values: Array) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).round().astype(np.uint8))


def atlas() -> Image.Image:
    down, across = np.mgrid[0 : 1 : SIDE * 1j, 0 : 1 : SIDE // len(SWATCHES) * 1j]
    grain = np.sin(23 * across + 1.6 * np.sin(9 * down + 7 * across)) * np.sin(8 * across + 3 * down)
    seams = np.minimum(np.minimum(across, 1 - across) * 8, 1) - 1
    columns = [
        (top + down[..., None] * np.subtract(bottom, top)) * (1 + strength * (grain + 4 * seams))[..., None]
        for top, bottom, strength in SWATCHES.values()
    ]
    return _image(np.concatenate(columns, axis=1))


def cobblestones(side: int = 192, across: int = 6) -> dict[str, Image.Image]:
    chance = np.random.default_rng(4)
    centres = (
        np.mgrid[:across, :across].reshape(2, -1).T + chance.uniform(0.15, 0.85, (across**2, 2))
    ) / across
    offsets = (np.mgrid[:side, :side].transpose(1, 2, 0)[:, :, None] / side - centres + 0.5) % 1 - 0.5
    distances = np.linalg.norm(offsets, axis=3)
    nearest, second = np.sort(distances, axis=2).transpose(2, 0, 1)[:2]
    height = np.tanh(np.maximum(second - nearest - 0.008, 0) * 30)
    tints = chance.uniform(135, 190, (across**2, 1)) * chance.uniform(
        (0.98, 0.97, 0.9), (1.08, 1, 1.04), (across**2, 3)
    )
    colour = (66, 78, 54) + np.minimum(height * 2.5, 1)[..., None] * (
        tints[distances.argmin(axis=2)] - (66, 78, 54)
    )
    down, right = (np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (0, 1))
    normals = np.stack([-2 * right, 2 * down, np.ones_like(height)], axis=2)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    return {
        "albedo": _image(colour),
        "normal": _image(127.5 * (normals + 1)),
        "roughness": _image(245 - 110 * height),
    }
