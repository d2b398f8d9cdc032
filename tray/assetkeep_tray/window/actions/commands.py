"""The commands on the selected assets and on a place, as the menus and the details pane offer them."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from assetkeep_shared.operations.organising import Selection
from assetkeep_shared.operations.shapes import Asset
from assetkeep_shared.text import counted
from assetkeep_tray.window.actions.exporting import Exporting
from assetkeep_tray.window.actions.files import Files
from assetkeep_tray.window.actions.organising import Organising
from assetkeep_tray.window.parts.controls import Do, entry
from assetkeep_tray.window.parts.wording import named
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.view import Place

SHOW_ON_DISK = {"win32": "Show in Explorer", "darwin": "Show in Finder"}.get(
    sys.platform, "Show in the file manager"
)


class Commands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self.files = Files(window, context.session)
        self.organising = Organising(window, context)
        self._exporting = Exporting(window, context.session, self.files)
        self._window, self._context, self._selection = window, context, context.selection
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.asset_menu = QMenu("&Asset", window)
        self._offer_uses()
        self.asset_menu.addSeparator()
        self._offer_edits()
        self._selection.changed.connect(self._enable)
        self._enable()

    def activate(self) -> None:
        """Enter, or a double click."""
        (self.play if self.play.isEnabled() else self.show_on_disk).trigger()

    def export_place(self, place: Place) -> None:
        chosen = {"project_id": place.id} if place.kind == "project" else {"bundle_ids": [place.id]}
        self._exporting.ask(f"“{place.name}”", **chosen)

    def place_menu(self, place: Place) -> QMenu:
        menu, organising = QMenu(self._window), self.organising
        menu.aboutToHide.connect(menu.deleteLater)
        if place.kind in ("bundle", "project", "category") and (place.kind == "bundle" or not place.id):
            entry(menu, f"New {place.kind}…", partial(organising.create, place.kind, place.id))
        if place.kind == "bundle":
            entry(menu, "Add a folder here…", partial(self.files.add_folder, place.id))
        if place.link:
            entry(menu, "Export to…", partial(self.export_place, place))
            entry(menu, "Copy the link", partial(self.files.copy, str(place.link), "the link"))
        menu.addSeparator()
        if place.kind == "bundle" and place.id:
            cargo = Selection(bundle_ids=[place.id])
            entry(menu, "Move to a bundle…", partial(organising.move, cargo))
            entry(menu, "Add to a project…", partial(organising.put, cargo, "project"))
            entry(menu, "Add a category…", partial(organising.put, cargo, "category"))
            entry(menu, "Set the licence…", partial(organising.set_licence, cargo))
        if place.kind == "project" and place.id:
            entry(menu, "Describe…", partial(organising.describe, place))
        if place.id:
            entry(menu, "Rename…\tF2", partial(organising.rename, place))
            menu.addSeparator()
            removal = "Remove from the library…" if place.kind == "bundle" else "Delete"
            entry(menu, removal, partial(organising.delete, place))
        return menu

    def _offer_uses(self) -> None:
        context = self._context

        def only() -> Asset | None:
            return self._selection.only

        self.play = self._offer(
            "Play or stop\tSpace",
            "",
            context.player.toggle,
            lambda: (one := only()) and one.file_type == "audio",
        )
        self.find_similar = self._offer(
            "Find similar", "Ctrl+Shift+F", self._on_one(context.navigation.find_like), only
        )
        self.show_on_disk = self._offer(SHOW_ON_DISK, "Ctrl+R", self._on_one(self.files.show_asset), only)
        self.copy_link = self._offer("Copy the link", "Ctrl+L", partial(self._copy, "link"))
        self._offer("Copy the file", "Ctrl+C", lambda: self.files.copy_files(self._selection.ids))
        self._offer("Copy the path", "Ctrl+Shift+C", partial(self._copy, "path"))
        self.export = self._offer("Export to…", "Ctrl+E", self._export)

    def _offer_edits(self) -> None:
        organising, results = self.organising, self._context.results
        self.add_tag = self._offer("Add a tag…", "Ctrl+T", lambda: organising.put(organising.selected, "tag"))
        self.remove_tag = self._offer("Remove a tag…", "Ctrl+Shift+T", organising.remove_tag)
        self.set_category = self._offer(
            "Set the category…", "Ctrl+G", lambda: organising.put(organising.selected, "category")
        )
        self._offer("Clear the category", "", organising.clear_category)
        self.move = self._offer("Move to a bundle…", "Ctrl+B", lambda: organising.move(organising.selected))
        self.add_to_project = self._offer(
            "Add to a project…", "Ctrl+P", lambda: organising.put(organising.selected, "project")
        )
        self._offer(
            "Take out of this project",
            "",
            organising.take_out_of_project,
            lambda: results.view.place.kind == "project",
        )
        self.set_licence = self._offer(
            "Set the licence…", "", lambda: organising.set_licence(organising.selected)
        )
        self.asset_menu.addSeparator()
        self.relink = self._offer(
            "Relink its folder…",
            "",
            self._on_one(self.files.relink_folder_of),
            lambda: (one := self._selection.only) and one.availability,
        )
        self.remove = self._offer("Remove from the library…\tDel", "", organising.remove_selected)

    def _offer(self, text: str, keys: str, do: Do, when: Callable[[], object] = lambda: True) -> QAction:
        action = entry(self.asset_menu, text, do)
        action.setShortcut(QKeySequence(keys))
        self._conditions[action] = when
        return action

    def _enable(self) -> None:
        for action, when in self._conditions.items():
            action.setEnabled(bool(self._selection.assets and when()))
            action.setVisible(bool(when() or action.shortcut().count()))

    def _on_one(self, do: Callable[[Asset], object]) -> Do:
        return lambda: self._selection.only and do(self._selection.only)

    def _copy(self, field: str) -> None:
        lines = [getattr(asset, field) for asset in self._selection.assets.values()]
        self.files.copy("\n".join(lines), f"the {field}" if len(lines) == 1 else counted(len(lines), field))

    def _export(self) -> None:
        self._exporting.ask(named(list(self._selection.assets.values())), asset_ids=self._selection.ids)
