"""A scan that follows changes on disk, and waits for files that are still being written."""

import time
from collections.abc import Collection

from assetkeep_daemon.ingest.scan import Scan
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.records import Entry
from assetkeep_daemon.store.store import Store

_QUIET_SECONDS, _LONGEST_QUIET_SECONDS = 0.5, 60
_LARGE_BYTES = 1 << 20
_REMEMBERED = 1000


class Patience:
    """A large file that keeps growing, as a slow download does, must rest twice as long each time."""

    def __init__(self) -> None:
        self._growing: dict[str, tuple[Entry, float]] = {}

    def seconds_left(self, path: str, entry: Entry) -> float:
        _, size, mtime_ns, inode = entry
        taken, quiet = self._growing.get(path, (entry, _QUIET_SECONDS))
        grew = taken[3] == inode and taken[1] < size and mtime_ns - taken[2] < _LONGEST_QUIET_SECONDS * 1e9
        quiet = min(quiet * 2, _LONGEST_QUIET_SECONDS) if grew else _QUIET_SECONDS
        age = time.time() - mtime_ns / 1e9
        if -_QUIET_SECONDS < age < quiet:
            return quiet - age
        if size > _LARGE_BYTES and age < _LONGEST_QUIET_SECONDS:
            if len(self._growing) > _REMEMBERED:
                self._growing.clear()
            self._growing[path] = entry, quiet
        return 0


class Rescan(Scan):
    def __init__(self, store: Store, own_folders: Collection[str], patience: Patience) -> None:
        super().__init__(store, own_folders)
        self._patience = patience
        self.postponed: dict[str, float] = {}
        """Folders to come back to, and after how many seconds."""

    def is_settled(self, folder: Folder, entry: Entry) -> bool:
        wait = 0 if folder.package_id else self._patience.seconds_left(folder.child(entry[0]), entry)
        if wait:
            self.postponed[folder.path] = min(wait, self.postponed.get(folder.path, wait))
        return not wait
