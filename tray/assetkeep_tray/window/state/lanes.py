"""Asking the daemon without holding up the window."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Operation, Result
from assetkeep_shared.paths import Home

Answer = TypeVar("Answer")
Failed = Callable[[AssetkeepError], object]


def ignore(_: object) -> None:
    pass


class Lane(QObject):
    """A thread with a connection of its own. Jobs run in turn, and answers arrive on the window's thread.

    With `latest_only`, a new job takes the place of one that has not begun.
    """

    _finished = Signal(object)

    def __init__(self, parent: QObject, home: Home, failed: Failed, *, latest_only: bool) -> None:
        super().__init__(parent)
        self._client = Client(home, "window")
        self._thread = ThreadPoolExecutor(1)
        self._failed = failed
        self._latest_only = latest_only
        self._last: Future[Any] | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def send(
        self,
        request: Operation[Result],
        then: Callable[[Result], object] = ignore,
        failed: Failed | None = None,
    ) -> "Future[Result]":
        return self.run(lambda client: client.call(request), then, failed)

    def run(
        self,
        work: Callable[[Client], Answer],
        then: Callable[[Answer], object] = ignore,
        failed: Failed | None = None,
    ) -> "Future[Answer]":
        if self._latest_only and self._last:
            self._last.cancel()
        job = self._last = self._thread.submit(work, self._client)
        job.add_done_callback(
            lambda done: self._finished.emit(partial(_answer, done, then, failed or self._failed))
        )
        return job

    def finish(self) -> None:
        """Waits for the jobs that were given."""
        self._thread.shutdown()
        self._client.close()

    def _deliver(self, answer: Callable[[], None]) -> None:
        answer()


def _answer(job: "Future[Answer]", then: Callable[[Answer], object], failed: Failed) -> None:
    if job.cancelled():
        return
    try:
        result = job.result()
    except AssetkeepError as error:
        failed(error)
    else:
        then(result)
