"""The mouse and the keyboard in the grid."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from assetkeep_tray.window.actions.dragging import drag_assets
from assetkeep_tray.window.grid.canvas import Canvas
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.navigation import Destination

Key = Qt.Key
Modifiers = Qt.KeyboardModifier
CONTROL, SHIFT, NO_MODIFIER = Modifiers.ControlModifier, Modifiers.ShiftModifier, Modifiers.NoModifier
ARROWS = Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down


class Grid(Canvas):
    activated = Signal()
    menu_wanted = Signal(QPoint)
    typed = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setAccessibleName("Assets")
        self.viewport().setMouseTracking(True)
        self._anchor_row = 0
        self._current_id: int | None = None
        self._pressed_at: QPoint | None = None
        self._awaited_row: int | None = None
        self._unpacking = context.session.lane(latest_only=True)
        self._results.view_changed.connect(lambda: self._await(None))
        self._results.replaced.connect(self._start_again)
        self._results.changed.connect(self._find_current)
        context.navigation.arrived.connect(self._arrive)

    def enter(self) -> None:
        """Takes the keyboard, and selects the first asset if none is."""
        self.setFocus()
        if self._results.shown != self._results.view:
            self._await(0)
        elif not self._selection.assets and self._results.total:
            self._move_to(self.rows_in_view().start)

    def select_all(self) -> None:
        self._selection.choose_rows(range(self._results.total))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row, held = self.row_at(event.position().toPoint()), event.modifiers()
        if event.button() == Qt.MouseButton.BackButton:
            self._context.navigation.back()
        elif row is None or not (hit := self._results.at(row)):
            if not held:
                self._selection.clear()
        elif held & SHIFT:
            self._move_to(row, held)
        elif held & CONTROL:
            self._make_current(row)
            self._selection.toggle(hit)
        else:
            # What is selected already stays so until the release, as this may be the start of a drag.
            self._make_current(row)
            if not self._selection.has(hit):
                self._selection.choose([hit])
            if event.button() == Qt.MouseButton.LeftButton:
                self._pressed_at = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, start = event.position().toPoint(), self._pressed_at
        self.hover(self.row_at(point))
        if start is not None and (point - start).manhattanLength() >= QApplication.startDragDistance():
            self._pressed_at = None
            thumbnail = self.thumbnails.get(self._current_id or 0)
            drag_assets(self, self._unpacking, self._selection.ids, thumbnail.image if thumbnail else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and len(self._selection.assets) > 1:
            self._move_to(self.current_row)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() or self.row_at(event.position().toPoint()) is None:
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.activated.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._selection.assets:
            by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
            beside = self.viewport().mapToGlobal(self.area_of(self.current_row).center())
            self.menu_wanted.emit(beside if by_key else event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & CONTROL:
            self.resize_tiles(self.tiling.side + event.angleDelta().y() // 8)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if (row := self._row_for(Key(event.key()))) is not None:
            starting = not (self._selection.assets or held & CONTROL) and event.key() in ARROWS
            self._move_to(self.current_row if starting else row, held)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.key() == Key.Key_Escape:
            self._selection.clear()
        elif event.key() in (Key.Key_Return, Key.Key_Enter):
            self.activated.emit()
        elif event.key() == Key.Key_Space:
            self._press_space(toggling=bool(held & CONTROL))
        elif event.text() and event.text().isprintable():
            self.typed.emit(event.text())
        else:
            event.ignore()

    def _press_space(self, *, toggling: bool) -> None:
        if not toggling:
            self._context.player.toggle()
        elif hit := self._results.at(self.current_row):
            self._selection.toggle(hit)

    def _row_for(self, key: Qt.Key) -> int | None:
        line, total = self.tiling.columns, self._results.total
        screen = line * max(1, self.viewport().height() // self.tiling.pitch)
        steps = {
            Key.Key_Left: -1,
            Key.Key_Right: 1,
            Key.Key_Up: -line if self.current_row >= line else 0,
            Key.Key_Down: line,
            Key.Key_PageUp: -screen,
            Key.Key_PageDown: screen,
            Key.Key_Home: -total,
            Key.Key_End: total,
        }
        return min(max(self.current_row + steps[key], 0), total - 1) if key in steps and total else None

    def _move_to(self, row: int, held: Qt.KeyboardModifier = NO_MODIFIER) -> None:
        anchor = self._anchor_row
        self._make_current(row)
        self.scroll_to(row)
        if held & SHIFT:
            self._anchor_row = anchor
            rows = range(min(anchor, row), max(anchor, row) + 1)
            self._selection.choose_rows(rows, adding=bool(held & CONTROL))
        elif not held & CONTROL:
            self._selection.choose_rows(range(row, row + 1))

    def _make_current(self, row: int) -> None:
        hit = self._results.at(row)
        self.current_row = self._anchor_row = row
        self._current_id = hit.id if hit else None
        self.setAccessibleDescription(hit.name if hit else "")
        self.viewport().update()

    def _start_again(self) -> None:
        self.verticalScrollBar().setValue(0)
        self._make_current(0)

    def _await(self, row: int | None) -> None:
        self._awaited_row = row

    def _arrive(self, destination: Destination) -> None:
        self._await(destination.row)
        self._find_current()
        self.setFocus()

    def _find_current(self) -> None:
        """Goes to a row that was waited for, or else keeps to the same asset when the rows shift."""
        if self._awaited_row is not None and self._results.shown == self._results.view:
            row, self._awaited_row = self._awaited_row, None
            self._move_to(row, CONTROL if self._selection.assets else NO_MODIFIER)
            return
        found = (row for row, hit in self._results.held() if hit.id == self._current_id)
        row = next(found, max(0, min(self.current_row, self._results.total - 1)))
        anchor = max(0, self._anchor_row + row - self.current_row)
        self._make_current(row)
        self._anchor_row = anchor
