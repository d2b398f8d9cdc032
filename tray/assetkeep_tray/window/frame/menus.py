"""The menu bar, which is also where every shortcut can be looked up."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from assetkeep_shared.events import State
from assetkeep_tray.window.grid import tiles
from assetkeep_tray.window.parts.controls import Do, caption, entry

if TYPE_CHECKING:
    from assetkeep_tray.window.window import LibraryWindow

ZOOM_STEP = 28


def fill_menu_bar(bar: QMenuBar, window: "LibraryWindow") -> None:
    _library(bar.addMenu("&Library"), window)
    _edit(bar.addMenu("&Edit"), window)
    bar.addMenu(window.commands.asset_menu)
    _view(bar.addMenu("&View"), window)


def _library(menu: QMenu, window: "LibraryWindow") -> None:
    create = window.commands.organising.create
    _add(menu, "Add a folder…", window.commands.files.add_folder, "Ctrl+O")
    _add(menu, "New bundle…", partial(create, "bundle"), "Ctrl+N")
    _add(menu, "New project…", partial(create, "project"), "Ctrl+Shift+N")
    _add(menu, "New category…", partial(create, "category"))
    menu.addSeparator()
    answers = [
        _add(menu, "Allow the waiting import", partial(window.approvals.answer, True)),
        _add(menu, "Deny the waiting import", partial(window.approvals.answer, False)),
    ]
    cancel = _add(menu, "Cancel the import or export", window.status_bar.cancel.click)
    menu.addSeparator()
    _add(menu, "Assistants…", partial(window.open_settings, "Assistants"))
    _add(menu, "Settings…", window.open_settings, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
    menu.addSeparator()
    _add(menu, "Close the window", window.close, "Ctrl+W", "Ctrl+Q")

    def draw(state: State) -> None:
        cancel.setVisible(not window.status_bar.cancel.isHidden())
        for answer in answers:
            answer.setVisible(bool(state.approvals))

    window.context.session.state_changed.connect(draw)


def _edit(menu: QMenu, window: "LibraryWindow") -> None:
    undo = _add(menu, "Undo", window.commands.organising.undo, "Ctrl+Z")
    redo = _add(menu, "Redo", window.commands.organising.redo, "Ctrl+Shift+Z", "Ctrl+Y")
    _add(menu, "History", window.toolbar.history.click, "Ctrl+Shift+H")
    menu.addSeparator()
    _add(menu, "Select all", window.grid.select_all, "Ctrl+A")
    _add(menu, "Search", window.begin_search, "Ctrl+F", "Ctrl+K")

    def draw(state: State) -> None:
        for action, verb, change in ((undo, "Undo", state.undo_label), (redo, "Redo", state.redo_label)):
            action.setText(caption(f"{verb}: {change}") if change else verb)

    window.context.session.state_changed.connect(draw)


def _view(menu: QMenu, window: "LibraryWindow") -> None:
    grid = window.grid
    _add(menu, "Back", window.context.navigation.back, "Alt+Left", "Ctrl+[")
    _add(menu, "Clear the filters", window.filters.clear)
    menu.addSeparator()
    _add(
        menu, "Larger thumbnails", lambda: grid.resize_tiles(grid.tiling.side + ZOOM_STEP), "Ctrl++", "Ctrl+="
    )
    _add(menu, "Smaller thumbnails", lambda: grid.resize_tiles(grid.tiling.side - ZOOM_STEP), "Ctrl+-")
    _add(menu, "Usual size", partial(grid.resize_tiles, tiles.USUAL), "Ctrl+0")
    menu.addSeparator()
    _add(menu, "Go to the sidebar", window.sidebar.setFocus, "Ctrl+1")
    _add(menu, "Go to the thumbnails", grid.enter, "Ctrl+2")
    _add(menu, "Go to the details", window.details.page.new_tag.setFocus, "Ctrl+3")
    _add(menu, "Go to the filters", window.filters.types.setFocus, "Ctrl+4")


def _add(menu: QMenu, text: str, do: Do, *keys: str) -> QAction:
    """On macOS, Qt reads Ctrl as Cmd."""
    action = entry(menu, text, do)
    action.setShortcuts([QKeySequence(one) for one in keys])
    action.setMenuRole(QAction.MenuRole.NoRole)
    return action
