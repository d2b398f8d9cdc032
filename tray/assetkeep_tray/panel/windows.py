"""pystray's Windows icon, with a menu that holds still while it is open."""

from collections.abc import Callable

from pystray import _win32
from pystray._util import win32


class SystemIcon(_win32.Icon):  # type: ignore[misc]
    MNEMONIC = "&"

    _menu_handle = None

    def on_own_thread(self, change: Callable[[], None]) -> None:
        change()

    def _update_menu(self) -> None:
        """pystray would destroy the menu under the pointer, so it is built on opening instead."""

    def _on_notify(self, wparam: int, lparam: int) -> None:
        if lparam == win32.WM_RBUTTONUP:
            super()._update_menu()
        super()._on_notify(wparam, lparam)
