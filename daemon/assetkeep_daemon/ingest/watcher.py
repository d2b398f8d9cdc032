"""Keeping the library true: which folders to list again, and when."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import psutil

from assetkeep_daemon.ingest.identity import share_found
from assetkeep_daemon.ingest.rescan import Patience, Rescan
from assetkeep_daemon.ingest.rules import Cancelled
from assetkeep_daemon.ingest.scan import Scan
from assetkeep_daemon.ingest.watches import Watches
from assetkeep_daemon.sources.naming import disk_path, is_within, library_path
from assetkeep_daemon.store import folders
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.store import Store
from assetkeep_shared.text import counted

log = logging.getLogger(__name__)

SECONDS_BETWEEN_RESCANS = 10
_SECONDS_BETWEEN_ROOT_CHECKS = 1
_REMOTE = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "drvfs", "vbox", "fuse.sshfs", "fuse.rclone")
# Linux watches one folder at a time whatever we ask, and left to itself would follow links and enter `.git`.
_RECURSIVE = sys.platform != "linux"


class Watcher:
    def __init__(self, store: Store, own_folders: Collection[str], on_progress: Callable[[], None]) -> None:
        self._store, self._own_folders, self._on_progress = store, own_folders, on_progress
        self._watches = Watches(_RECURSIVE, self._note)
        self._patience = Patience()
        self._due: dict[tuple[str, bool], float] = {}
        """When to list each folder again, and whether with all beneath it."""
        self._roots: dict[str, tuple[int, int] | None] = {}
        self._next_rescan = 0.0
        self._folders_changed = True
        self._importing: str | None = None
        self._scanning = threading.Lock()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self.unwatched: set[str] = set()
        """Folders that send no word of changes, and are rescanned instead."""
        store.listeners.append(self._follow)

    def start(self) -> None:
        self._thread.start()

    @property
    def pending(self) -> int:
        with self._changed:
            soon = time.monotonic() + 2
            waiting = any(when < soon for when in self._due.values())
            return int(waiting or self._folders_changed or self._scanning.locked())

    @contextmanager
    def leaving_alone(self, path: str) -> Iterator[None]:
        """While an import is at work there."""
        with self._scanning:
            self._importing = path
        try:
            yield
        finally:
            with self._changed:
                self._importing = None
                self._changed.notify()

    def paused(self) -> AbstractContextManager[bool]:
        return self._scanning

    def rescan(self, path: str) -> None:
        self._note([path], True)

    def rescan_now(self, path: str) -> None:
        with self._scanning:
            self._scan([(path, True)])

    def list_again(self, paths: Collection[str]) -> None:
        self._note(paths, False)

    @property
    def problem(self) -> str | None:
        if not self.unwatched:
            return None
        return (
            f"{counted(len(self.unwatched), 'folder')} cannot be watched, being on a network share or past "
            "the system's limit on watches; changes there show at the next rescan."
        )

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join()
        self._watches.close()

    def _follow(self, changes: Changes) -> None:
        if changes.folders or "/" in changes.places:
            with self._changed:
                self._folders_changed = True
                self._changed.notify()

    def _note(self, paths: Collection[str], deep: bool, delay: float = 0) -> None:
        with self._changed:
            when = time.monotonic() + delay
            for path in paths:
                self._due[path, deep] = min(when, self._due.get((path, deep), when))
                self._folders_changed |= deep and not delay and not _RECURSIVE
            self._changed.notify()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                if self._round():
                    self._on_progress()
            except Exception:
                log.exception("Following changes on disk failed")
                self._note(self._roots, True, SECONDS_BETWEEN_RESCANS)
            with self._changed:
                now = time.monotonic()
                times = [when - now for (path, _), when in self._due.items() if self._is_free(path)]
                if not self._closed.is_set() and (self._importing or not self._folders_changed):
                    self._changed.wait(min([_SECONDS_BETWEEN_ROOT_CHECKS, *times]))

    def _round(self) -> bool:
        with self._scanning:
            covered = self._folders_changed and not self._importing
            if covered:
                self._folders_changed = False
                self._cover()
            self._check_roots()
            started = time.monotonic()
            periodic = bool(self.unwatched) and started > self._next_rescan
            if periodic:
                self._note(self.unwatched, _RECURSIVE)
            with self._changed:
                now = time.monotonic()
                due = [key for key, when in self._due.items() if when <= now and self._is_free(key[0])]
                for key in due:
                    del self._due[key]
            if due:
                self._scan(due)
            if periodic:
                self._next_rescan = now + max(SECONDS_BETWEEN_RESCANS, 20 * (time.monotonic() - started))
            return bool(due or covered)

    def _is_free(self, path: str) -> bool:
        busy = self._importing
        return busy is None or not (is_within(path, busy) or is_within(busy, path))

    def _cover(self) -> None:
        with self._store.reading() as queries:
            roots = folders.roots(queries)
            below = [] if _RECURSIVE else folders.paths_in_use(queries)
        self._roots = {root.path: self._roots.get(root.path, _identity(root.path)) for root in roots}
        wanted = {root.path for root in roots if _identity(root.path)}.union(below)
        self._note([root.path for root in roots if not (root.offline or _identity(root.path))], False)
        self._follow_renamed([root for root in roots if root.offline and root.path not in wanted])
        shares = _network_shares()
        remote = {path for share in shares for path in wanted if is_within(path, share)}
        self.unwatched = remote | self._watches.cover(wanted - remote)

    def _check_roots(self) -> None:
        """No event tells that a drive has come or gone."""
        for path, before in self._roots.items():
            if (now := _identity(path)) != before:
                self._roots[path] = now
                self.rescan(path)

    def _follow_renamed(self, roots: list[Folder]) -> None:
        """An imported folder that was renamed is the sibling that has its inode and its files."""
        for root in roots:
            with suppress(OSError), os.scandir(disk_path(folders.parent_path(root.path))) as siblings:
                for path in [library_path(entry.path) for entry in siblings if entry.inode() == root.inode]:
                    with self._store.writing() as transaction:
                        is_it = share_found(transaction, root.path, path, same_times=True)
                        if is_it and not folders.beneath(transaction, path):
                            folders.relocate(transaction, root, path, None)
                            self.rescan(path)

    def _scan(self, due: list[tuple[str, bool]]) -> None:
        with self._store.reading() as queries:
            known = {folder.path: folder for folder in folders.in_use(queries, due)}
        rules = Rescan(self._patience, self._closed)
        with suppress(Cancelled):
            Scan(self._store, self._own_folders, rules).run(known[path] for path in sorted(known))
        for seconds, paths in rules.postponed.items():
            self._note(paths, False, seconds + 0.02)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(disk_path(path))
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _network_shares() -> list[str]:
    if sys.platform == "win32":
        # Only `//server/share` is within this, and an import resolves a mapped drive to that.
        return ["/"]
    mounts = psutil.disk_partitions(all=True)
    remote = [mount.mountpoint for mount in mounts if mount.fstype.startswith(_REMOTE)]
    return [library_path(path) for path in remote]
