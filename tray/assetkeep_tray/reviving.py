"""Starting the daemon for the tray: at login, on request, and after a crash."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.following import SLOWEST_RETRY_SECONDS
from assetkeep_shared.launching import daemon_status, ensure_daemon
from assetkeep_shared.paths import Home

GRACE_SECONDS = 1
MOST_RESTARTS, WITHIN_SECONDS = 3, 300


class Reviver:
    def __init__(self, home: Home, on_change: Callable[[], None]) -> None:
        self.starting = False
        self.failure = ""
        self._home = home
        self._on_change = on_change
        self._restarts: deque[float] = deque(maxlen=MOST_RESTARTS)

    async def start(self) -> None:
        self._report(starting=True)
        try:
            await asyncio.to_thread(ensure_daemon, self._home)
        except AssetkeepError as error:
            self._report(failure=str(error))
            raise
        # The events take up to this long to find the new daemon.
        await asyncio.sleep(SLOWEST_RETRY_SECONDS)
        self._report()

    async def recover(self) -> None:
        self._report()
        await asyncio.sleep(GRACE_SECONDS)
        # A daemon that was told to end takes its address away, and whoever told it may mean to start another.
        if (
            not self._home.address_file.exists()
            or (await asyncio.to_thread(daemon_status, self._home)).running
        ):
            return
        if len(self._restarts) == MOST_RESTARTS and time.monotonic() - self._restarts[0] < WITHIN_SECONDS:
            self._report(failure=f"Assetkeep keeps crashing; see {self._home.daemon_log}.")
            raise AssetkeepError(self.failure)
        self._restarts.append(time.monotonic())
        await self.start()

    def _report(self, *, starting: bool = False, failure: str = "") -> None:
        self.starting, self.failure = starting, failure
        self._on_change()
