"""The settings. Every change is in force at once, so there is nothing to confirm."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QListWidget, QStackedWidget, QWidget

from assetkeep_tray.window.actions.commands import Commands
from assetkeep_tray.window.parts.layouts import column, panel, row, scrolling
from assetkeep_tray.window.settings.assistants import AssistantsPage
from assetkeep_tray.window.settings.folders import FoldersPage
from assetkeep_tray.window.settings.general import GeneralPage
from assetkeep_tray.window.settings.page import Page
from assetkeep_tray.window.settings.search import SearchPage
from assetkeep_tray.window.state.session import Session


class SettingsDialog(QDialog):
    def __init__(self, window: QWidget, session: Session, commands: Commands) -> None:
        super().__init__(window)
        self.setWindowTitle("Settings")
        self._session = session
        self.pages: dict[str, Page] = {
            "Assistants": AssistantsPage(session, commands.files),
            "Folders": FoldersPage(session, commands),
            "Search": SearchPage(session),
            "General": GeneralPage(session),
        }
        self._names, stack = QListWidget(), QStackedWidget()
        self._names.setProperty("role", "bare")
        self._names.setAccessibleName("Pages")
        self._names.ensurePolished()
        for name, page in self.pages.items():
            self._names.addItem(name)
            stack.addWidget(scrolling(page))
        side = panel(column(self._names, margins=(10, 16, 10, 10)), "middle")
        side.setFixedWidth(160)
        self.setLayout(row(side, stack, gap=0))
        self._names.setCurrentRow(0)
        self._names.currentRowChanged.connect(stack.setCurrentIndex)
        self._names.currentRowChanged.connect(self._draw)
        session.state_changed.connect(self._draw)
        session.lost.connect(self.close)
        self.setMinimumSize(760, 420)
        self.resize(820, min(760, window.screen().availableGeometry().height() - 80))

    def turn_to(self, name: str) -> None:
        self._names.setCurrentRow(list(self.pages).index(name))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw()

    def _draw(self) -> None:
        if self._session.state and self.isVisible():
            list(self.pages.values())[self._names.currentRow()].draw(self._session.state)
