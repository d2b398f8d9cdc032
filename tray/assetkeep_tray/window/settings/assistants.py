"""The MCP server, its token and the clients that can be set up."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QSpinBox

from assetkeep_shared.ai_clients.connecting import Connector
from assetkeep_shared.events import State
from assetkeep_shared.operations.running import GetToken, RestartMcp
from assetkeep_shared.text import plain
from assetkeep_tray.style import label
from assetkeep_tray.window.actions.files import Files
from assetkeep_tray.window.parts.controls import paragraph, push, set_role
from assetkeep_tray.window.parts.dialogs import confirm
from assetkeep_tray.window.parts.rows import card, heading, setting
from assetkeep_tray.window.settings.activity import ActivityList
from assetkeep_tray.window.settings.clients import ClientList
from assetkeep_tray.window.settings.page import Page
from assetkeep_tray.window.state.session import Session


class AssistantsPage(Page):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__(session)
        self._drawn: object = None
        self.status = paragraph(role="muted")
        self.port = QSpinBox(minimum=1, maximum=65535)
        self.port.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.port.setAccessibleName("Port")
        self.port.setFixedWidth(84)
        self.port.editingFinished.connect(lambda: self.change("mcp.port", self.port.value()))
        self.restart = push("Restart", partial(session.edits.send, RestartMcp()))
        self.token = QLineEdit(readOnly=True, echoMode=QLineEdit.EchoMode.Password)
        self.token.setAccessibleName("Token")
        self.token.setFixedWidth(130)
        self.clients, self.activity = ClientList(session, files), ActivityList()
        copy = push("Copy", lambda: files.copy(self.token.text(), "the token"))
        self.lay_out(
            label("Assistants", "title"),
            card(
                self.switch("mcp.enabled", "MCP server", self.status),
                self.switch(
                    "mcp.allow_writes",
                    "Allow write tools",
                    "They may tag, organise and import. You can undo it.",
                ),
                self.switch(
                    "mcp.import_without_asking", "Import without asking", "They may add any folder unasked."
                ),
                setting("Port", "Only this computer can connect.", self.port, self.restart),
                setting(
                    "Token",
                    "Every request must carry it.",
                    self.token,
                    copy,
                    push("Regenerate…", self._regenerate),
                ),
            ),
            heading("Clients"),
            self.clients,
            heading("Recent activity"),
            self.activity,
        )

    def draw(self, state: State) -> None:
        super().draw(state)
        mcp = state.status.mcp
        words = {
            "off": "Off. No assistant can connect.",
            "running": f"Running at {mcp.url}",
            "error": mcp.error,
        }
        self.status.setText(plain(words[mcp.state] or ""))
        set_role(self.status, {"off": "muted", "running": "good", "error": "warning"}[mcp.state])
        self.restart.setEnabled(state.settings.mcp.enabled)
        if not self.port.hasFocus():
            self.port.setValue(state.settings.mcp.port)
        self.activity.draw(state.activity)
        if self._drawn != (drawn := (state.token_revision, state.settings.mcp.port, state.status.pid)):
            self._drawn = drawn
            self.session.errands.run(Connector.ask, self._take)

    def _take(self, connector: Connector) -> None:
        self.token.setText(connector.token)
        self.clients.use(connector)

    def _regenerate(self) -> None:
        cost = "Every client is cut off until you update it here."
        regenerate = partial(self.session.edits.send, GetToken(regenerate=True))
        confirm(self, "Make a new token?", cost, "Regenerate", regenerate)
