"""A pystray backend for Linux: a StatusNotifierItem on the session bus."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import pystray
from dbus_fast import Message, PropertyAccess
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusBool, DBusInt32, DBusObjectPath, DBusSignature, DBusStr
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal
from PIL import Image

from assetkeep_shared.desktop import WATCHER
from assetkeep_shared.session_bus import NO_BUS, watch_name
from assetkeep_tray.panel.dbus_menu import DbusMenu

ITEM_PATH, MENU_PATH = "/StatusNotifierItem", "/MenuBar"
SIZES = (16, 22, 24, 32, 48, 64)

Pixmaps = Annotated[list[Any], DBusSignature("a(iiay)")]
Tip = Annotated[list[Any], DBusSignature("(sa(iiay)ss)")]

readable = dbus_property(PropertyAccess.READ)


class SystemIcon(pystray.Icon):  # type: ignore[misc]
    MNEMONIC = "_"

    def __init__(self, name: str, icon: Image.Image, title: str) -> None:
        super().__init__(name, icon, title)
        self._loop = asyncio.new_event_loop()
        self._item, self._dbus_menu = StatusNotifierItem(self), DbusMenu(self)
        self._bus: MessageBus | None = None

    def on_own_thread(self, change: Callable[[], None]) -> None:
        self._loop.call_soon_threadsafe(change)

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._export())
        except NO_BUS as error:
            logging.warning("There is no session bus, so there will be popups but no icon: %s", error)
        self._mark_ready()
        self._loop.run_forever()

    async def _export(self) -> None:
        self._bus = bus = await MessageBus().connect()
        bus.export(ITEM_PATH, self._item)
        bus.export(MENU_PATH, self._dbus_menu)
        await watch_name(bus, WATCHER, self._register)
        self._session = asyncio.create_task(self._end_with(bus))

    async def _end_with(self, bus: MessageBus) -> None:
        """The bus ends when the user logs out."""
        with suppress(*NO_BUS):
            await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
        self._stop()

    def _register(self) -> None:
        if self._bus:
            method, name = "RegisterStatusNotifierItem", self._bus.unique_name
            self._bus.send(
                Message(WATCHER, "/StatusNotifierWatcher", WATCHER, method, signature="s", body=[name])
            )

    def _show(self) -> None:
        self._register()

    def _hide(self) -> None:
        """The icon goes when the process leaves the bus."""

    def _update_icon(self) -> None:
        self._item.NewIcon()

    def _update_title(self) -> None:
        self._item.NewToolTip()

    def _update_menu(self) -> None:
        self._dbus_menu.refresh()

    def _stop(self) -> None:
        self._loop.stop()


class StatusNotifierItem(ServiceInterface):
    def __init__(self, icon: SystemIcon) -> None:
        super().__init__("org.kde.StatusNotifierItem")
        self._icon = icon

    @readable
    def Category(self) -> DBusStr:
        return "ApplicationStatus"

    @readable
    def Id(self) -> DBusStr:
        return str(self._icon.name)

    @readable
    def Title(self) -> DBusStr:
        return "Assetkeep"

    @readable
    def Status(self) -> DBusStr:
        return "Active"

    @readable
    def IconName(self) -> DBusStr:
        return ""

    @readable
    def IconPixmap(self) -> Pixmaps:
        return [[size, size, _argb(self._icon.icon, size)] for size in SIZES]

    @readable
    def ToolTip(self) -> Tip:
        # The title is the part that no panel reads as markup.
        return ["", [], self._icon.title, ""]

    @readable
    def ItemIsMenu(self) -> DBusBool:
        return True

    @readable
    def Menu(self) -> DBusObjectPath:
        return MENU_PATH

    @dbus_method()
    def Activate(self, x: DBusInt32, y: DBusInt32) -> None:
        self._icon()

    @dbus_signal()
    def NewIcon(self) -> None: ...

    @dbus_signal()
    def NewToolTip(self) -> None: ...


def _argb(image: Image.Image, size: int) -> bytes:
    red, green, blue, alpha = image.resize((size, size), Image.Resampling.HAMMING).split()
    return Image.merge("RGBA", (alpha, red, green, blue)).tobytes()
