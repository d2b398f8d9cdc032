"""`python -m assetkeep_tray.popups KIND`: reads lines of JSON from the tray, and answers in the same way.

A popup ends when its input does, so that none outlives its question or the tray.
"""

import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QCursor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from assetkeep_shared.pipes import claim_stdin
from assetkeep_tray.style import application


class Inbox(QObject):
    received = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lines = claim_stdin()

    def listen(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        for line in self.lines:
            self.received.emit(json.loads(line))
        # Asking Qt to quit would close the window, and closing is an answer.
        os._exit(0)


def reply(value: Any) -> None:
    print(json.dumps(value), flush=True)


def ask_approval(first: Any, inbox: Inbox) -> None:
    from assetkeep_shared.operations.importing import Approval
    from assetkeep_tray.popups.approval import ApprovalCard

    card = ApprovalCard(Approval.model_validate(first))
    card.setWindowFlags(Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
    card.answered.connect(lambda allowed: QApplication.exit(int(allowed)))
    reply(_run(card, "Allow this import? – Assetkeep") == 1)


def choose_folder(first: Any, inbox: Inbox) -> None:
    reply(QFileDialog.getExistingDirectory(None, "Add a folder to Assetkeep", first))


def show_connection(first: Any, inbox: Inbox) -> None:
    from assetkeep_tray.popups.connection import ConnectionCard

    _run(ConnectionCard(**first), "Connect a client – Assetkeep")


def show_toasts(first: Any, inbox: Inbox) -> None:
    from assetkeep_tray.popups.toasts import ToastStack

    stack = ToastStack(reply)
    stack.receive(first)
    inbox.received.connect(stack.receive)
    QApplication.setQuitOnLastWindowClosed(False)
    inbox.listen()
    QApplication.exec()


def _run(window: QWidget, title: str) -> int:
    window.setWindowTitle(title)
    window.setFixedHeight(window.heightForWidth(window.width()))
    screen = QApplication.screenAt(QCursor.pos()) or QApplication.primaryScreen()
    window.move(screen.availableGeometry().center() - window.rect().center())
    QShortcut(QKeySequence("Esc"), window).activated.connect(window.close)
    window.show()
    window.raise_()
    window.activateWindow()
    QApplication.alert(window)
    return QApplication.exec()


POPUPS: dict[str, Callable[[Any, Inbox], None]] = {
    "approval": ask_approval,
    "folder": choose_folder,
    "connection": show_connection,
    "toasts": show_toasts,
}


def main() -> None:
    kind = sys.argv[1]
    if kind == "toasts":
        # Otherwise macOS gives the process a Dock icon and the keyboard.
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    application()
    inbox = Inbox()
    first = json.loads(inbox.lines.readline())
    if kind != "toasts":
        inbox.listen()
    POPUPS[kind](first, inbox)
    # Python aborts if it shuts down while a thread still waits on stdin.
    os._exit(0)


if __name__ == "__main__":
    main()
