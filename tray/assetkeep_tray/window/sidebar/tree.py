"""A tree of places that follows the library. It is mended in place, so what is open stays open."""

from collections.abc import Iterator

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from assetkeep_shared.text import plain
from assetkeep_tray.style import colours
from assetkeep_tray.window.parts.controls import tip
from assetkeep_tray.window.parts.glyphs import draw_glyph
from assetkeep_tray.window.sidebar.listing import PAGE, Listing, Node, listings
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.window.state.view import Kind, Place

ROW_HEIGHT, HEADING_GAP, INDENT = 28, 10, 14
Policy = QTreeWidgetItem.ChildIndicatorPolicy


class Entry(QTreeWidgetItem):
    def __init__(self, node: Node, heading: str = "") -> None:
        super().__init__()
        self.heading = heading
        self.most = PAGE
        self.setSizeHint(0, QSize(0, ROW_HEIGHT + HEADING_GAP * bool(heading)))
        self.describe(node)

    def describe(self, node: Node) -> None:
        self.node = node
        self.setText(0, self.heading or plain(node.place.name))
        self.setToolTip(0, tip(node.place.name) if node.place.name else "")
        self.setChildIndicatorPolicy(Policy.ShowIndicator if node.has_children else Policy.DontShowIndicator)

    @property
    def depth(self) -> int:
        parent = self.parent()
        return parent.depth + (not parent.heading) if isinstance(parent, Entry) else 0


class More(QTreeWidgetItem):
    """Stands for the children beyond those fetched."""

    def __init__(self, count: int) -> None:
        super().__init__([f"{count:,} more…"])
        self.setSizeHint(0, QSize(0, ROW_HEIGHT))


class PlaceTree(QTreeWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.marked: QTreeWidgetItem | None = None
        """Where a drop would land."""
        self._lane = session.lane(latest_only=True)
        self.itemExpanded.connect(self.refresh)
        self.itemClicked.connect(self._show_more)
        self.itemActivated.connect(self._show_more)

    def add_heading(self, kind: Kind, text: str) -> Entry:
        made = Entry(Node(Place(kind), has_children=True), text)
        self.addTopLevelItem(made)
        with QSignalBlocker(self):
            made.setExpanded(True)
        return made

    def entries(self, parent: QTreeWidgetItem | None = None) -> Iterator[Entry]:
        parent = parent or self.invisibleRootItem()
        for child in map(parent.child, range(parent.childCount())):
            if isinstance(child, Entry):
                yield child
                if child.node.has_children:
                    yield from self.entries(child)

    def refresh(self) -> None:
        wanted = {
            entry.node.place: entry.most
            for entry in self.entries()
            if entry.node.has_children and (entry.heading or entry.isExpanded())
        }
        self._lane.run(lambda client: listings(client, wanted), self.fill)

    def fill(self, found: dict[Place, Listing]) -> None:
        with QSignalBlocker(self):
            for entry in self.entries():
                if listing := found.get(entry.node.place):
                    _mend(entry, listing)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry, x = self.itemAt(event.position().toPoint()), event.position().x()
        folds = (
            isinstance(entry, Entry)
            and entry.node.has_children
            and event.button() == Qt.MouseButton.LeftButton
        )
        if isinstance(entry, Entry) and folds and x < 26 + entry.depth * INDENT:
            entry.setExpanded(not entry.isExpanded())
        else:
            super().mousePressEvent(event)

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        item, whole, theme = self.itemFromIndex(index), self.visualRect(index), colours()
        area = QRect(6, whole.bottom() + 1 - ROW_HEIGHT, self.viewport().width() - 12, ROW_HEIGHT - 1)
        painter.save()
        self._draw_ground(painter, item, area)
        if isinstance(item, Entry):
            _draw_entry(painter, item, area)
        elif item:
            painter.setPen(QColor(theme.link))
            painter.drawText(area.adjusted(44, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, item.text(0))
        painter.restore()

    def _draw_ground(self, painter: QPainter, item: QTreeWidgetItem | None, area: QRect) -> None:
        theme, current = colours(), item is self.currentItem()
        ground = QColor(Qt.GlobalColor.transparent)
        if item is self.marked or (current and isinstance(item, Entry) and not item.heading):
            ground = QColor(theme.accent_hover)
            ground.setAlpha(52)
        elif self.underMouse() and area.contains(self.viewport().mapFromGlobal(self.cursor().pos())):
            ground = QColor(theme.hover)
        ringed = item is self.marked or (current and self.hasFocus())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.accent_hover if ringed else Qt.GlobalColor.transparent))
        painter.setBrush(ground)
        painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _show_more(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, More) and isinstance(parent := item.parent(), Entry):
            parent.most *= 2
            self.refresh()


def _mend(parent: Entry, listing: Listing) -> None:
    places = {node.place for node in listing.nodes}
    kept = {}
    for position in reversed(range(parent.childCount())):
        child = parent.child(position)
        if isinstance(child, Entry) and child.node.place in places:
            kept[child.node.place] = child
        else:
            parent.takeChild(position)
    for position, node in enumerate(listing.nodes):
        entry = kept.get(node.place) or Entry(node)
        if parent.child(position) is not entry:
            was_open = entry.isExpanded()
            parent.removeChild(entry)
            parent.insertChild(position, entry)
            entry.setExpanded(was_open)
        if (entry.node, entry.node.place.name) != (node, node.place.name):
            entry.describe(node)
            if not node.has_children:
                entry.takeChildren()
    if listing.total > len(listing.nodes):
        parent.addChild(More(listing.total - len(listing.nodes)))


def _draw_entry(painter: QPainter, entry: Entry, area: QRect) -> None:
    theme, node, middle = colours(), entry.node, Qt.AlignmentFlag.AlignVCenter
    cell = QRect(area.x() + 2 + entry.depth * INDENT, area.y(), 18, area.height())
    if node.has_children:
        draw_glyph(painter, "open" if entry.isExpanded() else "closed", theme.muted, cell, 12)
    if node.glyph:
        cell.translate(17, 0)
        draw_glyph(painter, node.glyph, theme.warning if node.glyph == "offline" else theme.muted, cell)
        cell.translate(5, 0)
    text = QRect(cell.topRight(), area.bottomRight()).adjusted(1, 0, -8, 0)
    painter.setPen(QColor(theme.muted))
    if entry.heading:
        font = QFont(painter.font())
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
    elif node.files is not None:
        painter.drawText(text, middle | Qt.AlignmentFlag.AlignRight, f"{node.files:,}")
        text.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(f"{node.files:,}") - 6, 0)
    painter.setPen(QColor(theme.muted if entry.heading else theme.text))
    name = painter.fontMetrics().elidedText(entry.text(0), Qt.TextElideMode.ElideRight, text.width())
    painter.drawText(text, middle, name)
