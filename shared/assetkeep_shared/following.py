"""Following the daemon's events for as long as it lives, across crashes and restarts."""

import threading
import time
from collections.abc import Callable

from assetkeep_shared.client import Client
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.events import Event, Stopping

FIRST_RETRY_SECONDS = 0.05
SLOWEST_RETRY_SECONDS = 2.0


def follow(client: Client, on_event: Callable[[Event], None], on_lost: Callable[[], None]) -> None:
    """Calls back from a thread of its own, which ends after `Stopping`.

    `on_lost` is called once for each outage. The `State` that opens every stream marks its end.
    """
    threading.Thread(target=_follow, args=(client, on_event, on_lost), name="events", daemon=True).start()


def _follow(client: Client, on_event: Callable[[Event], None], on_lost: Callable[[], None]) -> None:
    pause = FIRST_RETRY_SECONDS
    while True:
        try:
            for event in client.events():
                pause = FIRST_RETRY_SECONDS
                on_event(event)
                if isinstance(event, Stopping):
                    return
        except DaemonNotRunning:
            if pause == FIRST_RETRY_SECONDS:
                on_lost()
        time.sleep(pause)
        pause = min(pause * 2, SLOWEST_RETRY_SECONDS)
