"""Pictures put together from parts of other images: maps, 2D scenes and lines of text."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL import Image, ImageChops

from assetkeep_daemon.formats.base import Reference, Source
from assetkeep_daemon.formats.images import FORMATS
from assetkeep_daemon.formats.images.decoding import decode
from assetkeep_daemon.render.thumbnail import SIDE
from assetkeep_shared.errors import Unreadable

MAX_PIECES = 100_000
MAX_SHEET_SIDE = 8192
MAX_HELD_PIXELS = 100_000_000

_CANVAS_SIDE = 2 * SIDE
_IMAGES = {name for known in FORMATS if known.file_type in ("sprite", "texture") for name in known.extensions}

Box = Sequence[float]
"""Left, top, width and height."""


def picture_of(source: Source | None, side: int) -> Image.Image | None:
    """None for what is absent, damaged or no image, since the rest can be drawn without it."""
    try:
        return decode(source.read(), side) if source and source.extension in _IMAGES else None
    except (OSError, Unreadable):
        return None


def first_picture(source: Source, references: Iterable[Reference]) -> Image.Image | None:
    return next(filter(None, (picture_of(source.follow(each), _CANVAS_SIDE) for each in references)), None)


def tinted(picture: Image.Image, colour: Sequence[float]) -> Image.Image:
    if min(colour) >= 1:
        return picture
    return ImageChops.multiply(
        picture, Image.new("RGBA", picture.size, tuple(round(255 * c) for c in colour))
    )


def flipped(picture: Image.Image, across: int, down: int, diagonally: int = 0) -> Image.Image:
    turns = Image.Transpose
    for wanted, turn in (
        (diagonally, turns.TRANSPOSE),
        (across, turns.FLIP_LEFT_RIGHT),
        (down, turns.FLIP_TOP_BOTTOM),
    ):
        if wanted:
            picture = picture.transpose(turn)
    return picture


class Pictures:
    """Decodes each image, and cuts each part, once."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, tuple[float, ...]], Image.Image | None] = {}
        self._pixels = 0

    def part(self, source: Source | None, box: Box = ()) -> Image.Image | None:
        if source is None:
            return None
        key = (source.path, tuple(box))
        if key not in self._kept and self._pixels < MAX_HELD_PIXELS:
            picture = self._kept[key] = self._cut(source, box) if box else picture_of(source, MAX_SHEET_SIDE)
            self._pixels += picture.width * picture.height if picture else 0
        return self._kept.get(key)

    def _cut(self, source: Source, box: Box) -> Image.Image | None:
        whole, (left, top, width, height) = self.part(source), map(int, box)
        if whole is None or not (
            0 <= left < whole.width and 0 <= top < whole.height and min(width, height) > 0
        ):
            return None
        return whole.crop((left, top, min(left + width, whole.width), min(top + height, whole.height)))


class _Piece(NamedTuple):
    picture: Image.Image
    x: float
    y: float
    across: tuple[float, float]
    down: tuple[float, float]

    def bounds(self) -> tuple[float, float, float, float]:
        _, x, y, (ax, ay), (dx, dy) = self
        left, top = x + min(ax, 0) + min(dx, 0), y + min(ay, 0) + min(dy, 0)
        return left, top, left + abs(ax) + abs(dx), top + abs(ay) + abs(dy)


class Collage:
    def __init__(self) -> None:
        self._pieces: list[_Piece] = []

    @property
    def is_started(self) -> bool:
        return bool(self._pieces)

    @property
    def is_full(self) -> bool:
        return len(self._pieces) >= MAX_PIECES

    def add(self, picture: Image.Image | None, x: float, y: float, size: Sequence[float] = ()) -> None:
        if picture:
            width, height = size or picture.size
            self.add_slanted(picture, x, y, (width, 0), (0, height))

    def add_slanted(
        self, picture: Image.Image, x: float, y: float, across: tuple[float, float], down: tuple[float, float]
    ) -> None:
        """Its top left corner goes at x and y; its top and left edges run along `across` and `down`."""
        if not self.is_full and across[0] * down[1] != across[1] * down[0]:
            self._pieces.append(_Piece(picture, x, y, across, down))

    def add_grid(self, pictures: Iterable[Image.Image | None]) -> None:
        shown = list(filter(None, pictures))
        cell, columns = max((max(picture.size) for picture in shown), default=0), math.isqrt(len(shown)) or 1
        for place, picture in enumerate(shown):
            # Small pictures grow, or one backdrop would leave the others as specks.
            zoom = min(cell / max(picture.size), 4) * 0.9
            width, height = picture.width * zoom, picture.height * zoom
            row, column = divmod(place, columns + (columns * columns < len(shown)))
            self.add(
                picture, (column + 0.5) * cell - width / 2, (row + 0.5) * cell - height / 2, (width, height)
            )

    def draw(self, backdrop: str | None = None) -> Image.Image | None:
        if not self._pieces:
            return None
        bounds = [piece.bounds() for piece in self._pieces]
        lefts, tops, rights, bottoms = zip(*bounds, strict=True)
        x, y = min(lefts), min(tops)
        width, height = max(rights) - x, max(bottoms) - y
        scale = min(1, _CANVAS_SIDE / max(width, height))
        canvas = Image.new("RGBA", (math.ceil(width * scale), math.ceil(height * scale)), backdrop or 0)
        fitted: dict[object, Image.Image] = {}
        for piece, box in zip(self._pieces, bounds, strict=True):
            left, top, right, bottom = (
                round((edge - start) * scale) for edge, start in zip(box, (x, y) * 2, strict=True)
            )
            if right > left and bottom > top:
                key = (id(piece.picture), piece.across, piece.down, right - left, bottom - top)
                if key not in fitted:
                    if len(fitted) > 500:
                        fitted.clear()
                    fitted[key] = _fitted(piece, (right - left, bottom - top), scale)
                canvas.alpha_composite(fitted[key], (left, top))
        return canvas


def _fitted(piece: _Piece, size: tuple[int, int], scale: float) -> Image.Image:
    picture, x, y, (ax, ay), (dx, dy) = piece
    if not ay and not dx:
        return flipped(picture.resize(size, Image.Resampling.BOX), ax < 0, dy < 0)
    width, height = (math.ceil(math.hypot(*edge) * scale) for edge in (piece.across, piece.down))
    left, top, _, _ = piece.bounds()
    area = (ax * dy - ay * dx) * scale
    a, b, d, e = dy * width / area, -dx * width / area, -ay * height / area, ax * height / area
    start_x, start_y = (left - x) * scale, (top - y) * scale
    inverse = (a, b, a * start_x + b * start_y, d, e, d * start_x + e * start_y)
    small = picture.resize((width, height), Image.Resampling.BOX)
    return small.transform(size, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR)
