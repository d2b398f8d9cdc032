"""Strips above the grid, for what needs attention until it is dealt with."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from assetkeep_shared.events import State
from assetkeep_shared.operations.importing import ListRoots, Roots
from assetkeep_shared.text import counted
from assetkeep_tray.window.actions.files import Files
from assetkeep_tray.window.parts.controls import Do, Glyph, GlyphButton, paragraph, push
from assetkeep_tray.window.parts.layouts import Growing, column, panel, refill, row
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.wording import name_of

INVITATION = "Next, connect an assistant, so that it can find these assets and put them in your game."


class Banners(QFrame):
    def __init__(self, session: Session, files: Files, open_folders: Do, open_assistants: Do) -> None:
        super().__init__()
        self._session, self._files, self._lane = session, files, session.lane(latest_only=True)
        self._open_folders, self._open_assistants = open_folders, open_assistants
        self._offline: list[str] = []
        self._dismissed: set[str] = set()
        self._began_empty = False
        self.texts: list[str] = []
        self._strips = column(gap=0)
        self.setLayout(self._strips)
        session.state_changed.connect(self._draw)
        session.library_changed.connect(lambda: self._lane.send(ListRoots(), self._note_offline))

    def _note_offline(self, roots: Roots) -> None:
        self._offline = [root.path for root in roots.items if root.offline]
        self._draw(self._session.state)

    def _draw(self, state: State | None) -> None:
        if state:
            self._began_empty |= not state.status.assets
            wanted = {text: rest for text, rest in self._wanted(state).items() if text not in self._dismissed}
            if list(wanted) != self.texts:
                self.texts = list(wanted)
                refill(self._strips, [self._strip(text, *rest) for text, rest in wanted.items()])

    def _wanted(self, state: State) -> dict[str, tuple[str, dict[str, Do]]]:
        """For each sentence, its glyph and its buttons."""
        wanted: dict[str, tuple[str, dict[str, Do]]] = {
            text: ("warning", {}) for text in state.status.problems
        }
        if len(self._offline) == 1:
            text = f"“{name_of(self._offline[0])}” is offline. Connect its drive, or say where it has moved."
            wanted[text] = "offline", {"Relink…": partial(self._files.relink, self._offline[0])}
        elif self._offline:
            text = f"{counted(len(self._offline), 'folder')} are offline. Their tags and previews are kept."
            wanted[text] = "offline", {"Folders…": self._open_folders}
        if self._began_empty and not state.settings.mcp.enabled:
            wanted[INVITATION] = "plug", {"Connect…": self._open_assistants}
        return wanted

    def _strip(self, text: str, glyph: str, offers: dict[str, Do]) -> QWidget:
        def dismiss() -> None:
            self._dismissed.add(text)
            self._draw(self._session.state)

        words, inviting = paragraph(text), text == INVITATION
        buttons = [push(name, do, "small") for name, do in offers.items()]
        mark = Glyph(glyph, 18, "link" if inviting else "warning")
        layout = row(
            mark,
            Growing(words),
            *buttons,
            GlyphButton("close", "Dismiss", dismiss, 24),
            gap=10,
            margins=(16, 7, 10, 7),
        )
        return panel(layout, "invitation" if inviting else "banner")
