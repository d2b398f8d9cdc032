"""Toasts drawn in a corner of the screen, where the desktop offers none with buttons."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from assetkeep_tray.style import breakable, button, label, logo

WIDTH = 380
MARGIN = 14
MOST_SHOWN = 4


class ToastStack(QObject):
    """`{key, …}` shows or replaces a toast, and `{key}` withdraws it. Replies are `[key, button]`."""

    def __init__(self, reply: Callable[[Any], None]) -> None:
        super().__init__()
        self._reply = reply
        self._shown: dict[str, ToastWindow] = {}

    def receive(self, toast: dict[str, Any]) -> None:
        key = toast.pop("key")
        if not toast:
            self._close(key, None)
            return
        if key not in self._shown:
            self._shown[key] = ToastWindow(partial(self._close, key))
        self._shown[key].fill(**toast)
        if len(self._shown) > MOST_SHOWN:
            self._close(next(iter(self._shown)), None)
        self._arrange()

    def _close(self, key: str, pressed: str | None) -> None:
        if window := self._shown.pop(key, None):
            window.hide()
            window.deleteLater()
            self._reply([key, pressed])
            self._arrange()

    def _arrange(self) -> None:
        area, taken = QApplication.primaryScreen().availableGeometry(), MARGIN
        for window in self._shown.values():
            top = area.bottom() - taken - window.height() if sys.platform == "win32" else area.top() + taken
            window.move(area.right() - MARGIN - WIDTH, top)
            window.show()
            taken += window.height() + MARGIN // 2


class ToastWindow(QWidget):
    def __init__(self, close: Callable[[str | None], None]) -> None:
        kind = Qt.WindowType
        super().__init__(
            f=kind.Tool | kind.FramelessWindowHint | kind.WindowStaysOnTopHint | kind.WindowDoesNotAcceptFocus
        )
        self.setWindowTitle("Assetkeep notice")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        # X11 without a compositor would paint the rounded corners black.
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, QApplication.platformName() != "xcb")
        self._close = close
        self._labels: list[str] = []
        self._title, self._body = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self._progress = QProgressBar(textVisible=False)
        self._buttons = QHBoxLayout()
        self._buttons.addStretch()
        self._expiry = QTimer(self)
        self._expiry.timeout.connect(lambda: None if self.underMouse() else close(None))
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(self._card())

    def fill(self, title: str, body: str, buttons: list[str], percent: int | None, seconds: float) -> None:
        self._title.setText(breakable(title))
        self._body.setText(breakable(body))
        self._body.setVisible(bool(body))
        self._progress.setVisible(percent is not None)
        self._progress.setValue(percent or 0)
        # Replacing a button between press and release would lose the click.
        if buttons != self._labels:
            self._offer(buttons)
        if seconds:
            self._expiry.start(round(seconds * 1000))
        self.ensurePolished()
        self.setFixedSize(WIDTH, self.heightForWidth(WIDTH))

    def _card(self) -> QFrame:
        dismiss = button("×", "quiet")
        dismiss.setAccessibleName("Dismiss")
        dismiss.clicked.connect(lambda: self._close(None))
        card = QFrame()
        card.setProperty("role", "card")
        grid = QGridLayout(card)
        grid.setContentsMargins(14, 12, 12, 12)
        grid.setHorizontalSpacing(12)
        grid.setColumnStretch(1, 1)
        grid.addWidget(logo(36), 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self._title, 0, 1)
        grid.addWidget(dismiss, 0, 2, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self._body, 1, 1, 1, 2)
        grid.addWidget(self._progress, 2, 1, 1, 2)
        grid.addLayout(self._buttons, 3, 1, 1, 2)
        return card

    def _offer(self, labels: list[str]) -> None:
        self._labels = labels
        while (item := self._buttons.takeAt(1)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for text in labels:
            made = button(text)
            made.clicked.connect(lambda _, text=text: self._close(text))
            self._buttons.addWidget(made)
            made.show()
