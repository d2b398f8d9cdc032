"""The sidebar: going to a place, and dropping things on one."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QTreeWidgetItem

from assetkeep_shared.operations.organising import Edit
from assetkeep_tray.window.actions import dragging
from assetkeep_tray.window.parts.controls import GlyphButton
from assetkeep_tray.window.parts.layouts import STRETCH, panel, row
from assetkeep_tray.window.sidebar.listing import Listing, Node
from assetkeep_tray.window.sidebar.tree import HEADING_GAP, Entry, PlaceTree
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.navigation import Destination
from assetkeep_tray.window.state.view import EVERYTHING, UNTAGGED, Kind, Place

HEADINGS: dict[Kind, str] = {
    "project": "Projects",
    "bundle": "Bundles",
    "category": "Categories",
    "tag": "Tags",
}
OPENS_AFTER_MILLISECONDS = 700


class Sidebar(PlaceTree):
    menu_wanted = Signal(object, QPoint)
    new_wanted = Signal(str)
    paths_dropped = Signal(list, int)

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self.setAccessibleName("Places")
        self.setDragEnabled(True)
        self.setAcceptDrops(True)
        self._context, self._results = context, context.results
        self._to_open: set[int] = set()
        self.category_ids: dict[str, int] = {}
        self.addTopLevelItems([Entry(Node(EVERYTHING, "all")), Entry(Node(UNTAGGED, "untagged"))])
        for kind, text in HEADINGS.items():
            heading = self.add_heading(kind, text)
            if kind != "tag":
                add = GlyphButton("add", f"New {kind}", partial(self.new_wanted.emit, kind), 22)
                add.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self.setItemWidget(heading, 0, panel(row(STRETCH, add, margins=(0, HEADING_GAP, 8, 0))))
        self._lingering = QTimer(self, singleShot=True, interval=OPENS_AFTER_MILLISECONDS)
        self._lingering.timeout.connect(lambda: self.marked.setExpanded(True) if self.marked else None)
        self._follow_view()
        self.currentItemChanged.connect(self._visit)
        self.itemClicked.connect(self._visit)
        self._results.view_changed.connect(self._follow_view)
        context.session.library_changed.connect(self.refresh)
        context.navigation.arrived.connect(self._open_the_way)

    def fill(self, found: dict[Place, Listing]) -> None:
        was_listed = self._entry_in_view() is not None
        super().fill(found)
        if categories := found.get(Place("category")):
            self.category_ids = {node.place.name: node.place.id for node in categories.nodes}
        self._open_ancestors()
        entry, view = self._entry_in_view(), self._results.view
        if entry and entry.node.place.name != view.place.name:
            self._results.rename(entry.node.place)
        elif was_listed and not entry:
            self._context.navigation.check_place()
        self._follow_view(scrolling=not was_listed)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        entry = self.currentItem() if by_key else self.itemAt(event.pos())
        if isinstance(entry, Entry):
            beside = self.viewport().mapToGlobal(self.visualItemRect(entry).center())
            self.menu_wanted.emit(entry.node.place, beside if by_key else event.globalPos())

    def startDrag(self, actions: Qt.DropAction) -> None:
        entry = self.currentItem()
        if isinstance(entry, Entry) and entry.node.place.kind == "bundle" and not entry.heading:
            dragging.drag_bundle(self, entry.node.place.id, self.viewport().grab(self.visualItemRect(entry)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dragging.dragged(event) or dragging.dropped_paths(event):
            dragging.accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._scroll_near_edge(event.position().y())
        place = self._place_under(event)
        takes = self._edit_for(event) or (dragging.dropped_paths(event) and place.kind == "bundle")
        self._mark(self.itemAt(event.position().toPoint()) if takes else None)
        if takes or dragging.dropped_paths(event):
            dragging.accept_as_copy(event)
        else:
            event.ignore()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark(None)
        dragging.accept_as_copy(event)
        place = self._place_under(event)
        if edit := self._edit_for(event):
            self._context.session.edit(edit)
        else:
            self.paths_dropped.emit(dragging.dropped_paths(event), place.id if place.kind == "bundle" else 0)

    def _place_under(self, event: QDropEvent) -> Place:
        entry = self.itemAt(event.position().toPoint())
        return entry.node.place if isinstance(entry, Entry) else EVERYTHING

    def _edit_for(self, event: QDropEvent) -> Edit | None:
        cargo = dragging.dragged(event)
        return dragging.edit_for(cargo, self._place_under(event)) if cargo else None

    def _mark(self, entry: QTreeWidgetItem | None) -> None:
        if entry is not self.marked:
            self.marked = entry
            self._lingering.start()
            self.viewport().update()

    def _scroll_near_edge(self, y: float) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + 12 * ((y > self.viewport().height() - 24) - (y < 24)))

    def _visit(self, entry: QTreeWidgetItem | None) -> None:
        if isinstance(entry, Entry) and not entry.heading:
            self._context.navigation.visit(entry.node.place)

    def _entry_in_view(self) -> Entry | None:
        place = self._results.view.place
        return next((entry for entry in self.entries() if entry.node.place == place), None)

    def _follow_view(self, *, scrolling: bool = True) -> None:
        entry, current = self._entry_in_view(), self.currentItem()
        on_heading = isinstance(current, Entry) and current.heading and self.hasFocus()
        if entry is not current and not on_heading:
            with QSignalBlocker(self):
                self.setAutoScroll(scrolling)
                self.setCurrentIndex(self.indexFromItem(entry) if entry else self.rootIndex())
                self.setAutoScroll(True)

    def _open_the_way(self, destination: Destination) -> None:
        self._to_open = set(destination.ancestor_ids)
        self._open_ancestors()

    def _open_ancestors(self) -> None:
        """One level at a time, as each is fetched when the one above it opens."""
        for entry in list(self.entries()) if self._to_open else ():
            if entry.node.place.kind == "bundle" and entry.node.place.id in self._to_open:
                self._to_open.remove(entry.node.place.id)
                entry.setExpanded(True)
