"""The two models that search can use."""

from assetkeep_shared.events import State
from assetkeep_shared.operations.running import ModelStatus
from assetkeep_shared.text import plain
from assetkeep_tray.style import label
from assetkeep_tray.window.parts.controls import paragraph
from assetkeep_tray.window.parts.rows import card
from assetkeep_tray.window.settings.page import Page
from assetkeep_tray.window.state.session import Session

_BY_MEANING = "Finds a canoe when you ask for a boat."
_BY_APPEARANCE = "Finds pictures by what they show, whatever their names. It takes more memory and time."
_STATES = {
    "off": "",
    "downloading": "Fetching the model…",
    "loading": "Loading…",
    "ready": "Ready.",
    "unavailable": "Not available.",
}


class SearchPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._meaning, self._appearance = paragraph(role="muted"), paragraph(role="muted")
        self.lay_out(
            label("Search", "title"),
            paragraph("Each model is fetched once, and then runs on this computer.", "muted"),
            card(
                self.switch("search.semantic", "Search by meaning", self._meaning),
                self.switch("search.appearance", "Search by appearance", self._appearance),
            ),
        )

    def draw(self, state: State) -> None:
        super().draw(state)
        self._meaning.setText(_described(_BY_MEANING, state.status.semantic))
        self._appearance.setText(_described(_BY_APPEARANCE, state.status.appearance))


def _described(purpose: str, model: ModelStatus) -> str:
    return f"{purpose}\n{_STATES[model.state]} {plain(model.detail or '')}".strip()
