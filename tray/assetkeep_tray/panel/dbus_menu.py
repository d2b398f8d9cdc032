"""A pystray menu, served as com.canonical.dbusmenu.

An entry keeps its id for as long as it stays in the menu, so that an open menu changes in place. No id is
given out twice, so that a late click on an entry that has gone does nothing.
"""

import itertools
from dataclasses import dataclass, field
from typing import Annotated, Any

import pystray
from dbus_fast import DBusError, ErrorType, PropertyAccess, Variant
from dbus_fast.annotations import DBusBool, DBusInt32, DBusSignature, DBusStr, DBusUInt32, DBusVariant
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

Ids = Annotated[list[int], DBusSignature("ai")]
Names = Annotated[list[str], DBusSignature("as")]
Layout = Annotated[list[Any], DBusSignature("u(ia{sv}av)")]
Properties = Annotated[list[Any], DBusSignature("a(ia{sv})")]
Changes = Annotated[list[Any], DBusSignature("a(ia{sv})a(ias)")]
Events = Annotated[list[Any], DBusSignature("a(isvu)")]
Revision = Annotated[list[int], DBusSignature("ui")]
TwoLists = Annotated[list[list[int]], DBusSignature("aiai")]

ROOT = 0


@dataclass
class Node:
    properties: dict[str, Variant]
    entry: Any = None
    children: dict[tuple[str, int], int] = field(default_factory=dict)
    """Ids in order, by the entry's key and how many before it had the same."""


class DbusMenu(ServiceInterface):
    def __init__(self, icon: Any) -> None:
        super().__init__("com.canonical.dbusmenu")
        self._icon = icon
        self._unused_ids = itertools.count(ROOT + 1)
        self._revision = 0
        self._nodes = {ROOT: Node({"children-display": Variant("s", "submenu")})}

    def refresh(self) -> None:
        before = self._nodes
        self._nodes = {ROOT: Node(before[ROOT].properties)}
        self._add(self._icon.menu or (), ROOT, before)
        kept = [(id, before[id], node) for id, node in self._nodes.items() if id in before]
        if changed := [[id, new.properties] for id, old, new in kept if old.properties != new.properties]:
            self.ItemsPropertiesUpdated(changed)
        if any(list(old.children.values()) != list(new.children.values()) for _, old, new in kept):
            self._revision += 1
            self.LayoutUpdated()

    def _add(self, entries: Any, parent: int, before: dict[int, Node]) -> None:
        known, children = before[parent].children if parent in before else {}, self._nodes[parent].children
        for entry in entries:
            name = getattr(entry, "key", "")
            key = name, sum(other == name for other, _ in children)
            children[key] = id = known.get(key) or next(self._unused_ids)
            self._nodes[id] = Node(_properties(entry), entry)
            self._add(entry.submenu or (), id, before)

    def _node(self, id: int) -> Node:
        if id not in self._nodes:
            raise DBusError(ErrorType.INVALID_ARGS, f"There is no menu entry {id}.")
        return self._nodes[id]

    def _layout(self, id: int, depth: int) -> list[Any]:
        node = self._node(id)
        children = node.children.values() if depth else ()
        return [
            id,
            node.properties,
            [Variant("(ia{sv}av)", self._layout(child, depth - 1)) for child in children],
        ]

    def _handle(self, id: int, event: str) -> None:
        if event == "clicked" and id != ROOT and id in self._nodes:
            self._nodes[id].entry(self._icon)

    @dbus_property(PropertyAccess.READ)
    def Version(self) -> DBusUInt32:
        return 3

    @dbus_property(PropertyAccess.READ)
    def Status(self) -> DBusStr:
        return "normal"

    @dbus_method()
    def GetLayout(self, parent: DBusInt32, depth: DBusInt32, names: Names) -> Layout:
        return [self._revision, self._layout(parent, depth)]

    @dbus_method()
    def GetGroupProperties(self, ids: Ids, names: Names) -> Properties:
        return [[id, node.properties] for id, node in self._nodes.items() if id in ids or not ids]

    @dbus_method()
    def Event(self, id: DBusInt32, event: DBusStr, data: DBusVariant, time: DBusUInt32) -> None:
        self._handle(id, event)

    @dbus_method()
    def EventGroup(self, events: Events) -> Ids:
        for id, event, *_ in events:
            self._handle(id, event)
        return []

    @dbus_method()
    def AboutToShow(self, id: DBusInt32) -> DBusBool:
        return False

    @dbus_method()
    def AboutToShowGroup(self, ids: Ids) -> TwoLists:
        return [[], []]

    @dbus_signal()
    def LayoutUpdated(self) -> Revision:
        return [self._revision, ROOT]

    @dbus_signal()
    def ItemsPropertiesUpdated(self, changed: list[Any]) -> Changes:
        return [changed, []]


def _properties(entry: Any) -> dict[str, Variant]:
    if entry is pystray.Menu.SEPARATOR:
        return {"type": Variant("s", "separator")}
    properties = {"label": Variant("s", entry.text), "enabled": Variant("b", entry.enabled)}
    if entry.checked is not None:
        properties |= {
            "toggle-type": Variant("s", "checkmark"),
            "toggle-state": Variant("i", int(entry.checked)),
        }
    if entry.submenu:
        properties["children-display"] = Variant("s", "submenu")
    return properties
