"""What the pages of the details pane are made of."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from assetkeep_shared.operations.shapes import Asset
from assetkeep_shared.text import plain
from assetkeep_tray.style import colours, label
from assetkeep_tray.window.grid.tiles import draw_picture
from assetkeep_tray.window.parts.controls import Do, GlyphButton, Line, paragraph
from assetkeep_tray.window.parts.layouts import Part, column, panel, row
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.thumbnails import Thumbnails

PREVIEW_HEIGHT = 232
NAME_WIDTH = 92


class Preview(QWidget):
    """One asset large, or the first few side by side."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._assets: list[Asset] = []
        self._player, self._played = context.player, 0.0
        self._thumbnails = Thumbnails(context.session, budget_bytes=4_000_000)
        self._thumbnails.changed.connect(lambda _: self.update())
        self._player.changed.connect(lambda: self._advance(0))
        self._player.advanced.connect(self._advance)
        self.setFixedHeight(PREVIEW_HEIGHT)

    def show_assets(self, assets: list[Asset]) -> None:
        self._assets = assets[:4]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        across = 1 if len(self._assets) == 1 else 2
        down = 1 if len(self._assets) <= 2 else 2
        cell = QSize((self.width() + 6) // across - 6, (self.height() + 6) // down - 6)
        box = (cell - QSize(20, 20)).boundedTo(QSize(256, 256))
        self._thumbnails.need([asset.id for asset in self._assets], box * self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, asset in enumerate(self._assets):
                line, place = divmod(position, across)
                area = self.rect().translated(place * (cell.width() + 6), line * (cell.height() + 6))
                area.setSize(cell)
                draw_picture(painter, colours(), area, asset.file_type, self._thumbnails.get(asset.id), box)
            if self._player.playing:
                x = (self.width() - box.width()) // 2 + round(self._played * box.width())
                painter.fillRect(x, 16, 2, self.height() - 32, QColor(colours().accent_hover))

    def _advance(self, share: float) -> None:
        self._played = share
        self.update()


def section(title: str, *parts: Part) -> QFrame:
    return panel(column(label(title, "heading"), *parts, gap=6))


def table(facts: Mapping[str, str | QWidget | None]) -> QFrame:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(6)
    grid.setColumnStretch(1, 1)
    for line, (name, value) in enumerate((name, value) for name, value in facts.items() if value):
        heading = Line(name, "muted")
        heading.setFixedWidth(NAME_WIDTH)
        grid.addWidget(heading, line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(paragraph(value) if isinstance(value, str) else value, line, 1)
    return panel(grid)


def chip(text: str, remove: Do) -> QFrame:
    cross = GlyphButton("close", f"Remove {text}", remove, 18)
    return panel(row(Line(plain(text, 40)), cross, gap=2, margins=(10, 2, 3, 2)), "chip")


def notice(text: str, *more: QWidget) -> QFrame:
    return panel(column(paragraph(text), *more, margins=(10, 8, 10, 8)), "notice")


def stack(widgets: Iterable[QWidget]) -> QFrame:
    return panel(column(*widgets, gap=5))
