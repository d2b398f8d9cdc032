"""Sound effects, synthesised."""

import wave
from pathlib import Path

import numpy as np

from assetkeep_daemon.render.scene import Array

_RATE = 22_050


def _fading(samples: Array, speed: float) -> Array:
    progress = np.linspace(0, 1, len(samples))
    faded: Array = (
        samples
        * np.exp(-speed * progress)
        * np.minimum(progress * 200, 1)
        * np.minimum((1 - progress) * 10, 1)
    )
    return faded


def _tone(seconds: float, start: float, end: float, speed: float = 4) -> Array:
    phase = 2 * np.pi * np.geomspace(start, end, int(seconds * _RATE)).cumsum() / _RATE
    return _fading(np.sin(phase) + np.sin(3 * phase) / 4, speed)


def _rumble(seconds: float, smoothing: int, speed: float) -> Array:
    noise = np.convolve(
        np.random.default_rng(1).normal(size=int(seconds * _RATE)), np.hanning(smoothing), "same"
    )
    return _fading(noise / np.abs(noise).max(), speed)


def effects() -> dict[str, Array]:
    return {
        "coin_pickup": np.concatenate([_tone(0.07, 1047, 1047, 0.5), _tone(0.35, 1568, 1568)]),
        "jump": _tone(0.25, 220, 760, 2.5),
        "explosion": _rumble(0.9, 60, 4.5) + 0.4 * _tone(0.9, 90, 30, 6),
        "wood_knock": np.tile(0.6 * _rumble(0.18, 16, 22) + _tone(0.18, 230, 170, 11), 2),
    }


def write_wav(path: Path, samples: Array) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, _RATE, 0, "NONE", ""))
        file.writeframes((samples * 22_000 / np.abs(samples).max()).astype("<i2").tobytes())
