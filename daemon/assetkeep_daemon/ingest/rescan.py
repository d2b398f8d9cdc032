"""The rules for following changes on disk, which wait for files that are still being written."""

import os
import threading
import time
from collections import defaultdict

from assetkeep_daemon.ingest.listing import Listing
from assetkeep_daemon.ingest.rules import Cancelled, Rules
from assetkeep_daemon.sources.naming import disk_path
from assetkeep_daemon.store.folders import Folder, parent_path
from assetkeep_daemon.store.records import Entry

_QUIET_SECONDS, _LONGEST_QUIET_SECONDS = 0.5, 60
_MOVE_SECONDS = 0.7
_LARGE_BYTES = 1 << 20
_REMEMBERED = 1000


class Patience:
    """A large file that has grown again, as a slow download does, must rest longer before it is read."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[Entry, float]] = {}

    def seconds_left(self, path: str, entry: Entry) -> float:
        _, size, mtime_ns, inode = entry
        age = time.time() - mtime_ns / 1e9
        (_, last_size, last_ns, last_inode), quiet = self._seen.pop(path, (entry, _QUIET_SECONDS))
        pause = (mtime_ns - last_ns) / 1e9
        if inode != last_inode or size < last_size or pause > _LONGEST_QUIET_SECONDS:
            quiet = _QUIET_SECONDS
        elif size > last_size and pause > quiet:
            quiet = min(4 * pause, _LONGEST_QUIET_SECONDS)
        if size > _LARGE_BYTES and age < _LONGEST_QUIET_SECONDS:
            self._seen = dict(list(self._seen.items())[-_REMEMBERED:]) | {path: (entry, quiet)}
        return quiet - age if -_QUIET_SECONDS < age < quiet else 0


class Rescan(Rules):
    def __init__(self, patience: Patience, closed: threading.Event) -> None:
        self._patience, self._closed = patience, closed
        self.postponed: defaultdict[float, set[str]] = defaultdict(set)
        """After how many seconds to come back to which folders."""

    def met(self, path: str, listing: Listing) -> None:
        if self._closed.is_set():
            raise Cancelled

    def is_settled(self, folder: Folder, entry: Entry) -> bool:
        if folder.in_package:
            return True
        path = folder.child(entry[0])
        return not self._postpone(
            folder.path, self._patience.seconds_left(path, entry) or _wait_after_move(path)
        )

    def has_just_moved(self, path: str) -> bool:
        return self._postpone(parent_path(path), _wait_after_move(path))

    def _postpone(self, folder: str, seconds: float) -> bool:
        if seconds:
            self.postponed[seconds].add(folder)
        return bool(seconds)


def _wait_after_move(path: str) -> float:
    """Word that something has left one folder may come after word that it has entered another.

    The wait is always the same, so that folders which have swapped files are listed again together.
    """
    try:
        found = os.stat(disk_path(path))
    except OSError:
        return 0
    age = time.time() - found.st_ctime
    return _MOVE_SECONDS if found.st_ctime_ns != found.st_mtime_ns and abs(age) < _MOVE_SECONDS else 0
