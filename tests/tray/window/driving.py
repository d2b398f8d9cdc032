"""Using the real window as a person would, and reading what it shows."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit

from assetkeep_shared.operations.browsing import GetAsset
from assetkeep_shared.operations.finding import ListAssets
from assetkeep_tray.window.state.lanes import Lane
from assetkeep_tray.window.window import LibraryWindow
from tests.harness.needs import program

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def pause(milliseconds):
    """Unlike QTest's waits, an event loop lets other Python threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def until(check, seconds=30):
    """The first true result of `check`, while the window goes on working."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the window never showed it"
        pause(5)
    return result


def texts(within):
    """All the words on the labels and buttons that can be seen."""
    widgets = [*within.findChildren(QLabel), *within.findChildren(QAbstractButton)]
    found = [widget.text() for widget in widgets if widget.isVisible() and widget.text()]
    return [text.replace("\N{ZERO WIDTH SPACE}", "") for text in found]


def sees(within, words):
    return until(lambda: any(words in text for text in texts(within)))


def press(within, name):
    """Clicks the last button of that text or accessible name."""

    def buttons():
        usable = (one for one in within.findChildren(QAbstractButton) if one.isVisible() and one.isEnabled())
        return [one for one in usable if name in (one.text(), one.accessibleName())]

    QTest.mouseClick(until(buttons)[-1], LEFT)


class Driver:
    def __init__(self, home, link=""):
        self.window = LibraryWindow(home)
        self.grid, self.context = self.window.grid, self.window.context
        self.window.summon(link)
        until(lambda: self.context.session.state and self.window.isActiveWindow())
        self.settled()

    def close(self):
        for dialog in self.window.findChildren(QDialog):
            dialog.close()
        self.window.close()

    def discard(self):
        """Ends its threads, once its daemon has stopped."""
        pause(20)
        for lane in self.window.findChildren(Lane):
            lane.finish()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settled(self):
        until(lambda: self.context.results.shown == self.context.results.view)

    @property
    def names(self):
        """Of the tiles on screen."""
        hits = map(self.context.results.at, self.grid.rows_in_view())
        return [hit.name for hit in hits if hit] if self.grid.isVisible() else []

    @property
    def selected(self):
        return sorted(asset.name for asset in self.context.selection.assets.values())

    def shows(self, *names):
        until(lambda: sorted(self.names) == sorted(names))

    def keys(self, *sequences):
        for sequence in sequences:
            key = QKeySequence(sequence)[0]
            QTest.keyClick(until(QApplication.focusWidget), key.key(), key.keyboardModifiers())

    def type(self, text):
        for character in text:
            QTest.keyClicks(until(QApplication.focusWidget), character)

    def search(self, text):
        self.keys("Ctrl+F", "Backspace")
        self.type(text)
        self.settled()

    def tile(self, name):
        until(lambda: name in self.names)
        return self.grid.area_of(self.grid.rows_in_view()[self.names.index(name)]).center()

    def click(self, name, held=NO_KEY):
        point = self.tile(name)
        QTest.mouseClick(self.grid.viewport(), LEFT, held, point)
        self.grid.setFocus()

    def entry(self, name):
        return next((one for one in self.window.sidebar.entries() if one.text(0) == name), None)

    def place(self, name):
        entry, sidebar = until(lambda: self.entry(name)), self.window.sidebar
        sidebar.scrollToItem(entry)
        return sidebar.visualItemRect(entry).center()

    def visit(self, name):
        point = self.place(name)
        QTest.mouseClick(self.window.sidebar.viewport(), LEFT, NO_KEY, point)
        self.settled()

    def unfold(self, name):
        point = QPoint(16 + 14 * until(lambda: self.entry(name)).depth, self.place(name).y())
        QTest.mouseClick(self.window.sidebar.viewport(), LEFT, NO_KEY, point)

    def filter(self, pill, choice):
        menu = self.window.filters.pills[pill].menu()
        menu.popup(self.window.geometry().center())
        action = next(one for one in menu.actions() if one.text().partition("\t")[0] == choice)
        QTest.mouseClick(menu, LEFT, NO_KEY, menu.actionGeometry(action).center())
        self.settled()
        return action.text()

    def dialog(self):
        dialog = until(QApplication.activeModalWidget)
        until(dialog.isActiveWindow)
        return dialog

    def answer(self, text=""):
        """Types into the open dialog, and presses Enter."""
        dialog = self.dialog()
        behind = dialog.parentWidget()
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit).setText(str(text))
            dialog.accept()
        else:
            self.type(str(text))
            self.keys("Return")
        until(lambda: QApplication.activeModalWidget() is not dialog)
        # Qt loses track of the focus when a dialog closes sooner than any person could close it.
        until(lambda: pause(50) or QApplication.activeWindow() or behind.activateWindow())

    def toast(self, words):
        return until(lambda: [one for one in self.window.toasts.shown if words in " ".join(texts(one))])[-1]


def drag(screen, source, start, target, end):
    """With the real pointer, from a point in one widget to a point in another, or on the screen."""
    first, last = source.mapToGlobal(start) if source else start, target.mapToGlobal(end) if target else end
    words = ["mousemove", first.x(), first.y(), "sleep", 0.1, "mousedown", 1]
    for point in (
        first + QPoint(-15, 3),
        first + QPoint(-30, 6),
        last + QPoint(8, 0),
        last + QPoint(4, 0),
        last,
    ):
        words += ["sleep", 0.08, "mousemove", point.x(), point.y()]
    pointer = screen.run(program("xdotool"), *map(str, [*words, "sleep", 0.25, "mouseup", 1]))
    until(lambda: pointer.poll() is not None)
    pause(20)


def found(daemon, name):
    [asset] = daemon.call(ListAssets(name_contains=name, extension=name.rpartition(".")[2])).items
    return daemon.call(GetAsset(id=asset.id))
