"""Drawing the results. Only what is on screen costs anything, so a million scroll like ten."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QMargins, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from assetkeep_shared.operations.finding import Hit
from assetkeep_shared.text import byte_size
from assetkeep_tray.style import Colours, colours
from assetkeep_tray.window.grid import tiles
from assetkeep_tray.window.parts.controls import tip
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.thumbnails import Thumbnails

RING = QMargins(4, 4, 4, 4)


class Canvas(QAbstractScrollArea):
    resized_tiles = Signal(int)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.thumbnails = Thumbnails(context.session, budget_bytes=48_000_000)
        self.current_row = 0
        self._context, self._results, self._selection = context, context.results, context.selection
        self._hovered: int | None = None
        side = int(str(context.session.preferences.value("tile", tiles.USUAL)))
        self.tiling = tiles.Tiling(self.width(), side, self.fontMetrics().height())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._results.changed.connect(self._fit_scroll_bar)
        self.thumbnails.changed.connect(self._redraw_assets)
        for changed in (self._selection.changed, context.player.changed):
            changed.connect(self.viewport().update)

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    def rows_in_view(self, lines_beyond: int = 0) -> range:
        beyond = lines_beyond * self.tiling.pitch
        bottom = self.top + self.viewport().height()
        return self.tiling.rows_between(self.top - beyond, bottom + beyond, self._results.total)

    def area_of(self, row: int) -> QRect:
        return self.tiling.area(row).translated(0, -self.top)

    def row_at(self, point: QPoint) -> int | None:
        return self.tiling.row_at(point + QPoint(0, self.top), self._results.total)

    def scroll_to(self, row: int) -> None:
        area = self.tiling.area(row)
        lowest = area.bottom() + tiles.GAP - self.viewport().height()
        self.verticalScrollBar().setValue(min(max(self.top, lowest), area.top() - tiles.GAP))

    def resize_tiles(self, side: int) -> None:
        side = min(max(side, tiles.SMALLEST), tiles.LARGEST)
        self._context.session.preferences.setValue("tile", side)
        self._retile(side)
        self.resized_tiles.emit(side)

    def hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._redraw(one for one in (self._hovered, row) if one is not None)
            self._hovered = row

    def scrollContentsBy(self, across: int, down: int) -> None:
        """Moves what is drawn already, so that only the strip that comes into view is painted."""
        self.viewport().scroll(0, down)
        self.hover(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._retile(self.tiling.side)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.hover(None)
        elif isinstance(event, QHelpEvent):
            row = self.row_at(event.pos())
            if row is not None and (hit := self._results.at(row)):
                text = tip(hit.name, byte_size(hit.size), hit.path)
                QToolTip.showText(event.globalPos(), text, self.viewport(), self.area_of(row))
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._ask_for_what_is_near()
        theme, region, top = colours(), event.region(), self.top
        rows = self.tiling.rows_between(
            top + event.rect().top(), top + event.rect().bottom(), self._results.total
        )
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row in rows:
                if region.intersects(self.area_of(row) + RING):
                    self._draw(painter, theme, row, self._results.at(row))

    def _ask_for_what_is_near(self) -> None:
        rows, near = self.rows_in_view(), self.rows_in_view(lines_beyond=2)
        self._results.need(near)
        soonest = (*rows, *range(rows.stop, near.stop), *range(near.start, rows.start))
        wanted = [hit.id for row in soonest if (hit := self._results.at(row))]
        self.thumbnails.need(wanted, self.tiling.picture * self.devicePixelRatioF())

    def _redraw(self, rows: Iterable[int]) -> None:
        for row in rows:
            self.viewport().update(self.area_of(row) + RING)

    def _redraw_assets(self, ids: list[int]) -> None:
        self._redraw(row for row in self.rows_in_view() if (hit := self._results.at(row)) and hit.id in ids)

    def _draw(self, painter: QPainter, theme: Colours, row: int, hit: Hit | None) -> None:
        area = self.area_of(row)
        picture = QRect(area.x(), area.y(), area.width(), self.tiling.side)
        if hit is None:
            tiles.draw_picture(painter, theme, picture, "other", None, self.tiling.picture)
            return
        selected = self._selection.has(hit)
        painter.setOpacity(0.45 if hit.availability else 1)
        tiles.draw_picture(
            painter, theme, picture, hit.file_type, self.thumbnails.get(hit.id), self.tiling.picture
        )
        painter.setOpacity(1)
        tiles.draw_caption(
            painter, theme, area.adjusted(0, self.tiling.side + 6, 0, 0), hit, selected=selected
        )
        if selected:
            tiles.draw_ring(painter, picture, theme.accent_hover, 3, 1.5)
        elif row == self._hovered or (row == self.current_row and self.hasFocus()):
            tiles.draw_ring(painter, picture, theme.muted, 1, 0.5)
        corner = picture.topLeft() + QPoint(6, 6)
        if hit.availability:
            tiles.draw_badge(
                painter, corner, "offline" if hit.availability == "offline" else "warning", "#b86e00"
            )
        elif selected and self._context.player.playing:
            tiles.draw_badge(painter, corner, "play", theme.accent)

    def _retile(self, side: int) -> None:
        """The asset at the top stays at the top."""
        before, line = self.tiling, self.top // self.tiling.pitch
        self.tiling = after = tiles.Tiling(self.viewport().width(), side, self.fontMetrics().height())
        self._fit_scroll_bar()
        if (before.columns, before.pitch) != (after.columns, after.pitch):
            self.verticalScrollBar().setValue(line * before.columns // after.columns * after.pitch)

    def _fit_scroll_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.tiling.height(self._results.total) - height))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(height)
        bar.setSingleStep(self.tiling.pitch // 4)
        self.viewport().update()
