"""Questions. None of them waits: each calls back when it is answered."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QListWidget, QWidget

from assetkeep_shared.text import plain
from assetkeep_tray.window.parts.controls import Do, Field, paragraph, push
from assetkeep_tray.window.parts.layouts import STRETCH, Part, column, row


def front(parent: QWidget) -> QWidget:
    """The settings share the main window's commands, and an answer belongs over whichever was used."""
    active = QApplication.activeWindow()
    return active if isinstance(active, QDialog) and not active.isModal() else parent.window()


class Question(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str, *parts: Part, refusal: str = "Cancel") -> None:
        super().__init__(front(parent))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(plain(title, 80))
        self.confirm = push(verb, self.accept, "primary")
        self.confirm.setDefault(True)
        self.refuse = push(refusal, self.reject)
        self.refuse.setAutoDefault(True)
        buttons = row(STRETCH, self.refuse, self.confirm)
        self.setLayout(
            column(paragraph(title, "title"), *parts, 6, buttons, gap=12, margins=(24, 22, 24, 20))
        )
        self.setMinimumWidth(500)
        self.confirm.setFocus()

    def ask(self, then: Do) -> None:
        self.accepted.connect(then)
        self.ensurePolished()
        width = self.minimumSizeHint().expandedTo(self.minimumSize()).width()
        self.resize(width, self.heightForWidth(width))
        self.open()

    def require(self, field: Field) -> None:
        def check() -> None:
            self.confirm.setEnabled(bool(field.text().strip()))

        field.textChanged.connect(check)
        field.setFocus()
        check()


def confirm(parent: QWidget, title: str, explanation: str, verb: str, then: Do) -> None:
    Question(parent, title, verb, paragraph(explanation, "muted")).ask(then)


def ask_name(parent: QWidget, title: str, verb: str, then: Callable[[str], object], name: str = "") -> None:
    field = Field("Name")
    field.setText(name)
    field.selectAll()
    question = Question(parent, title, verb, field)
    question.require(field)
    question.ask(lambda: then(field.text().strip()))


def ask_folder(parent: QWidget, title: str, then: Callable[[str], object], start: str = "") -> None:
    chooser = QFileDialog(front(parent), title, start or QDir.homePath())
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.setFileMode(QFileDialog.FileMode.Directory)
    chooser.setOption(QFileDialog.Option.ShowDirsOnly)
    chooser.accepted.connect(lambda: then(QDir.toNativeSeparators(chooser.selectedFiles()[0])))
    chooser.open()


class Picker(Question):
    """Type a name, or go down to one of those that are offered."""

    def __init__(self, parent: QWidget, title: str, verb: str, hint: str, names: Iterable[str]) -> None:
        self._field, self._list = Field(hint), QListWidget()
        self._names = list(names)
        super().__init__(parent, title, verb, self._field, self._list)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setVisible(bool(self._names))
        self._list.currentTextChanged.connect(lambda name: self._field.setText(name or self._field.text()))
        self._list.itemDoubleClicked.connect(self.accept)
        self._field.textEdited.connect(self._narrow)
        self.require(self._field)
        self._narrow("")

    def pick(self, then: Callable[[str], object]) -> None:
        self.ask(lambda: then(self._field.text().strip()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._list.setCurrentRow(min(max(self._list.currentRow() + step, 0), self._list.count() - 1))
        else:
            super().keyPressEvent(event)

    def _narrow(self, typed: str) -> None:
        self._list.clear()
        self._list.addItems([name for name in self._names if typed.strip().casefold() in name.casefold()])
