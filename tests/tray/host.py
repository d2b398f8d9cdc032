"""Stands in for a desktop on a private bus: it reads and clicks the menu, and takes toasts."""

import asyncio
import itertools
import threading
from dataclasses import dataclass, field

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus
from PIL import Image

from tests.harness.daemon import eventually

WATCHER = "org.kde.StatusNotifierWatcher"
NOTIFICATIONS = "org.freedesktop.Notifications"
PROPERTIES = "org.freedesktop.DBus.Properties"
FILE_MANAGER = "org.freedesktop.FileManager1"


@dataclass
class Entry:
    id: int
    label: str
    enabled: bool
    checked: bool | None
    children: list = field(repr=False)


@dataclass
class Shown:
    id: int
    title: str
    body: str
    buttons: list


class Host:
    def __init__(self, session, services=(WATCHER, NOTIFICATIONS, FILE_MANAGER)):
        self.items, self.revealed, self.toasts = [], [], {}
        self._ids = itertools.count(1)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._wait(self._connect(session.environment["DBUS_SESSION_BUS_ADDRESS"], services))

    def items_of_real_panel(self):
        """Points this at the icons that a real panel has, so as to read their menus."""
        arguments = WATCHER, "RegisteredStatusNotifierItems"
        [found] = self._call("/StatusNotifierWatcher", PROPERTIES, "Get", "ss", *arguments, service=WATCHER)
        self.items = [name.partition("/")[0] for name in found.value]
        return self.items

    def menu(self):
        eventually(lambda: self.items)
        layout = self._call("/MenuBar", "com.canonical.dbusmenu", "GetLayout", "iias", 0, -1, [])[1]
        return _entry(layout).children

    def labels(self):
        return [entry.label for entry in self.menu()]

    def find(self, *starts):
        """The entry whose label, and whose parents' labels, start as given."""
        entries = self.menu()
        for start in starts:
            if not (found := next((entry for entry in entries if entry.label.startswith(start)), None)):
                return None
            entries = found.children
        return found

    def entry(self, *starts):
        return eventually(lambda: self.find(*starts))

    def click(self, *starts):
        self.click_id(self.entry(*starts).id)

    def click_id(self, id):
        self._call("/MenuBar", "com.canonical.dbusmenu", "Event", "isvu", id, "clicked", Variant("s", ""), 0)

    def icon(self):
        arguments = "org.kde.StatusNotifierItem", "IconPixmap"
        [pixmaps] = self._call("/StatusNotifierItem", PROPERTIES, "Get", "ss", *arguments)
        width, height, pixels = pixmaps.value[-1]
        return Image.frombytes("RGBA", (width, height), pixels, "raw", "ARGB")

    def toast(self, words):
        def matching():
            return [each for each in list(self.toasts.values()) if words in f"{each.title}\n{each.body}"]

        return eventually(matching)[-1]

    def press(self, toast, button):
        assert button in toast.buttons
        self._end(toast, "ActionInvoked", "us", button)

    def dismiss(self, toast):
        self._end(toast, "NotificationClosed", "uu", 2)

    def close(self):
        async def disconnect():
            self._bus.disconnect()
            await self._bus.wait_for_disconnect()

        self._wait(disconnect())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _end(self, toast, signal, signature, detail):
        del self.toasts[toast.id]
        path = "/org/freedesktop/Notifications"
        message = Message.new_signal(path, NOTIFICATIONS, signal, signature, [toast.id, detail])
        self._loop.call_soon_threadsafe(self._bus.send, message)

    async def _connect(self, address, services):
        self._bus = await MessageBus(bus_address=address).connect()
        self._bus.add_message_handler(self._answer)
        for name in services:
            await self._bus.request_name(name)

    def _answer(self, message):
        if message.message_type is not MessageType.METHOD_CALL:
            return None
        reply = ()
        match message.member, message.body:
            case "RegisterStatusNotifierItem", [name]:
                self.items.append(name)
            case "GetCapabilities", []:
                reply = "as", [["actions", "body", "body-markup"]]
            case "Notify", [_, id, _, title, body, actions, _, _]:
                id = id or next(self._ids)
                self.toasts[id] = Shown(id, title, body, actions[1::2])
                reply = "u", [id]
            case "CloseNotification", [id]:
                self.toasts.pop(id, None)
            case "ShowFolders" | "ShowItems", [addresses, _]:
                self.revealed.append((message.member, *addresses))
            case _:
                return None
        return Message.new_method_return(message, *reply)

    def _call(self, path, interface, method, signature, *body, service=None):
        request = Message(
            service or self.items[-1], path, interface, method, signature=signature, body=list(body)
        )
        reply = self._wait(self._bus.call(request))
        assert reply.message_type is MessageType.METHOD_RETURN, reply.body
        return reply.body

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)


def _entry(layout):
    id, variants, children = layout
    properties = {name: variant.value for name, variant in variants.items()}
    checked = bool(properties["toggle-state"]) if "toggle-state" in properties else None
    below = [_entry(child.value) for child in children]
    return Entry(id, properties.get("label", ""), properties.get("enabled", False), checked, below)
