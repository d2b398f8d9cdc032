"""The exports that are under way, and what they have learned of their destinations."""

from assetkeep_daemon.export.runs import Runs
from assetkeep_daemon.export.uids import UidIndexes
from assetkeep_daemon.library.events import Events


class Exports(Runs):
    def __init__(self, events: Events) -> None:
        super().__init__(events.state_changed)
        self.uids = UidIndexes()
