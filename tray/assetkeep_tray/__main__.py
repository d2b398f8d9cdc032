"""`python -m assetkeep_tray`: one for each library at most. It starts the daemon if need be."""

import argparse
import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable

import filelock

from assetkeep_shared import __version__, autostart, desktop
from assetkeep_shared.autostart.commands import library_name
from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.launching import daemon_status, ensure_daemon
from assetkeep_shared.links import Link
from assetkeep_shared.operations.running import ShowLibrary
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text
from assetkeep_tray.panel.panel import Panel
from assetkeep_tray.tray import Tray

# Whoever asks whether the tray is running holds the lock for an instant.
LOCK_SECONDS = 0.5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assetkeep_tray", description="Assetkeep's tray icon.")
    parser.add_argument(
        "--home", help="as ASSETKEEP_HOME, which cannot be set for a program started at login"
    )
    parser.add_argument("--open", action="store_true", help="also show the library window")
    parser.add_argument("link", nargs="?", help="the item that --open shows")
    arguments = parser.parse_args()
    if arguments.home:
        os.environ["ASSETKEEP_HOME"] = arguments.home
    # Children get a hidden console, which only python.exe takes and hands on to the tools that they run.
    sys.executable = sys.executable.replace("pythonw.exe", "python.exe")
    home = Home.locate()
    home.create()
    try:
        if arguments.open:
            _show_library(home, arguments.link)
        # Decided before the lock is taken, so that a `stop` straight after `start` is not undone.
        start_daemon = daemon_status(home).version != __version__
        with filelock.FileLock(desktop.tray_lock_file(home), timeout=LOCK_SECONDS):
            _run(home, start_daemon)
    except filelock.Timeout:
        return
    except AssetkeepError as error:
        sys.exit(str(error))


def _show_library(home: Home, link: str | None) -> None:
    request = ShowLibrary(link=str(Link.parse(link)) if link else None)
    ensure_daemon(home)
    try:
        with Client(home, "tray") as client:
            client.call(request)
    except AssetkeepError:
        # The daemon has no display, or the item has gone. Nobody reads this process's errors.
        desktop.open_window(home, request.link)


def _run(home: Home, start_daemon: bool) -> None:
    logging.basicConfig(filename=home.logs / desktop.TRAY_LOG, format="%(asctime)s %(message)s")
    save_text(desktop.tray_pid_file(home), str(os.getpid()))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    panel = Panel(library_name(home))

    async def serve() -> None:
        await Tray(home, panel).run(start_daemon)
        panel.stop()

    panel.run(on_ready=lambda: _in_background(lambda: asyncio.run(serve()), lambda: _offer_links(home)))


def _in_background(*jobs: Callable[[], None]) -> None:
    for job in jobs:
        threading.Thread(target=job, daemon=True).start()


def _offer_links(home: Home) -> None:
    # A library kept in a folder of its own may be a trial, and changes nothing outside that folder unasked.
    if not home.chosen_folder:
        try:
            autostart.offer_links(home)
        except AssetkeepError as error:
            logging.warning("Links were not registered: %s", error)


if __name__ == "__main__":
    main()
