"""The state that the panes share."""

from PySide6.QtCore import QObject

from assetkeep_shared.paths import Home
from assetkeep_tray.window.state.navigation import Navigation
from assetkeep_tray.window.state.results import Results
from assetkeep_tray.window.state.selection import Selection
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.window.state.sound import Player


class Context:
    def __init__(self, owner: QObject, home: Home) -> None:
        self.session = Session(owner, home)
        self.results = Results(self.session)
        self.selection = Selection(self.session, self.results)
        self.navigation = Navigation(self.session, self.results, self.selection)
        self.player = Player(self.session, self.selection)
