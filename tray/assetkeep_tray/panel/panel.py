"""What the rest of the tray knows of pystray."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from assetkeep_tray.icons import Look, draw_icon
from assetkeep_tray.menu import SEPARATOR, Item
from assetkeep_tray.toasts.toast import Action

if sys.platform == "win32":
    from assetkeep_tray.panel.windows import SystemIcon
elif sys.platform == "darwin":
    from assetkeep_tray.panel.macos import SystemIcon
else:
    # pystray's own choices here need PyGObject or show no menu, and it makes one as it is imported.
    os.environ["PYSTRAY_BACKEND"] = "dummy"
    from assetkeep_tray.panel.status_notifier import SystemIcon

import pystray

# Windows has room for no more.
LONGEST_TOOLTIP = 127


class Panel:
    """`run` needs the main thread. `show` and `stop` may be called from any, once it is ready."""

    def __init__(self, name: str) -> None:
        self._icon = SystemIcon(name, draw_icon("off"), "Assetkeep")

    def run(self, on_ready: Callable[[], None]) -> None:
        self._icon.run(lambda _: on_ready())

    def show(
        self, look: Look, tooltip: str, items: Sequence[Item], on_click: Callable[[Action], None]
    ) -> None:
        icon, image, menu = self._icon, draw_icon(look), _menu(items, on_click)

        def apply() -> None:
            icon.title = tooltip.encode("utf-16-le")[: 2 * LONGEST_TOOLTIP].decode("utf-16-le", "ignore")
            icon.menu = menu
            if icon.icon is not image:
                icon.icon = image
            icon.visible = True

        icon.on_own_thread(apply)

    def stop(self) -> None:
        self._icon.on_own_thread(self._icon.stop)


def _menu(items: Sequence[Item], on_click: Callable[[Action], None]) -> Any:
    return pystray.Menu(
        *(pystray.Menu.SEPARATOR if item is SEPARATOR else _entry(item, on_click) for item in items)
    )


def _entry(item: Item, on_click: Callable[[Action], None]) -> Any:
    def clicked() -> None:
        if item.action:
            on_click(item.action)

    mnemonic = SystemIcon.MNEMONIC
    entry = pystray.MenuItem(
        item.label.replace(mnemonic, mnemonic * 2) if mnemonic else item.label,
        _menu(item.children, on_click) if item.children else clicked,
        checked=lambda _: item.checked,
        default=item.default,
        enabled=bool(item.action or item.children),
    )
    entry.key = item.key or item.label
    return entry
