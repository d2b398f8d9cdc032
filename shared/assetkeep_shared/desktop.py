"""Starting and ending the tray and the window, and asking the desktop what it can do."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.launching import (
    has_desktop,
    is_locked,
    predates_installation,
    spawn_detached,
    wait_until,
)
from assetkeep_shared.paths import Home
from assetkeep_shared.text import plain

WATCHER = "org.kde.StatusNotifierWatcher"
TRAY_LOG = "tray.log"
TRAY_SECONDS = 60
WINDOW_LOG = "window.log"
WINDOW_SECONDS = 40

_COMMANDS = "`assetkeep config`, `approvals`, `activity`, `undo` and `connect` do all that the tray does"
_QT_TRIAL = """
import ctypes, os, sys
from PySide6.QtCore import QLibraryInfo
from PySide6.QtWidgets import QApplication
if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
    ctypes.CDLL(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath) + "/platforms/libqxcb.so")
QApplication([])
"""


def tray_lock_file(home: Home) -> Path:
    return home.data / "tray.lock"


def tray_pid_file(home: Home) -> Path:
    return home.data / "tray.pid"


def tray_running(home: Home) -> bool:
    return home.data.is_dir() and is_locked(tray_lock_file(home))


def start_tray(home: Home) -> str | None:
    """Safe to repeat. Returns a sentence when no icon will be seen.

    Without a tray host the tray still runs, for its popups and toasts and for a panel that comes later.
    """
    if has_desktop() and predates_installation(tray_pid_file(home)):
        stop_tray(home)
    if has_desktop() and not tray_running(home):
        process = _spawn(home, "assetkeep_tray", TRAY_LOG)
        complaint = f"The tray did not start; see {home.logs / TRAY_LOG}."
        wait_until(lambda: process.poll() is not None or tray_running(home), TRAY_SECONDS, complaint)
        if process.returncode:
            return complaint
    return tray_problem()


def stop_tray(home: Home) -> bool:
    """Returns once the tray is gone, and says whether there was one."""
    import psutil

    if not tray_running(home):
        return False
    pid_file = tray_pid_file(home)

    def gone() -> bool:
        if not tray_running(home):
            return True
        # The file is missing or old for a moment while a tray starts, and an old id may be another program's.
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(pid_file.read_text()))
            if "assetkeep_tray" in process.cmdline():
                process.terminate()
        return False

    wait_until(gone, TRAY_SECONDS, f"The tray has not stopped; its process id is in {pid_file}.")
    return True


def open_window(home: Home, link: str | None) -> "subprocess.Popen[bytes]":
    if not has_desktop():
        raise AssetkeepError(
            "Assetkeep was started without a desktop, so it cannot show a window; "
            "run `assetkeep open` on the desktop."
        )
    return _spawn(home, "assetkeep_tray.window", WINDOW_LOG, *([link] if link else []))


def open_window_and_wait(home: Home, link: str | None, is_open: Callable[[], bool]) -> None:
    process, log = open_window(home, link), home.logs / WINDOW_LOG
    wait_until(lambda: process.poll() is not None or is_open(), WINDOW_SECONDS, f"No window came; see {log}.")
    if process.returncode:
        raise AssetkeepError(f"The window could not open; run `assetkeep doctor`, or see {log}.")


def show_in_file_manager(path: Path) -> None:
    """Opens a folder, or the folder of a file with that file selected. It never runs what it shows."""
    if not path.exists():
        raise AssetkeepError(f"{plain(str(path))} is not there any more.")
    try:
        if sys.platform == "win32":
            # Explorer parses its own command line, and wants the quotes after the comma.
            subprocess.Popen(f'explorer {"" if path.is_dir() else "/select,"}"{path}"')
        elif sys.platform == "darwin":
            # A folder whose name has an extension may be an application, which opening would run.
            subprocess.Popen(["open", *([] if path.is_dir() and not path.suffix else ["-R"]), path])
        else:
            _show_on_linux(path)
    except OSError:
        raise AssetkeepError(f"No file manager could be started to show {plain(str(path))}.") from None


def tray_problem() -> str | None:
    if not has_desktop():
        return f"There is no desktop, so there is no tray; {_COMMANDS}."
    if sys.platform == "linux" and not _has_tray_host():
        return f"This desktop shows no tray icons (GNOME needs the AppIndicator extension); {_COMMANDS}."
    return None


def qt_problem() -> str | None:
    """Why popups and the window would not open on this desktop. It takes about half a second."""
    if not has_desktop():
        return None
    trial = subprocess.run([sys.executable, "-P", "-c", _QT_TRIAL], capture_output=True, check=False)
    if trial.returncode == 0:
        return None
    said = trial.stderr.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    reason = plain(said[-1] if said[0].startswith("Traceback") else said[0])
    return f"Qt cannot start ({reason}), so popups and the window will not open; install what it lacks."


def _spawn(home: Home, module: str, log: str, *arguments: str) -> "subprocess.Popen[bytes]":
    home.create()
    with (home.logs / log).open("ab") as stderr:
        stderr.truncate(0)
        return spawn_detached(module, *arguments, home=home, stderr=stderr)


def _has_tray_host() -> bool:
    from assetkeep_shared.session_bus import BUS, call_once

    return call_once(BUS, "NameHasOwner", "s", WATCHER) == [True]


def _show_on_linux(path: Path) -> None:
    from assetkeep_shared.session_bus import call_once

    method = "ShowFolders" if path.is_dir() else "ShowItems"
    if call_once("org.freedesktop.FileManager1", method, "ass", [path.as_uri()], "") is None:
        subprocess.Popen(["xdg-open", path if path.is_dir() else path.parent], start_new_session=True)
