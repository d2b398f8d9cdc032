"""A row for each AI client: whether it is set up, a snippet to paste, and a button that does it all."""

from functools import partial

from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from assetkeep_shared.ai_clients.connecting import Connector, Standing
from assetkeep_shared.ai_clients.known import CLIENTS, AiClient
from assetkeep_tray.style import label
from assetkeep_tray.window.actions.files import Files
from assetkeep_tray.window.parts.controls import paragraph, push, set_role
from assetkeep_tray.window.parts.dialogs import Question
from assetkeep_tray.window.parts.layouts import STRETCH, column, panel, row
from assetkeep_tray.window.parts.rows import card
from assetkeep_tray.window.state.session import Session

_LOOKS: dict[Standing, tuple[str, str, str]] = {
    "connected": ("Connected", "good", "Connect"),
    "stale": ("Out of date", "warning", "Update"),
    "not connected": ("", "muted", "Connect"),
}


class ClientList(QFrame):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__()
        self._session, self._files = session, files
        self._connector: Connector | None = None
        self.standings = {name: label() for name in CLIENTS}
        self.buttons = {
            name: push("Connect", partial(self._connect, one), "small") for name, one in CLIENTS.items()
        }
        rows = []
        for name, client in CLIENTS.items():
            snippet = push("Snippet…", partial(self.show_snippet, client), "small")
            parts = label(client.title), STRETCH, self.standings[name], 4, snippet, self.buttons[name]
            rows.append(panel(row(*parts, margins=(14, 6, 14, 6))))
        self.setLayout(column(card(*rows)))

    def use(self, connector: Connector) -> None:
        self._connector = connector
        self._check()

    def showEvent(self, event: QShowEvent) -> None:
        self._check()

    def show_snippet(self, client: AiClient) -> None:
        def show(connector: Connector, snippet: str) -> None:
            text = QPlainTextEdit(
                snippet.replace(connector.token, "•" * 12), readOnly=True, tabChangesFocus=True
            )
            text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            text.setMinimumSize(520, 220)
            where = paragraph(f"It belongs in {client.config_file()}. Copy includes the token.", "muted")
            question = Question(self, f"Set up {client.title} by hand", "Copy", where, text, refusal="Close")
            question.ask(partial(self._files.copy, snippet, "the snippet"))

        if connector := self._connector:
            self._session.errands.run(lambda _: connector.snippet(client), partial(show, connector))

    def _check(self) -> None:
        if connector := self._connector:
            self._session.errands.run(
                lambda _: {name: connector.standing(client) for name, client in CLIENTS.items()}, self._draw
            )

    def _draw(self, standings: dict[str, Standing]) -> None:
        for name, standing in standings.items():
            words, role, verb = _LOOKS[standing]
            self.standings[name].setText(words)
            set_role(self.standings[name], role)
            self.buttons[name].setText(verb)
            self.buttons[name].setEnabled(standing != "connected")

    def _connect(self, client: AiClient) -> None:
        def connected(_: object) -> None:
            self._check()
            state = self._session.state
            still = "" if state and state.settings.mcp.enabled else " The MCP server is still off."
            self._session.said.emit(f"Set up {client.title}. Restart it if it is open.{still}")

        self._session.errands.run(lambda daemon: Connector.ask(daemon).connect(client), connected)
