"""Puts the panes together, and chooses which screen the state calls for."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeySequence,
    QShortcut,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from assetkeep_shared.paths import Home
from assetkeep_tray.style import choose_theme
from assetkeep_tray.window.actions import dragging
from assetkeep_tray.window.actions.commands import Commands
from assetkeep_tray.window.details.history import HistoryPane
from assetkeep_tray.window.details.pane import DetailsPane
from assetkeep_tray.window.frame.banners import Banners
from assetkeep_tray.window.frame.menus import fill_menu_bar
from assetkeep_tray.window.frame.overlays import Approvals, Toasts, drop_outline
from assetkeep_tray.window.frame.screens import Gone, NothingFound, Welcome
from assetkeep_tray.window.frame.status_bar import StatusBar
from assetkeep_tray.window.frame.toolbar import Toolbar
from assetkeep_tray.window.grid.filters import FilterBar
from assetkeep_tray.window.grid.grid import Grid
from assetkeep_tray.window.parts.controls import Do
from assetkeep_tray.window.parts.layouts import Growing, column, panel
from assetkeep_tray.window.settings.dialog import SettingsDialog
from assetkeep_tray.window.sidebar.sidebar import Sidebar
from assetkeep_tray.window.sidebar.tree import Entry
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.view import Place

USUAL_SIZE = QSize(1340, 840)


class LibraryWindow(QMainWindow):
    def __init__(self, home: Home) -> None:
        super().__init__()
        self.setWindowTitle("Assetkeep")
        self.setAcceptDrops(True)
        self.context = Context(self, home)
        self.commands = Commands(self, self.context)
        self._session, self._preferences = self.context.session, self.context.session.preferences
        choose_theme(str(self._preferences.value("theme", "system")))
        self._make_panes()
        self._lay_out()
        self._wire()
        self.toasts = Toasts(self, self._session, self.commands.files)
        self.approvals = Approvals(self.screens, self._session)
        self._outline = drop_outline(self.screens)
        fill_menu_bar(self.menuBar(), self)
        self.resize(self.screen().availableSize().boundedTo(USUAL_SIZE))
        self.restoreGeometry(self._saved("geometry"))
        self._splitter.restoreState(self._saved("panes"))
        self.toolbar.search.setFocus()

    @cached_property
    def settings(self) -> SettingsDialog:
        return SettingsDialog(self, self._session, self.commands)

    def open_settings(self, page: str = "") -> None:
        if page:
            self.settings.turn_to(page)
        self.settings.show()
        self.settings.activateWindow()

    def summon(self, link: str) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        QApplication.alert(self)
        if link:
            self.toolbar.history.setChecked(False)
            self.context.navigation.follow(link)

    def begin_search(self, typed: str = "") -> None:
        self.toolbar.search.setFocus()
        self.toolbar.search.selectAll()
        if typed:
            self.toolbar.search.insert(typed)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dragging.dropped_paths(event) and self._session.state:
            dragging.accept_as_copy(event)
            self._outline.cover(True)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        dragging.accept_as_copy(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._outline.cover(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self._outline.cover(False)
        dragging.accept_as_copy(event)
        self.commands.files.add(dragging.dropped_paths(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.details.page.save_notes()
        self.context.player.stop()
        self._preferences.setValue("geometry", self.saveGeometry())
        self._preferences.setValue("panes", self._splitter.saveState())
        self._preferences.sync()

    def _make_panes(self) -> None:
        context, commands, session = self.context, self.commands, self._session
        assistants = partial(self.open_settings, "Assistants")
        self.toolbar = Toolbar(context, commands, assistants, self.open_settings)
        self.sidebar = Sidebar(context)
        self.banners = Banners(session, commands.files, partial(self.open_settings, "Folders"), assistants)
        self.filters = FilterBar(context, lambda: self.sidebar.category_ids)
        self.grid, self.nothing_found = Grid(context), NothingFound(context.results)
        self.details, self.history = DetailsPane(context, commands), HistoryPane(session)
        self.status_bar = StatusBar(context, self.grid)
        self.welcome, self.gone = Welcome(commands.files.add_folder, assistants), Gone(session)

    def _lay_out(self) -> None:
        self._middle, self._right = (
            _stacked(self.grid, self.nothing_found),
            _stacked(self.details, self.history),
        )
        self._splitter = QSplitter(handleWidth=1)
        left = panel(column(self.sidebar, margins=(0, 8, 0, 0)), "side")
        middle = panel(column(self.banners, self.filters, Growing(self._middle), gap=0), "middle")
        for pane, least in ((left, 150), (middle, 320), (self._right, 270)):
            pane.setMinimumWidth(least)
            self._splitter.addWidget(pane)
        self._splitter.setCollapsible(1, False)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([250, 780, 310])
        self.screens = _stacked(self._splitter, self.welcome, self.gone)
        self.setCentralWidget(panel(column(self.toolbar, Growing(self.screens), self.status_bar, gap=0)))
        self.setTabOrder(self.toolbar.search, self.sidebar)

    def _wire(self) -> None:
        commands, organising, results = self.commands, self.commands.organising, self.context.results
        self.toolbar.search.left_for_results.connect(self.grid.enter)
        self.toolbar.history.toggled.connect(self._show_history)
        self.grid.typed.connect(self.begin_search)
        self.grid.activated.connect(commands.activate)
        self.grid.menu_wanted.connect(commands.asset_menu.popup)
        self.sidebar.menu_wanted.connect(self._show_place_menu)
        self.sidebar.new_wanted.connect(organising.create)
        self.sidebar.paths_dropped.connect(commands.files.add)
        for keys in ("Del", "Ctrl+Backspace"):
            _bind(self.grid, keys, commands.remove.trigger)
            _bind(self.sidebar, keys, partial(self._on_place, organising.delete))
        _bind(self.sidebar, "F2", partial(self._on_place, organising.rename))
        results.changed.connect(self._choose_screen)
        self._session.state_changed.connect(self._choose_screen)
        self._session.lost.connect(self._choose_screen)
        self._session.summoned.connect(self.summon)
        self._session.stopping.connect(self.close)

    def _on_place(self, do: Callable[[Place], None]) -> None:
        if isinstance(entry := self.sidebar.currentItem(), Entry) and entry.node.place.id:
            do(entry.node.place)

    def _choose_screen(self) -> None:
        state, results = self._session.state, self.context.results
        importing = state and any(one.state in ("queued", "running") for one in state.imports)
        if not state:
            self.screens.setCurrentWidget(self.gone)
        else:
            self.screens.setCurrentWidget(
                self._splitter if state.status.assets or importing else self.welcome
            )
        self.status_bar.setVisible(self.screens.currentWidget() is self._splitter)
        for part in (self.toolbar, self.menuBar()):
            part.setEnabled(bool(state))
        empty = results.shown is not None and not results.total
        if empty:
            self.nothing_found.explain()
        self._middle.setCurrentWidget(self.nothing_found if empty and not importing else self.grid)

    def _show_history(self, showing: bool) -> None:
        self._right.setCurrentWidget(self.history if showing else self.details)
        (self.history.list if showing else self.grid).setFocus()

    def _show_place_menu(self, place: Place, point: QPoint) -> None:
        if not (menu := self.commands.place_menu(place)).isEmpty():
            menu.popup(point)

    def _saved(self, name: str) -> QByteArray:
        saved = self._preferences.value(name)
        return saved if isinstance(saved, QByteArray) else QByteArray()


def _stacked(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


def _bind(pane: QWidget, keys: str, do: Do) -> None:
    QShortcut(QKeySequence(keys), pane, context=Qt.ShortcutContext.WidgetShortcut).activated.connect(do)
