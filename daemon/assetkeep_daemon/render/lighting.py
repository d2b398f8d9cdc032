"""A small studio: a key light, a fill light and a sky. Directions are x right, y up and z to the viewer."""

import numpy as np

from assetkeep_daemon.render.scene import Array, linear

FROM_SRGB = linear(np.arange(256) / 255)

_STEPS = 4095
_BACKGROUND = 12_000


def _unit(*direction: float) -> Array:
    return np.array(direction, np.float32) / np.float32(np.linalg.norm(direction))


_KEY, _FILL, _UP = _unit(-0.45, 0.6, 0.66), _unit(0.8, 0.05, 0.5), _unit(0, 0.9, 0.42)
_HIGHLIGHT = _unit(*(_KEY + np.array([0, 0, 1])))
_DIRECTIONS = np.stack([_KEY, _FILL, _UP, _HIGHLIGHT])


def _srgb_table() -> Array:
    """For light from 0 to 2. It rolls off near white, so that pale models keep their shape."""
    light = np.linspace(0, 2, _STEPS + 1)
    light = np.where(light < 0.75, light, 1 - 0.25 * np.exp((0.75 - light) * 4))
    encoded = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.round(encoded * 255).astype(np.uint32)


_TO_SRGB = _srgb_table()


def to_srgb(light: Array) -> Array:
    return _TO_SRGB.take((light * np.float32(_STEPS / 2) + 0.5).astype(np.intp), mode="clip")


def lit(colour: Array, normals: Array, metallic: Array, roughness: Array) -> Array:
    """Each argument has a column for each point."""
    key, fill, up, highlight = _DIRECTIONS @ normals
    diffuse = 0.27 + 0.1 * up + 0.72 * np.maximum(key, 0) + 0.16 * np.maximum(fill, 0)
    gloss = np.square(1 - roughness)
    if gloss.max(initial=0) < 0.05:
        # A faint sheen keeps the faces of a black model apart.
        matt: Array = (colour + 0.012) * diffuse
        return matt
    sharpness = 4 + 400 * gloss * gloss
    glint = np.exp(np.maximum(sharpness * (highlight - 1), -20)) * (0.05 * sharpness)
    skyward = 2 * normals[2] * (normals[1] * _UP[1] + normals[2] * _UP[2]) - _UP[2]
    sky = 0.62 + 0.42 * np.clip(skyward * (1 + 6 * gloss) + 0.15, -1, 1)
    mirrored = diffuse + (sky - diffuse) * np.minimum(gloss * 1.5, 0.85) + glint
    rim = np.square(np.square(1 - np.abs(normals[2])))
    sheen = (1 - metallic) * mirrored * (0.012 + gloss * (0.04 + 0.4 * rim))
    shiny: Array = colour * (diffuse + (mirrored - diffuse) * metallic) + sheen
    return shiny


def openness(depth: Array, covered: Array, side: int, pixels: Array) -> Array:
    """Less than 1 in creases and behind edges, which tells apart surfaces that face the same way.

    `depth` and `covered` are the frame's rows end to end. Its margin keeps one row from shading the next.
    """
    reach = 6 * side
    padded = np.full(len(depth) + 2 * reach, _BACKGROUND, np.int16)
    np.copyto(padded[reach:-reach], (depth * 4).clip(-4000, 4000), casting="unsafe", where=covered)
    twice, shut = 2 * padded[reach:-reach], np.zeros(len(depth), np.int16)
    least, most = np.zeros_like(shut), np.full_like(shut, 32)
    for down, across, halvings in ((0, 2, 0), (2, 0, 0), (3, 3, 1), (3, -3, 1), (1, 5, 1), (5, -1, 1)):
        step = down * side + across
        # On a flat surface, however steep, the two sides cancel.
        hollow = twice - padded[reach - step : -reach - step] - padded[reach + step : step - reach]
        shut += np.minimum(np.maximum(hollow >> halvings, least), most)
    open_share: Array = 1 - (shut * covered).take(pixels) * np.float32(0.085 / 32)
    return open_share
