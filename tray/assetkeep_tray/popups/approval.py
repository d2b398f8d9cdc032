"""Asking the user whether an assistant may import something."""

import math
import time

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from assetkeep_shared.operations.importing import Approval
from assetkeep_shared.text import byte_size, counted
from assetkeep_tray import wording
from assetkeep_tray.style import breakable, button, label, logo

WIDTH = 480
ARMING_MILLISECONDS = 600
LONGEST_PATH = 600


class ApprovalCard(QWidget):
    """It may appear while the user types or clicks, so no key reaches its buttons, and Allow waits."""

    answered = Signal(bool)

    def __init__(self, approval: Approval) -> None:
        super().__init__()
        self._expires_at = approval.expires_at
        self.allow, self.deny = button("Allow", "primary"), button("Deny")
        self.allow.setEnabled(False)
        self.allow.clicked.connect(lambda: self.answered.emit(True))
        self.deny.clicked.connect(lambda: self.answered.emit(False))
        self.countdown = label(role="muted")
        self._time_left = QProgressBar(textVisible=False, maximum=max(1, self._milliseconds_left()))

        column = QVBoxLayout(self)
        column.setContentsMargins(24, 22, 24, 20)
        column.setSpacing(16)
        column.addLayout(_heading(approval))
        column.addWidget(_facts(approval))
        column.addWidget(self._time_left)
        column.addLayout(self._footer())
        self.setFixedWidth(WIDTH)

        ticker = QTimer(self, interval=100)
        ticker.timeout.connect(self._tick)
        ticker.start()
        self._tick()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(ARMING_MILLISECONDS, self, lambda: self.allow.setEnabled(True))
        super().showEvent(event)

    def _footer(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(8)
        row.addWidget(self.countdown, stretch=1)
        for each in (self.deny, self.allow):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setMinimumWidth(96)
            row.addWidget(each)
        return row

    def _milliseconds_left(self) -> int:
        return max(0, round((self._expires_at - time.time()) * 1000))

    def _tick(self) -> None:
        left = self._milliseconds_left()
        self._time_left.setValue(left)
        self.countdown.setText(f"Expires in {counted(math.ceil(left / 1000), 'second')}")


def _heading(approval: Approval) -> QHBoxLayout:
    words = QVBoxLayout()
    words.setSpacing(3)
    words.addWidget(
        label(f"{breakable(wording.client_name(approval.client))} asks to import", "title", wrap=True)
    )
    words.addWidget(label("It could then search, preview and export these files.", "muted", wrap=True))
    row = QHBoxLayout()
    row.setSpacing(14)
    row.addWidget(logo(44), alignment=Qt.AlignmentFlag.AlignTop)
    row.addLayout(words, stretch=1)
    return row


def _facts(approval: Approval) -> QFrame:
    card = QFrame()
    card.setProperty("role", "card")
    grid = QGridLayout(card)
    grid.setContentsMargins(16, 14, 16, 14)
    grid.setHorizontalSpacing(20)
    grid.setVerticalSpacing(8)
    grid.setColumnStretch(1, 1)
    bound = "" if approval.counted_all else "at least "
    facts = {
        "Path": label(breakable(wording.middle_cut(approval.path, LONGEST_PATH)), "strong", wrap=True),
        "Files": label(f"{bound}{approval.file_count:,}"),
        "Packages": label(f"{bound}{approval.package_count:,}"),
        "Total size": label(bound + byte_size(approval.total_size)),
        "Into": label(breakable(wording.target(approval)), wrap=True),
    }
    for row, (name, value) in enumerate(facts.items()):
        grid.addWidget(label(name, "muted"), row, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(value, row, 1)
    if not approval.counted_all:
        grid.addWidget(label("This folder is too large to count in full.", "warning"), len(facts), 0, 1, 2)
    return card
