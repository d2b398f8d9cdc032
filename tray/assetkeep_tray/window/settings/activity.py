"""The latest calls by assistants, refused ones too."""

from datetime import datetime

from PySide6.QtWidgets import QFrame, QWidget

from assetkeep_shared.operations.running import ActivityEntry
from assetkeep_tray.window.parts.controls import Glyph, Line, tip
from assetkeep_tray.window.parts.layouts import Growing, column, panel, refill, row
from assetkeep_tray.window.parts.rows import ruled, setting
from assetkeep_tray.wording import client_name


class ActivityList(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._rows = column(gap=0)
        self._drawn: list[ActivityEntry] | None = None
        self.setLayout(self._rows)

    def draw(self, entries: list[ActivityEntry]) -> None:
        if entries != self._drawn:
            self._drawn = entries
            refill(self._rows, ruled([*map(_row, entries)] or [setting("No assistant has called yet.", "")]))


def _row(entry: ActivityEntry) -> QWidget:
    when = datetime.fromisoformat(entry.time).astimezone()
    time = Line(when.strftime("%H:%M" if when.date() == datetime.now().date() else "%d %b"), "muted")
    client, tool = Line(client_name(entry.client)), Line(entry.tool, "strong")
    summary = Line(entry.summary, "muted" if entry.ok else "warning")
    for column_of, width in ((time, 48), (client, 96), (tool, 120)):
        column_of.setFixedWidth(width)
    mark = Glyph("done") if entry.ok else Glyph("warning", tone="warning")
    layout = row(mark, time, client, tool, Growing(summary), margins=(14, 7, 14, 7))
    made = panel(layout)
    made.setToolTip(tip(entry.summary))
    return made
