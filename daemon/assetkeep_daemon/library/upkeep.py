"""Looking after the library's own files: daily backups, and what to do about damage."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from assetkeep_daemon.store import backups, recovery
from assetkeep_daemon.store.database import DAMAGE, QUICK_CHECK_BYTES
from assetkeep_daemon.store.store import Store
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

SECONDS_BETWEEN_BACKUPS = 15 * 60
SECONDS_BEFORE_FIRST_BACKUP = 60
SECONDS_BETWEEN_LOOKS = 5

Mirror = TypeVar("Mirror")


def open_store(home: Home, make_mirror: Callable[[Store], Mirror]) -> tuple[Store, Mirror]:
    """Large files are not checked as they are opened, so their damage may first show in `make_mirror`."""
    store = Store(home)
    try:
        return store, make_mirror(store)
    except DAMAGE:
        if not store.mend():
            store.close()
            store = Store(home)
        return store, make_mirror(store)


class Upkeep:
    def __init__(self, home: Home, store: Store, on_readings_lost: Callable[[], None]) -> None:
        self._home, self._store = home, store
        self._backed_up = backups.last_daily_revision(home, store.uuid)
        self._backup_problem: str | None = None
        self._unchecked = home.library_file.stat().st_size > QUICK_CHECK_BYTES
        self._backups_wanted = True
        self._closed = False
        self._wake = threading.Event()
        store.on_damage, store.on_readings_lost = self._wake.set, on_readings_lost
        self._thread = threading.Thread(target=self._work, name="upkeep", daemon=True)
        self._thread.start()

    @property
    def problems(self) -> list[str]:
        library = self._store.library
        found = (
            library.refusal or recovery.loss_notice(self._home),
            library.write_problem or self._store.readings.write_problem,
            self._backup_problem,
        )
        return list(filter(None, found))

    def library_is_sound(self) -> bool:
        return self._store.check_library()

    def skip_last_backup(self) -> None:
        """Before a restore, it would take the place of the copy that is wanted."""
        self._backups_wanted = False

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join()
        self._back_up()

    def _work(self) -> None:
        backup_due = time.monotonic() + SECONDS_BEFORE_FIRST_BACKUP
        while True:
            damage_met = self._wake.wait(SECONDS_BETWEEN_LOOKS)
            if self._closed:
                return
            if damage_met:
                self._wake.clear()
                self._store.mend()
            self._store.library.retry_writing()
            self._store.readings.retry_writing()
            if time.monotonic() >= backup_due:
                self._unchecked = self._unchecked and not self._store.check_library()
                self._back_up()
                backup_due = time.monotonic() + SECONDS_BETWEEN_BACKUPS

    def _back_up(self) -> None:
        if self._store.library.refusal or not self._backups_wanted:
            return
        try:
            if (revision := self._store.library_revision()) != self._backed_up:
                backups.save_daily(self._store.library, self._home, self._store.uuid)
            self._backed_up, self._backup_problem = revision, None
        except AssetkeepError as error:
            self._backup_problem = f"The daily backup failed: {error}"
        except DAMAGE:
            self._store.mend()
