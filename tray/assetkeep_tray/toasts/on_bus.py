"""Toasts shown by a Linux desktop's own notification service."""

import html
from typing import Self

from dbus_fast import Variant
from dbus_fast.aio import MessageBus

from assetkeep_shared.packaged import APP_ICON
from assetkeep_shared.session_bus import NO_BUS, call, listen, watch_name
from assetkeep_tray.toasts.toast import OnGone, Toast

SERVICE = "org.freedesktop.Notifications"


class BusToasts:
    def __init__(self, bus: MessageBus, on_gone: OnGone) -> None:
        self._bus = bus
        self._on_gone = on_gone
        self._ids: dict[str, int] = {}

    @classmethod
    async def connect(cls, on_gone: OnGone) -> Self | None:
        try:
            bus = await MessageBus().connect()
        except NO_BUS:
            return None
        toasts = cls(bus, on_gone)
        await listen(bus, SERVICE, "ActionInvoked", toasts._gone)
        await listen(bus, SERVICE, "NotificationClosed", lambda id, _reason: toasts._gone(id, None))
        # A new service counts from one again, so the old ids would name other programs' notifications.
        await watch_name(bus, SERVICE, toasts._ids.clear)
        return toasts

    async def show(self, toast: Toast) -> bool:
        """False when there is no service, or one that cannot show buttons."""
        [abilities] = await call(self._bus, SERVICE, "GetCapabilities") or [[]]
        if "actions" not in abilities:
            return False
        # No "value" hint for progress: XFCE would show a bare gauge, without the words or the buttons.
        hints = {"desktop-entry": Variant("s", "assetkeep")}
        reply = await call(
            self._bus,
            SERVICE,
            "Notify",
            "susssasa{sv}i",
            "Assetkeep",
            self._ids.get(toast.key, 0),
            APP_ICON.as_uri(),
            toast.title,
            html.escape(toast.body, quote=False) if "body-markup" in abilities else toast.body,
            [part for label in toast.buttons for part in (label, label)],
            hints,
            toast.seconds * 1000,
        )
        if reply:
            self._ids[toast.key] = reply[0]
        return bool(reply)

    async def withdraw(self, key: str) -> None:
        if id := self._ids.pop(key, None):
            await call(self._bus, SERVICE, "CloseNotification", "u", id)

    def _gone(self, id: int, pressed: str | None) -> None:
        for key in [key for key, shown in self._ids.items() if shown == id]:
            del self._ids[key]
            self._on_gone(key, pressed)
