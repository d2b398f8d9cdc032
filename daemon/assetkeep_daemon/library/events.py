"""Passing word of what happens to the clients that subscribe."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

from assetkeep_shared.events import Event, State

_SECONDS_BETWEEN_STATES = 0.1
_MOST_WAITING = 1000


class Subscription:
    def __init__(self, role: str, is_heard: Callable[[], bool]) -> None:
        self.role = role
        self.is_heard = is_heard
        self.waiting: deque[Event] = deque(maxlen=_MOST_WAITING)
        self.state_is_stale = True


class Events:
    """Publishing never waits for a client."""

    def __init__(self) -> None:
        self._subscriptions: list[Subscription] = []
        self._changed = threading.Condition()
        self._closed = False

    def publish(self, event: Event, role: str | None = None) -> bool:
        """To every client, or to those in one role. Returns whether there was any."""
        with self._changed:
            listeners = [
                one for one in self._subscriptions if role is None or (role == one.role and one.is_heard())
            ]
            for subscription in listeners:
                subscription.waiting.append(event)
            self._changed.notify_all()
        return bool(listeners)

    def state_changed(self) -> None:
        if any(not subscription.state_is_stale for subscription in self._subscriptions):
            with self._changed:
                for subscription in self._subscriptions:
                    subscription.state_is_stale = True
                self._changed.notify_all()

    def stream(self, role: str, state: Callable[[], State], is_heard: Callable[[], bool]) -> Iterator[Event]:
        subscription, next_state = Subscription(role, is_heard), 0.0
        with self._changed:
            self._subscriptions = [*self._subscriptions, subscription]
            # Streams whose clients have gone find that out, or in a quiet daemon they would pile up.
            self._changed.notify_all()
        try:
            while is_heard():
                if subscription.state_is_stale and time.monotonic() >= next_state and not self._closed:
                    subscription.state_is_stale = False
                    yield state()
                    next_state = time.monotonic() + _SECONDS_BETWEEN_STATES
                while subscription.waiting:
                    yield subscription.waiting.popleft()
                with self._changed:
                    if subscription.waiting:
                        continue
                    if self._closed:
                        return
                    self._changed.wait(next_state - time.monotonic() if subscription.state_is_stale else None)
        finally:
            with self._changed:
                self._subscriptions = [one for one in self._subscriptions if one is not subscription]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
