"""Many previews in one labelled picture."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from assetkeep_daemon.render.thumbnail import SIDE, png_bytes, shown

SHEET_SIDE = 1024
_GAP = 4
_LINE = 15
_PAPER, _CELL, _ID, _NAME = (24, 24, 24), (44, 44, 44), (255, 214, 102), (240, 240, 240)
_SIZE = 13
_NO_LETTER = "\uffff"
# The built-in font has only ASCII. These come with Linux, Windows and macOS, and Pillow knows where to look.
_SYSTEM_FONTS = (
    *("DejaVuSans.ttf", "NotoSans-Regular.ttf", "NotoSansCJK-Regular.ttc", "DroidSansFallbackFull.ttf"),
    *("segoeui.ttf", "msyh.ttc", "malgun.ttf", "Arial Unicode.ttf"),
)

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
Cell = tuple[int, str, bytes | None]
"""An asset's id, its name and its stored preview."""


def contact_sheet(cells: Sequence[Cell]) -> bytes:
    count = max(len(cells), 1)
    columns = max(range(1, count + 1), key=lambda across: _layout_merit(count, across))
    side = _cell_side(count, columns)
    across, down = side + _GAP, side + 2 * _LINE + _GAP
    sheet = Image.new("RGB", (columns * across + _GAP, math.ceil(count / columns) * down + _GAP), _PAPER)
    for place, cell in enumerate(cells):
        row, column = divmod(place, columns)
        _draw_cell(sheet, cell, _GAP + column * across, _GAP + row * down, side)
    return png_bytes(sheet)


def _cell_side(count: int, columns: int) -> int:
    room = SHEET_SIDE - _GAP
    return min(SIDE, room // columns - _GAP, room // math.ceil(count / columns) - _GAP - 2 * _LINE)


def _layout_merit(count: int, columns: int) -> tuple[int, int, int]:
    """The largest cells, then the fewest rows, then the fewest gaps."""
    return _cell_side(count, columns), -math.ceil(count / columns), -columns


def _draw_cell(sheet: Image.Image, cell: Cell, left: int, top: int, side: int) -> None:
    asset_id, name, stored = cell
    picture, backdrop = shown(stored, side) if stored else (None, None)
    sheet.paste(backdrop or _CELL, (left, top, left + side, top + side))
    if picture:
        sheet.paste(picture, (left + (side - picture.width) // 2, top + (side - picture.height) // 2))
    else:
        _write(sheet, "no preview", left + (side - _width("no preview")) // 2, top + side // 2 - 8, _NAME)
    _write(sheet, str(asset_id), left, top + side, _ID)
    _write(sheet, _abridged(_spelled(name), side), left, top + side + _LINE, _NAME)


def _spelled(name: str) -> str:
    """A letter that no font has loses its accent, or else becomes a question mark."""
    letters = unicodedata.normalize("NFC", name)
    return "".join(
        next(filter(_font_with, (one, unicodedata.normalize("NFKD", one)[0], "?"))) for one in letters
    )


@cache
def _font_with(letter: str) -> Font | None:
    if letter.isascii():
        return ImageFont.load_default(_SIZE) if letter.isprintable() else None
    for font in filter(None, map(_system_font, _SYSTEM_FONTS)):
        if bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER)):
            return font
    return None


@cache
def _system_font(name: str) -> Font | None:
    try:
        return ImageFont.truetype(name, _SIZE)
    except OSError:
        return None


def _abridged(name: str, room: int) -> str:
    """Cut in the middle, since the names of a series differ at the ends of their stems."""
    if _width(name) <= room:
        return name
    stem, dot, extension = name.rpartition(".") if "." in name[-10:] else (name, "", "")
    stem = short = stem.removesuffix(".gltf")
    kept = min(len(stem), room) // 2
    while kept and _width(short + dot + extension) > room:
        short = f"{stem[:kept]}..{stem[-kept:]}"
        kept -= 1
    return short + dot + extension


def _width(text: str) -> int:
    return sum(_letter(letter)[1] for letter in text)


def _write(sheet: Image.Image, text: str, left: int, top: int, colour: tuple[int, int, int]) -> None:
    for letter in text:
        mask, advance = _letter(letter)
        sheet.paste(colour, (left - 1, top), mask)
        left += advance


@cache
def _letter(letter: str) -> tuple[Image.Image, int]:
    """Drawn once, because laying out each label afresh would take longer than all the pictures."""
    font = _font_with(letter) or ImageFont.load_default(_SIZE)
    advance = round(font.getlength(letter))
    mask = Image.new("L", (advance + 2, _LINE + 2))
    ImageDraw.Draw(mask).text((1, _SIZE), letter, 255, font, anchor="ls")
    return mask, advance
