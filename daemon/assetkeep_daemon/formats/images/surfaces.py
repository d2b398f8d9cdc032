"""Pixels laid out as a graphics card takes them, which DDS and KTX2 both wrap."""

from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetkeep_daemon.formats.images.limits import stride
from assetkeep_daemon.formats.images.tones import from_samples

_BLOCK_MODES = {"4": "L", "5": "RGB", "6": "RGB"}


@dataclass(frozen=True)
class Layout:
    channels: str
    """In the order stored: R, G, B, A, L for grey, E for a shared exponent, and X for padding."""
    sample: str = "u1"
    """The numpy type of a channel or, with `masks`, of a whole pixel."""
    masks: tuple[int, ...] = ()
    blocks: str = ""
    """Pillow's name for a block compression."""

    @property
    def unit_side(self) -> int:
        return 4 if self.blocks else 1

    @property
    def unit_bytes(self) -> int:
        if self.blocks:
            return 8 if self.blocks in ("BC1", "BC4") else 16
        return int(self.sample[1:]) * (1 if self.masks else len(self.channels))

    def units(self, pixels: int) -> int:
        return -(-pixels // self.unit_side)


def blocks(name: str) -> Layout:
    return Layout(_BLOCK_MODES.get(name[2], "RGBA"), blocks=name)


def level_for(width: int, height: int, levels: int, side: int) -> int:
    """The smallest mipmap that is at least `side` across."""
    return max(min((max(width, height) // side).bit_length(), levels) - 1, 0)


def read_surface(file: BinaryIO, layout: Layout, width: int, height: int, side: int) -> Image.Image:
    """From where the file stands, seeking only forwards. Of a large one, only a sample is read."""
    across, down = layout.units(width), layout.units(height)
    step = stride(width, height, side * layout.unit_side)
    start, row_bytes = file.tell(), across * layout.unit_bytes
    rows = []
    for row in range(0, down, step):
        file.seek(start + row * row_bytes)
        rows.append(
            np.frombuffer(file.read(row_bytes), np.uint8).reshape(across, layout.unit_bytes)[::step].copy()
        )
    units = np.stack(rows)
    if not layout.blocks:
        return from_samples(_samples(units, layout))
    size = (width, height) if step == 1 else (4 * units.shape[1], 4 * units.shape[0])
    picture = Image.frombytes(
        layout.channels, size, units.tobytes(), "bcn", int(layout.blocks[2]), layout.blocks
    )
    if layout.blocks.startswith("BC5"):
        # It holds normal maps, whose third channel is left to the shader.
        picture = Image.merge("RGB", (*picture.split()[:2], Image.new("L", size, 255)))
    return picture


def _samples(units: NDArray[np.uint8], layout: Layout) -> NDArray[Any]:
    if layout.masks:
        pixels = units @ (1 << 8 * np.arange(layout.unit_bytes, dtype=np.int64))
        if layout.channels == "RGBE":
            fields = np.dstack([(pixels & mask) // (mask & -mask) for mask in layout.masks])
            light: NDArray[Any] = fields[..., :3] * np.exp2(fields[..., 3:] - 24.0)
            return light.astype(np.float32)
        samples = np.dstack([(pixels & mask) * 255 // max(mask, 1) for mask in layout.masks]).astype(np.uint8)
    else:
        samples = units.view("<" + layout.sample)
    if layout.channels == "RG":
        return np.dstack((samples, np.zeros_like(samples[..., 0])))
    return samples[..., [layout.channels.index(name) for name in "LRGBA" if name in layout.channels]]
