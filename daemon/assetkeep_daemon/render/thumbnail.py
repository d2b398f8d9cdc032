"""The small picture that is kept for each asset, and how it is shown."""

import io
import math
import struct
import zlib

import numpy as np
from PIL import Image

SIDE = 256
_LOSSLESS_PIXELS = 160 * 160
_SAMPLES_PER_PIXEL = 4
_BACKDROPS = (232, 56, 144)
# How nearly each grey level vanishes against each backdrop. The later ones must earn their place.
_VANISHING = np.exp(-(((np.arange(256) - np.array(_BACKDROPS)[:, None]) / 52) ** 2))
_VANISHING += [[0], [0.05], [0.15]]

Grey = tuple[int, int, int]


def fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = side / max(size)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def thinned(picture: Image.Image, side: int) -> Image.Image:
    """Only the pixels that a smooth reduction to `side` needs, picked before any costly work on them."""
    most = side * _SAMPLES_PER_PIXEL
    if max(picture.size) <= most * 1.25:
        return picture
    return picture.resize(fitted(picture.size, most), Image.Resampling.NEAREST)


def shrunk(picture: Image.Image, side: int) -> Image.Image:
    if max(picture.size) <= side:
        return picture
    if picture.mode == "RGBA":
        return shrunk(picture.convert("RGBa"), side).convert("RGBA")
    size = fitted(picture.size, side)
    if (factor := max(picture.size) // side) > 1:
        picture = picture.reduce(factor)
    return picture.resize(size, Image.Resampling.HAMMING)


def miniature(picture: Image.Image) -> Image.Image:
    """At most `SIDE` across, and RGBA only if something shows through. A small picture keeps its pixels."""
    picture = _folded(picture)
    if picture.has_transparency_data:
        picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        content = picture.getbbox()
        picture = thinned(_closer(picture, content) if content else picture, SIDE)
        # An alpha channel that was never filled in may be hiding real colours.
        unused = picture.getchannel("A").getextrema()[0] == 255 if content else not picture.getcolors(1)
        if not unused:
            return shrunk(picture, SIDE)
    picture = thinned(picture, SIDE)
    return shrunk(picture if picture.mode == "RGB" else picture.convert("RGB"), SIDE)


def _folded(picture: Image.Image) -> Image.Image:
    """A long strip of frames would shrink to a line, so it is wrapped like text, between square frames."""
    breadth, length = sorted(picture.size)
    if length < 8 * breadth or length <= SIDE or breadth < 8:
        return picture
    run = math.ceil(math.sqrt(length / breadth)) * breadth
    lines = math.ceil(length / run)
    wide = picture.width > picture.height
    folded = Image.new("RGBA", (run, lines * breadth) if wide else (lines * breadth, run))
    strip = picture.convert("RGBA")
    for line in range(lines):
        folded.paste(strip, (-line * run, line * breadth) if wide else (line * breadth, -line * run))
    return folded


def _closer(picture: Image.Image, content: tuple[int, int, int, int]) -> Image.Image:
    """Cuts away a wide empty margin, which shrinking would otherwise keep at the subject's cost."""
    left, top, right, bottom = content
    share = 1.2 * max((right - left) / picture.width, (bottom - top) / picture.height)
    if max(picture.size) <= SIDE or share > 0.7:
        return picture
    width, height = fitted(picture.size, max(round(max(picture.size) * share), 32))
    left, top = (left + right - width) // 2, (top + bottom - height) // 2
    return picture.crop((left, top, left + width, top + height))


def as_stored(small: Image.Image) -> bytes:
    exact = small.width * small.height <= _LOSSLESS_PIXELS
    stored = io.BytesIO()
    small.save(stored, "WEBP", lossless=exact, quality=0 if exact else 85, method=0)
    return stored.getvalue()


def as_png(stored: bytes) -> bytes:
    return png_bytes(shown(stored, SIDE)[0])


def shown(stored: bytes, side: int) -> tuple[Image.Image, Grey | None]:
    """Opaque, and as near `side` across as crisp edges allow; and its backdrop, if it needed one."""
    picture: Image.Image = Image.open(io.BytesIO(stored), formats=["WEBP"])
    backdrop = None
    if picture.mode == "RGBA":
        backdrop, cut_out = _backdrop(picture), picture
        picture = Image.new("RGB", picture.size, backdrop)
        picture.paste(cut_out, mask=cut_out)
    if (times := side // max(picture.size)) > 1:
        picture = picture.resize((picture.width * times, picture.height * times), Image.Resampling.NEAREST)
    return shrunk(picture, side), backdrop


def _backdrop(picture: Image.Image) -> Grey:
    """Many models see no alpha, so a picture goes on whichever grey hides the least of it."""
    pixels = np.asarray(picture.resize((48, 48), Image.Resampling.NEAREST).convert("LA")).reshape(-1, 2)
    grey = _BACKDROPS[(_VANISHING[:, pixels[:, 0]] @ pixels[:, 1]).argmin()]
    return grey, grey, grey


def png_bytes(picture: Image.Image) -> bytes:
    """Of an RGB picture. Pillow tries every filter on every row, which takes several times as long."""
    rows = np.asarray(picture).reshape(picture.height, -1)
    filtered = np.full((picture.height, 1 + rows.shape[1]), 2, np.uint8)
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">IIBBxxx", *picture.size, 8, 2),
        b"IDAT" + packer.compress(filtered.data) + packer.flush(),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
