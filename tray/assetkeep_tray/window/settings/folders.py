"""The folders that the library follows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from assetkeep_shared.events import State
from assetkeep_shared.operations.importing import ListRoots, Root, Roots
from assetkeep_tray.style import label
from assetkeep_tray.window.actions.commands import Commands
from assetkeep_tray.window.parts.controls import paragraph, push
from assetkeep_tray.window.parts.layouts import STRETCH, column, panel, refill, row
from assetkeep_tray.window.parts.rows import ruled, setting
from assetkeep_tray.window.settings.page import Page
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.window.state.view import Place
from assetkeep_tray.wording import name_of


class FoldersPage(Page):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        self._commands, self._lane = commands, session.lane(latest_only=True)
        self._rows = column(gap=0)
        self._drawn: Roots | None = None
        self.lay_out(
            row(label("Folders", "title"), STRETCH, push("Add a folder…", commands.files.add_folder)),
            paragraph("Each is read where it lies, and followed as its files change.", "muted"),
            panel(self._rows, "card"),
        )

    def draw(self, state: State) -> None:
        self._lane.send(ListRoots(), self._list)

    def _list(self, roots: Roots) -> None:
        if roots != self._drawn:
            self._drawn = roots
            refill(self._rows, ruled([*map(self._row, roots.items)] or [setting("There are none yet.", "")]))

    def _row(self, root: Root) -> QWidget:
        files, name = self._commands.files, name_of(root.path)
        if root.offline:
            standing = label("Offline", "warning")
        else:
            standing = label("Watched" if root.watching == "events" else "Checked now and then", "muted")
        buttons = [push("Relink…", partial(files.relink, root.path), "small")]
        if root.bundle_id:
            remove = partial(self._commands.organising.delete, Place("bundle", root.bundle_id, name))
            buttons.append(push("Remove…", remove, "small"))
        return setting(name, root.path, standing, *buttons)
