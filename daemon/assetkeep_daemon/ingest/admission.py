"""Checking and sizing up a path before it is imported."""

import os
import re
import sys
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from assetkeep_daemon.ingest.exclusions import leaves_out_file
from assetkeep_daemon.ingest.listing import list_folder
from assetkeep_daemon.sources.naming import disk_path, is_within, library_path, shown_path
from assetkeep_daemon.sources.packages import is_package
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.text import plain

SECONDS_TO_COUNT = 5

_SYSTEM = ("/etc", "/private/etc", "/proc", "/sys", "/dev", "/run/user", "/run/secrets", "/boot")
_SETTINGS = ("AppData/Roaming", "Library/Keychains", "Library/Application Support", "Library/Preferences")
# The system's own folder, and the names of devices and of whole drives shared, which lead anywhere.
_WINDOWS_SYSTEM = re.compile(r"(?:[a-z]:/windows|//[?.]|//[^/]+/(?:[a-z]|admin)\$)(?:/|$)", re.IGNORECASE)


@dataclass
class Tally:
    files: int = 0
    packages: int = 0
    size: int = 0
    whole: bool = True

    def add(self, name: str, size: int) -> None:
        self.files += not is_package(name)
        self.packages += is_package(name)
        self.size += size


def admit(given: str, own_folders: Collection[str], *, for_assistant: bool) -> str:
    """The library path of something that may be imported, with links resolved."""
    named = plain(given, 300)
    if "\0" in given or not os.path.isabs(place := os.path.expanduser(disk_path(library_path(given)))):
        raise AssetkeepError(
            f"'{named}' is not an absolute path; give the whole path, from the drive or root."
        )
    path = library_path(place := _resolved(place))
    if any(is_within(path, library_path(own)) for own in own_folders):
        raise AssetkeepError(f"{named} is one of Assetkeep's own folders; choose a folder of assets.")
    if for_assistant and _is_private(path):
        raise AssetkeepError(
            f"{named} is a system or settings folder; if the user wants it, they can run `assetkeep import`."
        )
    if not (os.path.isdir(place) or os.path.isfile(place)):
        raise AssetkeepError(f"There is no folder or file at {named}; check the path.")
    if not os.access(place, os.R_OK):
        raise AssetkeepError(f"{named} may not be read; check its permissions.")
    if os.path.isfile(place) and leaves_out_file(os.path.basename(place)):
        raise AssetkeepError(
            f"{shown_path(path)} looks like a secret or a temporary file, and is never imported."
        )
    return path


def count(path: str, own_folders: Collection[str]) -> Tally:
    """Packages are not opened: nothing is read before the user has allowed it."""
    tally, deadline = Tally(), time.monotonic() + SECONDS_TO_COUNT
    if os.path.isfile(disk_path(path)):
        tally.add(path, os.path.getsize(disk_path(path)))
        return tally
    waiting = [path]
    while waiting and time.monotonic() < deadline:
        folder = waiting.pop()
        with suppress(OSError):
            listing = list_folder(folder, own_folders)
            waiting += [f"{folder.rstrip('/')}/{name}" for name in listing.folders]
            for name, size, *_ in listing.files:
                tally.add(name, size)
    tally.whole = not waiting
    return tally


def _resolved(place: str) -> str:
    place = os.path.realpath(place)
    if sys.platform == "darwin":
        import fcntl

        # macOS opens a name typed in any case, but reports changes under the true one.
        with suppress(OSError), ExitStack() as stack:
            stack.callback(os.close, descriptor := os.open(place, os.O_EVTONLY | os.O_NONBLOCK))
            place = os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).partition(b"\0")[0])
    return place


def _is_private(path: str) -> bool:
    if path == library_path(Path.home().anchor) or _WINDOWS_SYSTEM.match(path):
        return True
    home = library_path(Path.home().resolve())
    closed = [*_SYSTEM, *(f"{home}/{folder}" for folder in _SETTINGS)]
    hidden = path.startswith(f"{home}/.") or path.rpartition("/")[2].startswith(".")
    return hidden or any(is_within(path, folder) for folder in closed)
