"""Looking after the library's own files: daily backups, and what to do about damage."""

import threading
from collections.abc import Callable
from typing import TypeVar

from assetkeep_daemon.store import backups, recovery
from assetkeep_daemon.store.database import DAMAGE, QUICK_CHECK_BYTES
from assetkeep_daemon.store.store import Store
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

SECONDS_BETWEEN_BACKUPS = 15 * 60
SECONDS_BEFORE_FIRST_BACKUP = 60

Mirror = TypeVar("Mirror")


def open_store(home: Home, read_whole: Callable[[Store], Mirror]) -> tuple[Store, Mirror]:
    """Large files are not checked as they are opened, so their damage may first show in `read_whole`."""
    store = Store(home)
    try:
        return store, read_whole(store)
    except DAMAGE:
        if not store.mend():
            store.close()
            store = Store(home)
        return store, read_whole(store)


class Upkeep:
    def __init__(self, home: Home, store: Store, on_readings_lost: Callable[[], None]) -> None:
        self._home, self._store = home, store
        self._backed_up = backups.last_daily_revision(home, store.uuid)
        self._backup_problem: str | None = None
        self._suspect = home.library_file.stat().st_size > QUICK_CHECK_BYTES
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

    def recover_from(self, error: Exception) -> bool:
        """Returns whether the error came from a damaged cache, which is now being rebuilt."""
        return isinstance(error, DAMAGE) and self._store.mend()

    def skip_last_backup(self) -> None:
        """Before a restore, it would take the place of the copy that is wanted."""
        self._backed_up = self._store.library_revision()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join()
        self._back_up()

    def _work(self) -> None:
        seconds = SECONDS_BEFORE_FIRST_BACKUP
        while True:
            damage_met = self._wake.wait(seconds)
            self._wake.clear()
            if self._closed:
                return
            if damage_met:
                self._store.mend()
                continue
            if self._suspect:
                self._suspect = not self._store.check_library()
            self._back_up()
            seconds = SECONDS_BETWEEN_BACKUPS

    def _back_up(self) -> None:
        if self._store.library.refusal:
            return
        try:
            if (revision := self._store.library_revision()) != self._backed_up:
                backups.save_daily(self._store.library, self._home, self._store.uuid)
            self._backed_up, self._backup_problem = revision, None
        except AssetkeepError as error:
            self._backup_problem = f"The daily backup failed: {error}"
        except DAMAGE:
            self._store.mend()
