"""Above the grid: where one is, the types with their counts, and a menu for each other filter."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QTabBar

from assetkeep_shared.operations.finding import Facets
from assetkeep_shared.text import counted, plain
from assetkeep_tray.style import colours, label
from assetkeep_tray.window.grid.choices import MENUS, Choice, Counts, FilterMenu
from assetkeep_tray.window.parts.controls import Line, caption, entry, push, set_role
from assetkeep_tray.window.parts.glyphs import draw_glyph
from assetkeep_tray.window.parts.layouts import STRETCH, Flow, column, panel, row
from assetkeep_tray.window.parts.wording import TYPE_NAMES
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.results import Results

SWATCHES = {
    "red": "#e5484d",
    "orange": "#f58b2a",
    "yellow": "#f5d431",
    "green": "#3fae5a",
    "cyan": "#35c4d6",
    "blue": "#3a7be8",
    "purple": "#9257d6",
    "pink": "#f08bbd",
    "brown": "#8a5a34",
}


class FilterBar(QFrame):
    def __init__(self, context: Context, category_ids: Callable[[], dict[str, int]]) -> None:
        super().__init__()
        self._results = results = context.results
        self.title, self.count = Line(role="title"), label(role="muted")
        self.types = TypeTabs(context)
        self.pills = {menu.title: Pill(results, menu, category_ids) for menu in MENUS}
        self._clear = push("Clear", self.clear, "quiet")
        heading = row(self.title, self.count, STRETCH, self._clear, gap=10)
        pills = panel(Flow(self.pills.values()))
        self.setLayout(column(heading, 2, self.types, 10, pills, gap=0, margins=(16, 14, 16, 8)))
        results.view_changed.connect(self._draw)
        results.changed.connect(self._draw)
        self._draw()

    def clear(self) -> None:
        self._results.show(replace(self._results.view, filters={}, like=None))

    def _draw(self) -> None:
        view = self._results.view
        self.title.setText(plain(f"Similar to {view.like.name}" if view.like else view.place.name))
        self.count.setText(
            counted(self._results.total, "result" if view.query.strip() else "asset")
            if self._results.summary
            else ""
        )
        self._clear.setText("Clear filters" if view.filters else "Show all")
        self._clear.setVisible(bool(view.filters or view.like))
        for pill in self.pills.values():
            pill.draw()


class TypeTabs(QTabBar):
    """The counts are those without the chosen type, so that each says what a click on it would show."""

    def __init__(self, context: Context) -> None:
        super().__init__(expanding=False, drawBase=False, usesScrollButtons=True)
        self.setAccessibleName("Type")
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self._results = context.results
        self._lane = context.session.lane(latest_only=True)
        self._types: list[str | None] = []
        self._draw({})
        self._results.changed.connect(self._count)
        self.currentChanged.connect(
            lambda tab: self._results.show(self._results.view.filtered(file_type=self._types[tab]))
        )

    def _count(self) -> None:
        view, summary = self._results.view, self._results.summary
        if "file_type" not in view.filters:
            self._draw(summary.facets.file_types if summary else {})
        else:
            request = view.filtered(file_type=None).request(0, 1)
            self._lane.send(
                request, lambda found: self._draw(found.facets.file_types), lambda _: self._draw({})
            )

    def _draw(self, counts: dict[str, int]) -> None:
        chosen = self._results.view.filters.get("file_type")
        present = [one for one in TYPE_NAMES if one in counts or one == chosen]
        self._types = [None, *present]
        texts = ["All", *(f"{TYPE_NAMES[one]} {counts.get(one, 0):,}" for one in present)]
        with QSignalBlocker(self):
            while self.count() > len(texts):
                self.removeTab(self.count() - 1)
            for tab, text in enumerate(texts):
                if tab == self.count():
                    self.addTab(text)
                elif text != self.tabText(tab):
                    self.setTabText(tab, text)
            self.setCurrentIndex(self._types.index(chosen))


class Pill(QPushButton):
    def __init__(
        self, results: Results, offer: FilterMenu, category_ids: Callable[[], dict[str, int]]
    ) -> None:
        super().__init__()
        self._results, self._offer, self._category_ids = results, offer, category_ids
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def draw(self) -> None:
        chosen = [choice.text for choice in self._choices() if self._is_on(choice)]
        # Qt ignores uneven padding on a button with a menu, so a space makes room for the arrow.
        self.setText(caption(", ".join(chosen) or self._offer.title, 32) + "\N{EM SPACE}")
        set_role(self, "pill on" if chosen else "pill")
        self.setVisible(bool(self._choices()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_glyph(painter, "open", colours().muted, QRect(self.width() - 21, 1, 12, self.height()), 12)

    def _choices(self) -> list[Choice]:
        summary = self._results.summary
        none = Facets(file_types={}, asset_classes={}, categories={}, tags={})
        counts = Counts(summary.facets if summary else none, self._results.view.filters, self._category_ids())
        return self._offer.choices(counts)

    def _is_on(self, choice: Choice) -> bool:
        present = self._results.view.filters.get(choice.key)
        return bool(choice.value in present if isinstance(present, list) else choice.value == present)

    def _fill(self) -> None:
        self._menu.clear()
        choices = self._choices()
        if chosen := {choice.key: None for choice in choices if self._is_on(choice)}:
            entry(self._menu, "Any", partial(self._results.show, self._results.view.filtered(**chosen)))
            self._menu.addSeparator()
        for before, choice in zip([None, *choices], choices, strict=False):
            if before and before.key != choice.key:
                self._menu.addSeparator()
            count = "" if choice.hits is None else f"\t{choice.hits:,}"
            made = entry(self._menu, caption(choice.text) + count, partial(self._flip, choice))
            made.setCheckable(True)
            made.setChecked(self._is_on(choice))
            if choice.key == "color":
                made.setIcon(_swatch(choice.value))

    def _flip(self, choice: Choice) -> None:
        view, on = self._results.view, self._is_on(choice)
        value = None if on else choice.value
        if choice.key in ("tags", "category_ids"):
            others = [one for one in view.filters.get(choice.key, []) if one != choice.value]
            value = (others if on else [*others, choice.value]) or None
        self._results.show(view.filtered(**{choice.key: value}))


def _swatch(colour: str) -> QIcon:
    swatch = QPixmap(64, 64)
    swatch.fill(Qt.GlobalColor.transparent)
    with QPainter(swatch) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(128, 128, 128, 140), 4))
        painter.setBrush(QColor(SWATCHES.get(colour, colour)))
        painter.drawEllipse(6, 6, 52, 52)
    return QIcon(swatch)
