"""The undo history, which the user shares with assistants."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QFont, QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from assetkeep_shared.operations.organising import History, HistoryEntry, ListHistory, UndoEntry
from assetkeep_shared.text import plain
from assetkeep_tray.style import colours, label
from assetkeep_tray.window.parts.controls import paragraph, push
from assetkeep_tray.window.parts.layouts import column
from assetkeep_tray.window.state.session import Session

_PADDING = 8


class _Wrapped(QStyledItemDelegate):
    """Qt measures a row as if the style sheet gave it no padding, and then cuts its last word off."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        narrower = QStyleOptionViewItem(option)
        narrower.rect = option.rect.adjusted(_PADDING, 0, -_PADDING, 0)
        return super().sizeHint(narrower, index)


class HistoryPane(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, session.lane(latest_only=True)
        self._entries: list[HistoryEntry] = []
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setItemDelegate(_Wrapped(self.list))
        self.list.setAccessibleName("History")
        self.list.setProperty("role", "bare")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.undo = push("Undo this change", self._undo)
        about = paragraph("Newest first. What an assistant did starts with “MCP”.", "muted")
        heading = column(label("History", "title"), about, gap=2, margins=(8, 0, 8, 0))
        self.setLayout(column(heading, self.list, self.undo, gap=10, margins=(8, 14, 8, 12)))
        self.list.currentRowChanged.connect(self._enable)
        session.library_changed.connect(self._fetch)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self._fetch()

    @property
    def _chosen(self) -> HistoryEntry | None:
        return self._entries[row] if (row := self.list.currentRow()) >= 0 else None

    def _fetch(self) -> None:
        if self.isVisible():
            self._lane.send(ListHistory(), self._draw)

    def _draw(self, history: History) -> None:
        if history.items == self._entries:
            return
        chosen, top = self._chosen, self.list.verticalScrollBar().value()
        self.list.clear()
        self._entries = history.items
        struck = QFont(self.font())
        struck.setStrikeOut(True)
        for entry in history.items:
            item = QListWidgetItem(plain(entry.label), self.list)
            if entry.undone:
                item.setFont(struck)
                item.setForeground(QColor(colours().muted))
            if chosen and chosen.id == entry.id:
                self.list.setCurrentItem(item)
        self.list.verticalScrollBar().setValue(top)

    def _enable(self) -> None:
        self.undo.setEnabled(bool(self._chosen and not self._chosen.undone))

    def _undo(self) -> None:
        if self._chosen:
            self._session.edits.send(UndoEntry(id=self._chosen.id))
