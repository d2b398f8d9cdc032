"""The bar along the bottom: counts, work under way, and the size of the tiles."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSlider

from assetkeep_shared.events import State
from assetkeep_shared.operations.base import Done, Operation
from assetkeep_shared.operations.exporting import CancelExport
from assetkeep_shared.operations.importing import CancelImport
from assetkeep_shared.text import counted
from assetkeep_tray import wording
from assetkeep_tray.window.grid import tiles
from assetkeep_tray.window.grid.canvas import Canvas
from assetkeep_tray.window.parts.controls import Glyph, Line, push
from assetkeep_tray.window.parts.layouts import STRETCH, row
from assetkeep_tray.window.state.context import Context


class StatusBar(QFrame):
    def __init__(self, context: Context, canvas: Canvas) -> None:
        super().__init__()
        self.setProperty("role", "bottom")
        self._context, self._lane = context, context.session.lane()
        self._cancellation: Operation[Done] | None = None
        self.counts, self.work = Line(role="muted"), Line()
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(140)
        self.cancel = push("Cancel", self._cancel, "small")
        size = QSlider(Qt.Orientation.Horizontal)
        size.setRange(tiles.SMALLEST, tiles.LARGEST)
        size.setSingleStep(10)
        size.setAccessibleName("Thumbnail size")
        size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        size.setFixedWidth(120)
        size.setValue(canvas.tiling.side)
        size.valueChanged.connect(canvas.resize_tiles)
        canvas.resized_tiles.connect(size.setValue)
        parts = self.counts, STRETCH, self.work, self._progress, self.cancel, 12, Glyph("all", 14), size
        self.setLayout(row(*parts, gap=10, margins=(14, 0, 14, 0)))
        self.setFixedHeight(34)
        context.session.state_changed.connect(self._draw)
        context.selection.changed.connect(self._draw)
        self._show_work("", None, None)

    def _draw(self) -> None:
        if not (state := self._context.session.state):
            return
        status, selected = state.status, len(self._context.selection.assets)
        phrases = [
            f"{counted(status.assets, 'file')} in the library",
            f"{selected:,} selected" if selected else "",
            f"{counted(status.pending_jobs, 'background job')} to go" if status.pending_jobs else "",
            "fetching the search model" if status.semantic.state == "downloading" else "",
        ]
        self.counts.setText("  ·  ".join(filter(None, phrases)))
        self._draw_work(state)

    def _draw_work(self, state: State) -> None:
        imports = [one for one in state.imports if one.state in ("running", "queued")]
        others = len(imports) + len(state.exports) - 1
        after = f" (and {others} more)" if others > 0 else ""
        if state.exports:
            export = state.exports[0]
            percent = 100 * export.files_done // export.files_total if export.files_total else None
            cancellation = CancelExport(export_id=export.export_id) if export.export_id else None
            self._show_work(f"Exporting to “{wording.name_of(export.dest)}”{after}", percent, cancellation)
        elif imports:
            first = min(imports, key=lambda one: one.state != "running")
            text = f"{wording.importing(first)}: {wording.import_progress(first)}{after}"
            self._show_work(text, wording.import_percent(first), CancelImport(import_id=first.import_id))
        else:
            self._show_work("", None, None)

    def _show_work(self, text: str, percent: int | None, cancellation: Operation[Done] | None) -> None:
        self._cancellation = cancellation
        self.work.setText(text)
        self._progress.setMaximum(0 if text and percent is None else 100)
        self._progress.setValue(percent or 0)
        self._progress.setVisible(bool(text))
        self.cancel.setVisible(cancellation is not None)

    def _cancel(self) -> None:
        if self._cancellation:
            self._lane.send(self._cancellation)
