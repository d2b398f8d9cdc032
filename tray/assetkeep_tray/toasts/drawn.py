"""Toasts drawn by a popup, which runs only while one of them is on screen.

macOS shows notifications only for a signed application, so there is no system service to count on.
"""

import asyncio

from assetkeep_tray.popups.running import Popup, popup
from assetkeep_tray.toasts.toast import OnGone, Toast


class DrawnToasts:
    def __init__(self, on_gone: OnGone) -> None:
        self._on_gone = on_gone
        self._keys: set[str] = set()
        self._popup: Popup | None = None

    async def show(self, toast: Toast) -> None:
        if self._popup is None:
            opened: asyncio.Future[Popup] = asyncio.Future()
            self._listening = asyncio.create_task(self._listen(opened))
            self._popup = await opened
        self._keys.add(toast.key)
        shown = {name: getattr(toast, name) for name in ("key", "title", "body", "percent", "seconds")}
        self._popup.send({**shown, "buttons": list(toast.buttons)})

    def withdraw(self, key: str) -> None:
        if self._popup and key in self._keys:
            self._popup.send({"key": key})

    async def _listen(self, opened: asyncio.Future[Popup]) -> None:
        async with popup("toasts") as running:
            opened.set_result(running)
            while gone := await running.receive():
                self._keys.discard(gone[0])
                self._on_gone(*gone)
                if not self._keys:
                    break
            self._popup = None
            self._keys.clear()
