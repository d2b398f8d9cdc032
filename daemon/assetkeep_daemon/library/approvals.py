"""Asking the user before an assistant's import. The deadline is kept here, whatever the clients do."""

import os
import threading
import time
from collections.abc import Callable

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.importing import Approval

SECONDS_TO_ANSWER = float(os.environ.get("ASSETKEEP_APPROVAL_SECONDS", 60))
MOST_WAITING = 3


class ApprovalDesk:
    def __init__(self, on_answer: Callable[[int, str | None], None], on_change: Callable[[], None]) -> None:
        """`on_answer` gets the import's id, and the reason if it is denied."""
        self._on_answer, self._on_change = on_answer, on_change
        self._waiting: dict[int, tuple[Approval, threading.Timer]] = {}
        self._lock = threading.Lock()

    @property
    def waiting(self) -> list[Approval]:
        with self._lock:
            return [approval for approval, _ in self._waiting.values()]

    def ask(self, approval: Approval) -> None:
        approval.expires_at = time.time() + SECONDS_TO_ANSWER
        reason = (
            f"The user did not answer within {SECONDS_TO_ANSWER:g} seconds; ask them before trying again."
        )
        timer = threading.Timer(SECONDS_TO_ANSWER, self.settle, (approval.id, reason))
        timer.daemon = True
        with self._lock:
            self._waiting[approval.id] = approval, timer
        timer.start()
        self._on_change()

    def answer(self, approval_id: int, allow: bool) -> None:
        if not self.settle(
            approval_id, None if allow else "The user denied it; do not ask again unless they say so."
        ):
            raise AssetkeepError(
                f"No request {approval_id} is waiting for an answer; see `assetkeep approvals`."
            )

    def void(self, reason: str) -> None:
        for approval in self.waiting:
            self.settle(approval.id, reason)

    def settle(self, approval_id: int, refusal: str | None) -> bool:
        """The first answer stands. Returns whether this was it."""
        with self._lock:
            _, timer = self._waiting.pop(approval_id, (None, None))
        if timer:
            timer.cancel()
            self._on_answer(approval_id, refusal)
            self._on_change()
        return timer is not None
