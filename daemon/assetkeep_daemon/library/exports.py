"""The exports that are under way."""

from assetkeep_daemon.library.events import Events
from assetkeep_shared.operations.exporting import ExportReport


class Exports:
    def __init__(self, events: Events) -> None:
        self._events = events

    def running(self) -> list[ExportReport]:
        return []

    def close(self) -> None:
        pass
