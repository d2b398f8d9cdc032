"""Threads for blocking work. An executor's locks and chained futures would slow every quick call."""

import asyncio
import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Outcome = TypeVar("Outcome")


class Lane(Generic[Outcome]):
    """Used from one event loop. Work must not raise."""

    def __init__(self, name: str, most_threads: int) -> None:
        self._name = name
        self._most_threads = most_threads
        self._threads = 0
        self._unfinished = 0
        self._queue: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def run(self, work: Callable[[], Outcome], instead: Callable[[], Outcome]) -> asyncio.Future[Outcome]:
        """`instead` is done when the future is cancelled before the work's turn comes."""
        self._unfinished += 1
        if self._threads < min(self._unfinished, self._most_threads):
            self._threads += 1
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Outcome] = loop.create_future()

        def turn() -> None:
            loop.call_soon_threadsafe(self._finish, future, instead() if future.cancelled() else work())

        self._queue.put(turn)
        return future

    def _serve(self) -> None:
        while True:
            self._queue.get()()

    def _finish(self, future: asyncio.Future[Outcome], outcome: Outcome) -> None:
        self._unfinished -= 1
        if not future.cancelled():
            future.set_result(outcome)
