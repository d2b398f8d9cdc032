"""What is shown in place of thumbnails: at first, when nothing is found, and when the daemon has gone."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.launching import ensure_daemon
from assetkeep_shared.text import plain
from assetkeep_tray.style import label, logo
from assetkeep_tray.window.parts.controls import Do, Glyph, paragraph, push
from assetkeep_tray.window.parts.layouts import STRETCH, Part, column, panel, refill, row
from assetkeep_tray.window.state.results import Results
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.window.state.view import EVERYTHING

_HOW_TO_FILL = {
    "bundle": "Drag assets onto it in the sidebar, or drop a folder there.",
    "project": "Drag assets or bundles onto it in the sidebar.",
    "category": "Drag assets onto it in the sidebar.",
    "untagged": "Every asset has a tag.",
}


class Message(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._glyph, self._buttons = Glyph("search", 48), row()
        self.title, self.text = _centred(paragraph(role="title")), _centred(paragraph(role="muted"))
        parts = _middle(self._glyph), 4, self.title, self.text, 6, _middle(self._buttons)
        self.setLayout(column(STRETCH, *parts, STRETCH, 60, margins=(32, 0, 32, 0)))

    def say(self, glyph: str, title: str, text: str, *buttons: QWidget) -> None:
        self._glyph.name = glyph
        self._glyph.update()
        self.title.setText(plain(title, 120))
        self.title.setVisible(bool(title))
        self.text.setText(plain(text))
        refill(self._buttons, buttons)


class NothingFound(Message):
    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._said: object = None

    def explain(self) -> None:
        results, view = self._results, self._results.view
        if self._said == (view, results.problem):
            return
        self._said = view, results.problem
        ways_out = {
            "Clear the filters": replace(view, filters={}),
            "Search all assets": replace(view, place=EVERYTHING, like=None),
        }
        if not (view.query or view.filters or view.like or results.problem):
            self.say(
                view.place.kind, f"Nothing in “{view.place.name}”", _HOW_TO_FILL.get(view.place.kind, "")
            )
            return
        buttons = [
            push(text, partial(results.show, wider)) for text, wider in ways_out.items() if wider != view
        ]
        advice = "There may be more beyond this view." if buttons else "Try other words, or fewer."
        title = f"Nothing matches “{view.query.strip()}”" if view.query.strip() else "Nothing matches"
        self.say("search", title, results.problem or advice, *buttons)


class Gone(Message):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, session.lane()
        session.lost.connect(self._offer)

    def _offer(self, error: AssetkeepError | None = None) -> None:
        comfort = "Your library is safe. This window carries on by itself when Assetkeep is back."
        start = push("Start Assetkeep", self._start, "primary")
        self.say("plug", "Assetkeep is not running", str(error or comfort), start)

    def _start(self) -> None:
        self.say("plug", "Starting Assetkeep…", "")
        self._lane.run(lambda client: ensure_daemon(client.home), failed=self._offer)


class Welcome(QFrame):
    def __init__(self, add_folder: Do, connect: Do) -> None:
        super().__init__()
        self.add, self.connect_assistant = (
            push("Add a folder…", add_folder, "primary"),
            push("Connect…", connect),
        )
        steps = row(
            _step(
                "add folder",
                "1. Add your assets",
                "Choose a folder, or drop one here. Zips and Unity packages are read where they lie. "
                "Nothing is moved or changed.",
                self.add,
            ),
            _step(
                "plug",
                "2. Connect an assistant",
                "Claude, Cursor, Codex and others can then find an asset, look at it and put it in your "
                "game. You say what they may change.",
                self.connect_assistant,
            ),
            gap=16,
        )
        title = _centred(label("Welcome to Assetkeep", "hero"))
        promise = _centred(label("All your models, sprites, textures and sounds, in one place.", "muted"))
        self.setLayout(column(STRETCH, _middle(logo(84)), 8, title, promise, 24, _middle(steps), STRETCH, 40))


def _step(glyph: str, title: str, text: str, action: QWidget) -> QFrame:
    parts = (
        Glyph(glyph, 32, "link"),
        label(title, "title"),
        paragraph(text, "muted"),
        STRETCH,
        6,
        row(action, STRETCH),
    )
    card = panel(column(*parts, margins=(22, 22, 22, 22)), "card")
    card.setFixedWidth(320)
    return card


def _middle(part: Part) -> Part:
    return row(STRETCH, part, STRETCH)


def _centred(text: QLabel) -> QLabel:
    text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    return text
