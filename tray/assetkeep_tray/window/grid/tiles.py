"""Where the tiles lie, and how one is drawn."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from assetkeep_shared.operations.finding import Hit
from assetkeep_shared.operations.shapes import FileType
from assetkeep_shared.text import plain
from assetkeep_tray.style import Colours
from assetkeep_tray.window.parts.glyphs import draw_glyph
from assetkeep_tray.window.state.thumbnails import Thumbnail

MARGIN, GAP, INSET, RADIUS = 16, 12, 8, 8
SMALLEST, USUAL, LARGEST = 72, 132, 272


@dataclass(frozen=True)
class Tiling:
    """Tiles are at least `side` square, and widen to fill their line. Points count from the first line."""

    width: int
    side: int
    text_height: int

    @property
    def columns(self) -> int:
        return max(1, (self.width - MARGIN - 4 + GAP) // (self.side + GAP))

    @property
    def pitch(self) -> int:
        return self.side + 2 * self.text_height + 6 + GAP

    @property
    def picture(self) -> QSize:
        return QSize(self.side - 2 * INSET, self.side - 2 * INSET)

    def height(self, total: int) -> int:
        return -(-total // self.columns) * self.pitch + MARGIN

    def area(self, row: int) -> QRect:
        line, place = divmod(row, self.columns)
        step = (self.width - MARGIN - 4 + GAP) // self.columns
        return QRect(MARGIN + place * step, GAP + line * self.pitch, step - GAP, self.pitch - GAP)

    def rows_between(self, top: int, bottom: int, total: int) -> range:
        first, last = max(0, top // self.pitch), bottom // self.pitch
        return range(first * self.columns, min(total, (last + 1) * self.columns))

    def row_at(self, point: QPoint, total: int) -> int | None:
        line = self.rows_between(point.y(), point.y(), total)
        return next((row for row in line if self.area(row).contains(point)), None)


def draw_picture(
    painter: QPainter,
    theme: Colours,
    area: QRect,
    file_type: FileType,
    thumbnail: Thumbnail | None,
    box: QSize,
) -> None:
    """On a mid tone, as a preview may be all white or all black."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.tile))
    painter.drawRoundedRect(area, RADIUS, RADIUS)
    if thumbnail and thumbnail.image:
        density = painter.device().devicePixelRatioF()
        size = thumbnail.image.size()
        if thumbnail.fitted_to not in (None, box * density):
            size = size.scaled(box * density, Qt.AspectRatioMode.KeepAspectRatio)
        # A corner between two device pixels would blur the whole picture.
        left = round((area.x() + area.width() / 2) * density - size.width() / 2)
        top = round((area.y() + area.height() / 2) * density - size.height() / 2)
        target = QRectF(left / density, top / density, size.width() / density, size.height() / density)
        painter.drawImage(target, thumbnail.image)
    elif thumbnail:
        draw_glyph(painter, file_type, theme.muted, area, 28 if area.height() < 110 else 44)


def draw_ring(painter: QPainter, area: QRect, colour: str, width: float, outset: float) -> None:
    painter.setPen(QPen(QColor(colour), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ring = QRectF(area).adjusted(-outset, -outset, outset, outset)
    painter.drawRoundedRect(ring, RADIUS + outset, RADIUS + outset)


def draw_badge(painter: QPainter, corner: QPoint, glyph: str, colour: str) -> None:
    area = QRect(corner, QSize(22, 22))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(area)
    draw_glyph(painter, glyph, "white", area, 14)


def draw_caption(painter: QPainter, theme: Colours, area: QRect, hit: Hit, *, selected: bool) -> None:
    """The name, then its formats and its tags."""
    line = QRect(area.x() + 2, area.y(), area.width() - 4, area.height() // 2)
    stem = hit.name[: -len(hit.extension) - 1] if hit.extension else hit.name
    stem = stem.removesuffix(".gltf")
    _write(
        painter,
        line,
        plain(stem or hit.name),
        theme.link if selected else theme.text,
        Qt.TextElideMode.ElideMiddle,
    )
    font, small = painter.font(), QFont(painter.font())
    small.setPointSizeF(font.pointSizeF() * 0.85)
    painter.setFont(small)
    formats = dict.fromkeys(
        one.upper() for one in (hit.extension, *(other.extension for other in hit.variants))
    )
    if hit.tags:
        words = [hit.extension.upper() + f" +{len(formats) - 1}" * (len(formats) > 1)]
        words += [f"#{tag}" for tag in hit.tags[:6]]
    else:
        words = list(formats)
    _write(
        painter,
        line.translated(0, line.height()),
        plain("  ".join(words)),
        theme.muted,
        Qt.TextElideMode.ElideRight,
    )
    painter.setFont(font)


def _write(painter: QPainter, line: QRect, text: str, colour: str, cut: Qt.TextElideMode) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(
        line, Qt.AlignmentFlag.AlignVCenter, painter.fontMetrics().elidedText(text, cut, line.width())
    )
