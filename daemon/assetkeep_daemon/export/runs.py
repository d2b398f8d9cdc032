"""Exports under way, each in a thread of the daemon's, so that none ends with the call that began it."""

import itertools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from assetkeep_daemon.export.plan import Cancelled
from assetkeep_daemon.sources.naming import is_within, shown_path
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.exporting import ExportReport

MAX_RUNNING = 32
MAX_REMEMBERED = 16
"""Reports of exports that outlasted their call or were listed as running."""
_PROGRESS_SECONDS = 0.2

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Run:
    id: int
    dest: str
    root: str
    """Of the project around `dest`. Exports there take turns, as each must see the ids of the last."""
    dry_run: bool
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    done: int = 0
    total: int = 0
    result: ExportReport | AssetkeepError | None = None
    known: bool = False
    """Someone has been given its id."""

    def report(self) -> ExportReport:
        if isinstance(self.result, AssetkeepError):
            raise self.result
        return self.result or self.progress()

    def progress(self) -> ExportReport:
        self.known = True
        return ExportReport(
            state="running",
            export_id=self.id,
            files_done=self.done,
            files_total=self.total,
            dest=shown_path(self.dest),
            dry_run=self.dry_run,
        )


class Runs:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._lock = threading.Lock()
        # From the clock, so that an id from before a restart names no other export.
        self._ids = itertools.count(int(time.time()) % 10**6 + 1)
        self._running: dict[int, Run] = {}
        self._ended: dict[int, Run] = {}
        self._told_at = 0.0

    def start(self, dest: str, root: str, dry_run: bool, job: Callable[[Run], ExportReport]) -> Run:
        with self._lock:
            if len(self._running) >= MAX_RUNNING:
                raise AssetkeepError(f"{MAX_RUNNING} exports are under way; wait for one to end.")
            run = Run(next(self._ids), dest, root, dry_run)
            ahead = [
                other
                for other in self._running.values()
                if is_within(root, other.root) or is_within(other.root, root)
            ]
            self._running[run.id] = run
        threading.Thread(target=self._work, args=(run, ahead, job), name="export").start()
        self._changed()
        return run

    def advance(self, run: Run, done: int) -> None:
        run.done = done
        if (now := time.monotonic()) - self._told_at > _PROGRESS_SECONDS:
            self._told_at = now
            self._changed()

    def find(self, export_id: int) -> Run:
        with self._lock:
            run = self._running.get(export_id) or self._ended.get(export_id)
        if not run:
            raise AssetkeepError(
                f"There is no export {export_id}; repeat the export, which adds what is left."
            )
        return run

    def running(self) -> list[ExportReport]:
        with self._lock:
            return [run.progress() for run in self._running.values()]

    def close(self) -> None:
        with self._lock:
            runs = list(self._running.values())
        for run in runs:
            run.stop.set()
        for run in runs:
            run.ended.wait()

    def wait(self, run: Run, seconds: float) -> ExportReport:
        run.ended.wait(seconds)
        with self._lock:
            return run.report()

    def _work(self, run: Run, ahead: list[Run], job: Callable[[Run], ExportReport]) -> None:
        result: ExportReport | AssetkeepError
        try:
            for other in ahead:
                while not other.ended.wait(_PROGRESS_SECONDS):
                    if run.stop.is_set():
                        raise Cancelled
            result = job(run)
        except Cancelled:
            result = ExportReport(state="cancelled", dest=shown_path(run.dest), dry_run=run.dry_run)
        except AssetkeepError as error:
            result = error
        except Exception:
            log.exception("The export to %r failed", run.dest)
            result = AssetkeepError("The export failed unexpectedly; the daemon's log has the details.")
        self._end(run, result)

    def _end(self, run: Run, result: ExportReport | AssetkeepError) -> None:
        with self._lock:
            run.result = result
            del self._running[run.id]
            if run.known:
                self._ended[run.id] = run
                if len(self._ended) > MAX_REMEMBERED:
                    del self._ended[next(iter(self._ended))]
        run.ended.set()
        self._changed()
