"""The bar along the top."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton

from assetkeep_shared.events import State
from assetkeep_tray.style import colours
from assetkeep_tray.window.actions.commands import Commands
from assetkeep_tray.window.parts.controls import Do, Field, GlyphButton, push, tip
from assetkeep_tray.window.parts.glyphs import draw_glyph
from assetkeep_tray.window.parts.layouts import STRETCH, row
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.results import Results

GREEN = "#1c9e57"


class SearchField(Field):
    left_for_results = Signal()

    def __init__(self, results: Results) -> None:
        super().__init__("Search by name or meaning, #tag or *.png", longest=1000)
        self._results = results
        self.setProperty("role", "search")
        self.setMinimumWidth(220)
        self.setMaximumWidth(620)
        self.textChanged.connect(lambda text: results.show(replace(results.view, query=text)))
        results.view_changed.connect(self._follow_view)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left_for_results.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.setText("")
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_glyph(painter, "search", colours().muted, QRect(4, 0, 28, self.height()))

    def _follow_view(self) -> None:
        if self.text() != self._results.view.query:
            self.setText(self._results.view.query)


class Plug(QPushButton):
    """There while the MCP server runs, or has failed to."""

    def __init__(self, open_settings: Do) -> None:
        super().__init__()
        self._failed = False
        self.setProperty("role", "plug")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: open_settings())

    def draw(self, state: State) -> None:
        mcp = state.status.mcp
        self._failed = mcp.state == "error"
        self.setText("MCP failed" if self._failed else "MCP")
        self.setToolTip(tip(mcp.error or f"Assistants can connect at {mcp.url}"))
        self.setVisible(mcp.state != "off")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_glyph(
                painter,
                "plug",
                colours().warning if self._failed else GREEN,
                QRect(6, 0, 22, self.height()),
                18,
            )


class Toolbar(QFrame):
    def __init__(self, context: Context, commands: Commands, assistants: Do, settings: Do) -> None:
        super().__init__()
        self.setProperty("role", "top")
        self.search, self.plug = SearchField(context.results), Plug(assistants)
        self.undo = GlyphButton("undo", "Undo", commands.organising.undo)
        self.redo = GlyphButton("redo", "Redo", commands.organising.redo)
        self.history = GlyphButton("history", "History")
        self.history.setCheckable(True)
        add = push("Add a folder…", commands.files.add_folder)
        right = (
            self.plug,
            8,
            self.undo,
            self.redo,
            self.history,
            GlyphButton("settings", "Settings", settings),
        )
        layout = row(add, 12, STRETCH, self.search, STRETCH, 12, *right, gap=2, margins=(12, 6, 12, 8))
        layout.setStretchFactor(self.search, 6)
        self.setLayout(layout)
        self.plug.hide()
        context.session.state_changed.connect(self._draw)

    def _draw(self, state: State) -> None:
        self.plug.draw(state)
        for button, verb, change in (
            (self.undo, "Undo", state.undo_label),
            (self.redo, "Redo", state.redo_label),
        ):
            button.setEnabled(bool(change))
            button.describe(f"{verb}: {change}" if change else verb)
