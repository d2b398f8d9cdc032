"""The record of what assistants asked for."""

import json
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from assetkeep_shared.operations.running import ActivityEntry
from assetkeep_shared.saving import save_text

ENTRIES_KEPT = 1000
_SECONDS_BEFORE_SAVING = 1

Row = tuple[float, str, str, bool, str]


class ActivityLog:
    """Recording touches only memory, so that it costs a call nothing and works on a full disk."""

    def __init__(self, file: Path, on_change: Callable[[], None]) -> None:
        self._file = file
        self._on_change = on_change
        self._rows: deque[Row] = deque(maxlen=ENTRIES_KEPT)
        self._lock = threading.Lock()
        self._saver: threading.Timer | None = None
        with suppress(OSError, ValueError):
            self._rows.extend(json.loads(file.read_bytes()))

    def record(self, client: str, tool: str, ok: bool, summary: str) -> None:
        with self._lock:
            self._rows.append((time.time(), client, tool, ok, summary))
            if self._saver is None:
                self._saver = threading.Timer(_SECONDS_BEFORE_SAVING, self.save)
                self._saver.daemon = True
                self._saver.start()
        self._on_change()

    def newest(self, limit: int) -> list[ActivityEntry]:
        with self._lock:
            rows = list(islice(reversed(self._rows), limit))
        return [
            ActivityEntry(
                time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(when)),
                client=client,
                tool=tool,
                ok=ok,
                summary=summary,
            )
            for when, client, tool, ok, summary in rows
        ]

    def save(self) -> None:
        with self._lock:
            rows, saver, self._saver = list(self._rows), self._saver, None
        if saver:
            with suppress(OSError):
                save_text(self._file, json.dumps(rows))
