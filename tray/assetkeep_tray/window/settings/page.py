"""What the pages of the settings have in common."""

from operator import attrgetter

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import State
from assetkeep_shared.operations.running import SetSetting
from assetkeep_tray.window.parts.controls import Switch
from assetkeep_tray.window.parts.layouts import STRETCH, Part, column
from assetkeep_tray.window.parts.rows import setting
from assetkeep_tray.window.state.session import Session


class Page(QFrame):
    """`draw` is called with each state while the page is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.switches: dict[str, Switch] = {}

    def lay_out(self, *parts: Part) -> None:
        self.setLayout(column(*parts, STRETCH, margins=(24, 20, 24, 24)))

    def draw(self, state: State) -> None:
        for key, switch in self.switches.items():
            switch.setChecked(attrgetter(key)(state.settings))

    def switch(self, key: str, name: str, about: str | QLabel) -> QWidget:
        self.switches[key] = Switch(name, lambda on: self.change(key, on))
        return setting(name, about, self.switches[key])

    def change(self, key: str, value: bool | int | str) -> None:
        self.session.edits.send(SetSetting(key=key, value=value), failed=self.refused)

    def refused(self, error: AssetkeepError) -> None:
        self.session.complain(error)
        if self.session.state:
            self.draw(self.session.state)
