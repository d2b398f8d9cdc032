"""`python -m assetkeep_tray.window [LINK]`: opens the library's one window, or raises it."""

import gc
import os
import sys

import filelock

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import ShowLibrary
from assetkeep_shared.paths import Home

COLLECT_MILLISECONDS = 20_000


def main() -> None:
    # A collection on another thread could destroy a widget there, so the window's own thread does them all.
    gc.disable()
    home, link = Home.locate(), "".join(sys.argv[1:2])
    home.create()
    try:
        with filelock.FileLock(home.data / "window.lock", blocking=False):
            show(home, link)
    except filelock.Timeout:
        try:
            Client(home, "window").call(ShowLibrary(link=link or None))
        except AssetkeepError as error:
            sys.exit(str(error))


def show(home: Home, link: str) -> None:
    from PySide6.QtCore import QTimer

    from assetkeep_tray.style import application
    from assetkeep_tray.window.parts.sheet import SHEET
    from assetkeep_tray.window.window import LibraryWindow

    app = application(SHEET)
    window = LibraryWindow(home)
    window.summon(link)
    gc.freeze()
    collecting = QTimer(app, interval=COLLECT_MILLISECONDS)
    collecting.timeout.connect(gc.collect)
    collecting.start()
    app.exec()
    window.context.session.edits.finish()
    # Python would wait for every lane, and one may be following an export that the daemon finishes alone.
    os._exit(0)


if __name__ == "__main__":
    main()
