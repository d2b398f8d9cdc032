"""Asking the operating system for word of changes in folders."""

import logging
import os
import threading
from collections.abc import Callable, Collection

from watchfiles import Change
from watchfiles.main import RustNotify  # type: ignore[attr-defined]

from assetkeep_daemon.sources.naming import disk_path, library_path, shown_path
from assetkeep_daemon.store.folders import parent_path

log = logging.getLogger(__name__)

# Setting a watch up holds the GIL, for about 15 µs a folder, and each group has a thread that polls.
_GROUP_SIZE, _SMALL_GROUP = 12_000, 2000
_STEP_MS, _LONGEST_BURST_MS = 150, 400
_BURST_THAT_MAY_OVERFLOW = 10_000


class _Group:
    def __init__(self, paths: set[str], recursive: bool) -> None:
        self.paths = paths
        self.stop = threading.Event()
        self.notify = RustNotify([disk_path(path) for path in paths], False, False, 0, recursive, True)


class Watches:
    """`on_change` gets the folders to list again, and whether all beneath them too."""

    def __init__(self, recursive: bool, on_change: Callable[[Collection[str], bool], None]) -> None:
        self._recursive = recursive
        self._on_change = on_change
        self._groups: list[_Group] = []
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def cover(self, wanted: set[str]) -> set[str]:
        """Watches just these folders. Returns those that the system would not watch."""
        with self._lock:
            for group in self._groups:
                group.paths &= wanted
            new = sorted(wanted.difference(*(group.paths for group in self._groups)))
            small = [group for group in self._groups if len(group.paths) < (_SMALL_GROUP if new else 1)]
            paths = new + [path for group in small for path in group.paths]
        refused: set[str] = set()
        for start in range(0, len(paths), _GROUP_SIZE):
            refused |= self._add(set(paths[start : start + _GROUP_SIZE]))
        for group in small:
            self._drop(group)
        # Whatever happened before the watch stood would otherwise be missed.
        self._on_change([path for path in new if path not in refused], self._recursive)
        return refused

    def close(self) -> None:
        for group in list(self._groups):
            self._drop(group)
        for thread in self._threads:
            thread.join()

    def _add(self, paths: set[str]) -> set[str]:
        # watchfiles cannot spell a name that is not valid UTF-8, and fails whole on a folder that has gone.
        unspellable = {path for path in paths if disk_path(path) != shown_path(path)}
        fit = {path for path in paths - unspellable if os.path.isdir(disk_path(path))}
        try:
            group = _Group(fit, self._recursive) if fit else None
        except (OSError, RuntimeError) as error:
            log.warning("Cannot watch %d folders: %s", len(fit), error)
            return paths
        if group:
            thread = threading.Thread(target=self._listen, args=(group,), name="watch", daemon=True)
            with self._lock:
                self._groups.append(group)
                self._threads = [thread, *filter(threading.Thread.is_alive, self._threads)]
            thread.start()
        return unspellable

    def _drop(self, group: _Group) -> None:
        group.stop.set()
        with self._lock:
            if group in self._groups:
                self._groups.remove(group)

    def _listen(self, group: _Group) -> None:
        with group.notify:
            while True:
                # One more round after `stop`, so that nothing is lost when another group takes over.
                stopping = group.stop.is_set()
                try:
                    events = group.notify.watch(_LONGEST_BURST_MS, _STEP_MS, _STEP_MS, None)
                except (OSError, RuntimeError):
                    self._drop(group)
                    self._on_change(set(group.paths), self._recursive)
                    return
                if not isinstance(events, str):
                    self._report(group, events)
                if stopping:
                    return

    def _report(self, group: _Group, events: set[tuple[int, str]]) -> None:
        changed = {library_path(path) for _, path in events}
        with self._lock:
            # A watch dies with its folder, even if another takes the name at once.
            ended = group.paths & {library_path(path) for kind, path in events if kind == Change.deleted}
            group.paths -= ended
            everything = set(group.paths) if len(events) > _BURST_THAT_MAY_OVERFLOW else set()
        self._on_change({parent_path(path) for path in changed}, False)
        self._on_change(ended | everything, True)
