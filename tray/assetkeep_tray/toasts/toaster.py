"""Showing toasts at a pace that people can read, by whichever means the desktop has."""

import asyncio
import sys
from collections.abc import Callable

from assetkeep_tray.toasts.drawn import DrawnToasts
from assetkeep_tray.toasts.toast import Action, Toast

PAUSE_SECONDS = 0.5
# Some desktops keep notifications in a list for ever, and never report them closed.
MOST_REMEMBERED = 100


class Toaster:
    def __init__(self, perform: Callable[[Action], object]) -> None:
        self._perform = perform
        self._waiting: dict[str, Toast | None] = {}
        self._shown: dict[str, Toast] = {}
        self._dismissed: set[str] = set()
        self._work = asyncio.Event()

    def show(self, toast: Toast) -> None:
        """A lasting toast that the user has dismissed stays away until it has been withdrawn."""
        if toast.key not in self._dismissed:
            self._waiting[toast.key] = toast
            self._work.set()

    def withdraw(self, key: str) -> None:
        self._dismissed.discard(key)
        self._waiting[key] = None
        self._work.set()

    async def run(self) -> None:
        drawn, system = DrawnToasts(self._gone), None
        if sys.platform == "linux":
            from assetkeep_tray.toasts.on_bus import BusToasts

            system = await BusToasts.connect(self._gone)
        try:
            while await self._work.wait():
                self._work.clear()
                waiting, self._waiting = self._waiting, {}
                for key, toast in waiting.items():
                    self._remember(key, toast)
                    if toast and not (system and await system.show(toast)):
                        await drawn.show(toast)
                    # It may have been dismissed while its update was on the way.
                    if not toast or key in self._dismissed:
                        drawn.withdraw(key)
                        if system:
                            await system.withdraw(key)
                await asyncio.sleep(PAUSE_SECONDS)
        finally:
            # Their buttons would do nothing once the tray has gone.
            for key, toast in list(self._shown.items()):
                if system and toast.buttons:
                    await system.withdraw(key)

    def _remember(self, key: str, toast: Toast | None) -> None:
        self._shown.pop(key, None)
        if toast:
            self._shown[key] = toast
        if len(self._shown) > MOST_REMEMBERED:
            del self._shown[next(iter(self._shown))]

    def _gone(self, key: str, pressed: str | None) -> None:
        toast = self._shown.pop(key, None)
        if toast and toast.lasting and self._waiting.get(key, toast) is not None:
            self._dismissed.add(key)
            self._waiting.pop(key, None)
        if toast and pressed in toast.buttons:
            self._perform(toast.buttons[pressed])
