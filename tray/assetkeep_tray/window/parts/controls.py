"""Buttons, fields and labels. All take their text as it is, never as markup or as a shortcut."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QWidget,
)

from assetkeep_shared.text import plain
from assetkeep_tray.style import breakable, button, colours, label
from assetkeep_tray.window.parts.glyphs import draw_glyph

LONGEST_NAME, LONGEST_PROSE = 200, 4000
Do = Callable[[], object]


def tip(*lines: str) -> str:
    """Qt guesses whether a tooltip is markup, so this always is."""
    return "<qt>" + "<br>".join(html.escape(plain(line)) for line in lines if line) + "</qt>"


def caption(text: str, limit: int = 60) -> str:
    """For a menu, a tab or a button, where & would mark a shortcut."""
    return plain(text, limit).replace("&", "&&")


def push(text: str, do: Do, role: str = "") -> QPushButton:
    made = button(plain(text, 60), role)
    made.clicked.connect(lambda: do())
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def link(text: str, do: Do) -> QPushButton:
    made = push(text, do, "link")
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    made.setToolTip(tip(text))
    return made


def entry(menu: QMenu, text: str, do: Do) -> QAction:
    made = menu.addAction(text)
    made.triggered.connect(lambda: do())
    return made


def paragraph(text: str = "", role: str = "") -> QLabel:
    """Wraps anywhere, so that a long name never widens its pane."""
    made = label(breakable(plain(text, 2000)), role, wrap=True)
    made.setMinimumWidth(40)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Line(QLabel):
    """One line, cut short where there is no room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(plain(text))
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Glyph(QWidget):
    """`tone` names one of the theme's colours."""

    def __init__(self, name: str, side: int = 16, tone: str = "muted") -> None:
        super().__init__()
        self.name, self._tone = name, tone
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_glyph(painter, self.name, getattr(colours(), self._tone), self.rect(), self.width())


class GlyphButton(QToolButton):
    def __init__(self, glyph: str, name: str, do: Do = lambda: None, side: int = 32) -> None:
        super().__init__()
        self.glyph = glyph
        self.describe(name)
        self.setFixedSize(side, side)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: do())

    def describe(self, name: str) -> None:
        self.setAccessibleName(name)
        self.setToolTip(tip(name))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setOpacity(0.85 if self.isEnabled() else 0.25)
            draw_glyph(painter, self.glyph, colours().text, self.rect(), 18 if self.width() > 26 else 14)


class Field(QLineEdit):
    """While it has no typing of its own to take back, the keys for undo and redo act on the library."""

    def __init__(self, placeholder: str, longest: int = LONGEST_NAME) -> None:
        super().__init__(placeholderText=placeholder, maxLength=longest)
        self.setAccessibleName(placeholder)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            undoing = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            if undoing and not (self.isUndoAvailable() or self.isRedoAvailable()):
                return False
        return super().event(event)


class Notes(QPlainTextEdit):
    left = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setAccessibleName(placeholder)
        self.textChanged.connect(self._keep_within_limit)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def _keep_within_limit(self) -> None:
        if len(self.toPlainText()) > LONGEST_PROSE:
            self.undo()
            QToolTip.showText(self.mapToGlobal(QPoint()), f"There is room for {LONGEST_PROSE:,} characters.")


class Switch(QCheckBox):
    def __init__(self, name: str, flipped: Callable[[bool], object] = bool) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(QSize(42, 26))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: flipped(self.isChecked()))

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on = colours(), self.isChecked()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            if self.hasFocus():
                painter.setPen(QColor(theme.accent))
                painter.drawRoundedRect(QRectF(0.5, 0.5, 41, 25), 12.5, 12.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if on else "#8f8f9f"))
            painter.drawRoundedRect(QRect(3, 3, 36, 20), 10, 10)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QRect(21 if on else 5, 5, 16, 16))
