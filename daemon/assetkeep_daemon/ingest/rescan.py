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
