"""Values in the user's own part of the registry, which need no administrator."""

import subprocess
import sys
import winreg
from contextlib import suppress

from assetkeep_shared.autostart.commands import library_name, link_command, tray_command
from assetkeep_shared.paths import Home

assert sys.platform == "win32"

RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager switches an entry off here, by an odd first byte, and leaves it in RUN.
APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
SCHEME = r"Software\Classes\assetkeep"


def add_login(home: Home) -> str:
    remove_login(home)
    _write(RUN, library_name(home), subprocess.list2cmdline(tray_command(home)))
    return rf"HKEY_CURRENT_USER\{RUN}\{library_name(home)}"


def remove_login(home: Home) -> None:
    for path in (RUN, APPROVED):
        with (
            suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, library_name(home))


def has_login(home: Home) -> bool:
    verdict = _read(APPROVED, library_name(home))
    switched_off = isinstance(verdict, bytes) and verdict[0] % 2 == 1
    return _read(RUN, library_name(home)) is not None and not switched_off


def add_links(home: Home) -> None:
    _write(SCHEME, "", "URL:Assetkeep link")
    _write(SCHEME, "URL Protocol", "")
    _write(SCHEME, "Library", library_name(home))
    _write(rf"{SCHEME}\shell\open\command", "", subprocess.list2cmdline(link_command(home)) + ' "%1"')


def remove_links() -> None:
    for below in (r"\shell\open\command", r"\shell\open", r"\shell", ""):
        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, SCHEME + below)


def links_owner() -> str | None:
    owner = _read(SCHEME, "Library")
    return owner if isinstance(owner, str) else None


def _read(path: str, name: str) -> object:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, name)[0]
    except FileNotFoundError:
        return None


def _write(path: str, name: str, value: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
        winreg.SetValueEx(key, name, 0, winreg.REG_SZ, value)
