"""Outline fonts, shown as a specimen."""

import io
import itertools
import unicodedata

from PIL import Image, ImageDraw, ImageFont

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.render.thumbnail import SIDE

_PAPER, _INK = 250, 20
_MARGIN = 12
# Each line of the specimen, with its height.
_LINES = (("Aa Gg", 96), ("The quick", 46), ("brown fox", 46), ("0123456789", 44))
# Where to look in a font with no Latin letters: private-use icons, other scripts, symbols, then digits.
_OTHER_RANGES = (
    range(0xE000, 0xF900),
    range(0x391, 0xD7A4, 3),
    range(0x1F300, 0x1FB00, 3),
    range(0x21, 0x7F),
)


def inspect(source: Source) -> Inspection:
    family, style = ImageFont.FreeTypeFont(io.BytesIO(source.read())).getname()
    return Inspection({"family": family, "style": style}, family or "")


def preview(source: Source) -> Image.Image:
    font = ImageFont.FreeTypeFont(io.BytesIO(source.read()), 64, layout_engine=ImageFont.Layout.BASIC)
    page = Image.new("L", (SIDE, SIDE), _PAPER)
    top = _MARGIN
    for text, height in _lines(font.font_variant(size=16)):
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
    candidates = (
        chr(code) for codes in _OTHER_RANGES for code in codes if not unicodedata.combining(chr(code))
    )
    found = "".join(itertools.islice(filter(has, candidates), 16))
    return [(found[start : start + 4], 58) for start in range(0, len(found), 4)]
