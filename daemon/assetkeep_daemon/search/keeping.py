"""Keeping the mirror in step with the store, and its snapshot in step with the mirror."""

import math
import threading
import time
from pathlib import Path

from assetkeep_daemon.search import snapshot
from assetkeep_daemon.search.following import follow, rebuilt
from assetkeep_daemon.search.memory import release_freed_memory
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.store import Store

QUIET_SECONDS = 20
SECONDS_BETWEEN_SAVES = 300


class Keeper:
    """Call it with `store.still` held. Whoever reads the mirror holds `lock`."""

    def __init__(self, store: Store, file: Path) -> None:
        self.lock = threading.RLock()
        self._store, self._file = store, file
        self._timer: threading.Timer | None = None
        self._save_at: float | None = None
        self._saved_at = -math.inf
        self._trusted = True
        loaded = snapshot.load(file, snapshot.stamp(store.revision()))
        with store.reading() as queries:
            self.mirror = loaded or rebuilt(queries)
        if not loaded:
            self._plan_to_save()

    def follow(self, changes: Changes) -> None:
        try:
            with self._store.reading() as queries:
                follow(self.mirror, queries, changes, self.lock)
        except BaseException:
            # With no snapshot of it, the next start puts a half-changed mirror right.
            self._trusted = False
            raise
        self._plan_to_save()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._save()

    def _plan_to_save(self) -> None:
        self._save_at = max(time.monotonic() + QUIET_SECONDS, self._saved_at + SECONDS_BETWEEN_SAVES)
        if not self._timer:
            self._wait(self._save_at)

    def _wait(self, until: float) -> None:
        self._timer = threading.Timer(until - time.monotonic(), self._save_if_due)
        self._timer.daemon = True
        self._timer.start()

    def _save_if_due(self) -> None:
        with self._store.still:
            self._timer = None
            if self._save_at is not None and self._save_at > time.monotonic():
                self._wait(self._save_at)
            else:
                self._save()

    def _save(self) -> None:
        if self._save_at is not None and self._trusted:
            self._save_at, self._saved_at = None, time.monotonic()
            # Only a write changes the mirror once its names are ranked, so searches go on meanwhile.
            self.mirror.names.ranks()
            snapshot.save(self._file, snapshot.stamp(self._store.revision()), self.mirror)
            release_freed_memory()
