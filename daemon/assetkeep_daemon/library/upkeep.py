"""Looking after the library's own files: daily backups, and what to do about damage."""

import logging
import threading
import time
from collections.abc import Callable

from assetkeep_daemon.store import backups
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.database import DAMAGE, QUICK_CHECK_BYTES
from assetkeep_daemon.store.store import Store
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

log = logging.getLogger(__name__)

SECONDS_BEFORE_BACKUP = 15 * 60
_SECONDS_BEFORE_CHECK = 60


class Upkeep:
    def __init__(self, home: Home, store: Store, on_readings_lost: Callable[[], None]) -> None:
        self._home, self._store = home, store
        self._on_readings_lost = on_readings_lost
        self._lock = threading.Lock()
        self._backup_timer: threading.Timer | None = None
        self._backup_problem: str | None = None
        self._backed_up = self._revision()
        self._next_check = 0.0
        store.listeners.append(self._follow)
        # A small library was checked as it was opened.
        large = home.library_file.stat().st_size > QUICK_CHECK_BYTES
        self._check_timer = _later(_SECONDS_BEFORE_CHECK, self.library_is_sound) if large else None

    @property
    def problems(self) -> list[str]:
        found = backups.damage_notice(self._home), self._store.library.write_problem, self._backup_problem
        return list(filter(None, found))

    def library_is_sound(self) -> bool:
        if not (sound := self._store.library.is_sound()):
            backups.damage_marker(self._home).touch()
        return sound

    def recover_from(self, error: Exception) -> bool:
        """Returns whether the error came from a damaged cache, which is now being rebuilt."""
        with self._lock:
            if not isinstance(error, DAMAGE) or time.monotonic() < self._next_check:
                return False
            if not self.library_is_sound():
                self._next_check = time.monotonic() + _SECONDS_BEFORE_CHECK
                return False
            if not self._store.readings.is_sound():
                log.warning("The cache of facts and previews is damaged and will be rebuilt")
                self._store.discard_readings()
                self._on_readings_lost()
            return True

    def close(self) -> None:
        for timer in filter(None, (self._check_timer, self._backup_timer)):
            timer.cancel()
            timer.join()
        self._back_up()

    def _follow(self, _changes: Changes) -> None:
        if not (self._backup_timer and self._backup_timer.is_alive()):
            self._backup_timer = _later(SECONDS_BEFORE_BACKUP, self._back_up)

    def _back_up(self) -> None:
        try:
            if (revision := self._revision()) != self._backed_up:
                backups.save_daily(self._store.library, self._home, self._store.uuid)
            self._backed_up, self._backup_problem = revision, None
        except AssetkeepError as error:
            self._backup_problem = f"The daily backup failed: {error}"
        except DAMAGE:
            self.library_is_sound()

    def _revision(self) -> int:
        return self._store.library_revision()


def _later(seconds: float, action: Callable[[], object]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer
