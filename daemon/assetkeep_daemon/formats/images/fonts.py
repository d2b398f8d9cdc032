"""Outline fonts, shown as a specimen."""

import io
import itertools

from PIL import Image, ImageDraw, ImageFont

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.render.thumbnail import SIDE

_PAPER, _INK = 250, 20
_MARGIN = 12
# Each line of the specimen, with its height.
_LINES = (("Aa Gg", 96), ("The quick", 46), ("brown fox", 46), ("0123456789", 44))
# Where to look in a font with no Latin letters: private-use icons, symbols, then other scripts.
_OTHER_STARTS = (
    0xE000,
    0xE900,
    0xF000,
    0x2600,
    0x1F600,
    0x21,
    0x3B1,
    0x430,
    0x5D0,
    0x627,
    0x905,
    0xE01,
    0x3041,
    0x4E00,
    0xAC00,
)


def inspect(source: Source) -> Inspection:
    family, style = ImageFont.FreeTypeFont(io.BytesIO(source.read())).getname()
    return Inspection({"family": family, "style": style}, family or "")


def preview(source: Source) -> Image.Image:
    font = ImageFont.FreeTypeFont(io.BytesIO(source.read()), 64, layout_engine=ImageFont.Layout.BASIC)
    page = Image.new("L", (SIDE, SIDE), _PAPER)
    top = _MARGIN
    for text, height in _lines(font):
        left, upper, right, lower = font.getbbox(text)
        scale = min((SIDE - 2 * _MARGIN) / max(right - left, 1), (height - 8) / max(lower - upper, 1), 4)
        sized = font.font_variant(size=max(int(font.size * scale), 1))
        left, upper, right, lower = sized.getbbox(text)
        place = (SIDE - left - right) // 2, top + (height - upper - lower) // 2
        ImageDraw.Draw(page).text(place, text, _INK, sized)
        top += height
    return page


def _lines(font: ImageFont.FreeTypeFont) -> list[tuple[str, int]]:
    absent = bytes(font.getmask("\U0010fffd"))

    def has(letter: str) -> bool:
        shape = bytes(font.getmask(letter))
        return any(shape) and shape != absent

    if has("A") or has("a"):
        case = str.upper if not has("a") else str.lower if not has("A") else str
        return [(case(text), height) for text, height in _LINES if has(case(text)[0])]
    candidates = (chr(code) for start in _OTHER_STARTS for code in range(start, start + 96))
    found = "".join(itertools.islice(filter(has, candidates), 16))
    return [(found[start : start + 4], 58) for start in range(0, len(found), 4)]
