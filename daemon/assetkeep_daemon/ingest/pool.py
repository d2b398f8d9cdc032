"""Worker processes: started when needed, killed when they run away, and ended when idle."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import psutil

from assetkeep_daemon.sources.opening import release
from assetkeep_shared.errors import AssetkeepError, Unreadable

MAX_SECONDS_A_FILE = 120.0
MAX_WORKER_BYTES = 4 << 30
IDLE_SECONDS = 15
CORES = min(os.cpu_count() or 1, 8)

Work = Literal["inspect", "draw"]


class Stopped(AssetkeepError):
    def __init__(self) -> None:
        super().__init__("Assetkeep is stopping; try again when it has started.")


class Worker:
    def __init__(self, scratch_folder: Path, seconds_a_file: float) -> None:
        module = "assetkeep_daemon.ingest.worker"
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", module, str(scratch_folder), str(seconds_a_file)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            # Out of reach of Ctrl+C. A session of its own would escape the low priority on Linux.
            process_group=None if sys.platform == "win32" else 0,
        )
        with suppress(psutil.Error):
            self.process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
        self.idle_since = time.monotonic()
        self.outgrew_memory = False

    def family(self) -> list[psutil.Process]:
        """On Windows a virtual environment's python.exe is a launcher, and the real one its child."""
        with suppress(psutil.Error):
            return [*self.process.children(recursive=True), self.process]
        return []

    def memory(self) -> int:
        with suppress(psutil.Error):
            members = self.family() if sys.platform == "win32" else [self.process]
            return sum(member.memory_info().rss for member in members)
        return 0

    def kill(self) -> None:
        for member in self.family():
            with suppress(psutil.Error):
                member.kill()

    def end(self) -> None:
        self.kill()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                pipe.close()
        self.process.wait()


class WorkerPool:
    def __init__(
        self,
        scratch_folder: Path,
        seconds_a_file: float = MAX_SECONDS_A_FILE,
        most_bytes: int = MAX_WORKER_BYTES,
    ) -> None:
        self._scratch_folder = scratch_folder
        self._seconds_a_file, self._most_bytes = seconds_a_file, most_bytes
        # Two more than the background uses, so that someone who is waiting never queues behind it.
        self._places = threading.Semaphore(CORES + 2)
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._tended = False
        self._closed = False

    def run(self, work: Work, jobs: Sequence[Any]) -> list[Any]:
        """A result for each job, or else an `Unreadable` or an `OSError` in its place."""
        results: list[Any] = []
        crashed_at = -1
        with self._places:
            while len(results) < len(jobs):
                if failure := self._attempt(work, jobs[len(results) :], results):
                    # A first crash may be no fault of the file's: something else may have killed the worker.
                    if failure != _CRASHED or crashed_at == len(results):
                        results.append(Unreadable(failure))
                    else:
                        crashed_at = len(results)
        return results

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().end()

    def _attempt(self, work: Work, jobs: Sequence[Any], results: list[Any]) -> str | None:
        worker, started = self._hire(), time.monotonic()
        requests: Any = worker.process.stdin
        replies: Any = worker.process.stdout
        try:
            pickle.dump((work, jobs), requests)
            requests.flush()
            for _ in jobs:
                results.append(pickle.load(replies))
                started = time.monotonic()
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                self._busy.discard(worker)
            worker.end()
            if worker.outgrew_memory:
                return f"Reading it takes more than {self._most_bytes >> 20:,} MB of memory."
            if time.monotonic() - started >= self._seconds_a_file:
                return f"Reading it takes more than {self._seconds_a_file:g} seconds."
            if self._closed:
                raise Stopped from None
            return _CRASHED
        with self._lock:
            self._busy.discard(worker)
            worker.idle_since = time.monotonic()
            self._idle.append(worker)
        return None

    def _hire(self) -> Worker:
        with self._lock:
            if self._closed:
                raise Stopped
            worker = self._idle.pop() if self._idle else Worker(self._scratch_folder, self._seconds_a_file)
            self._busy.add(worker)
            if not self._tended:
                self._tended = True
                threading.Thread(target=self._tend, name="workers", daemon=True).start()
            return worker

    def _tend(self) -> None:
        while self._tended:
            time.sleep(0.25)
            with self._lock:
                for worker in self._busy:
                    if worker.memory() > self._most_bytes:
                        worker.outgrew_memory = True
                        worker.kill()
                while self._idle and time.monotonic() - self._idle[0].idle_since > IDLE_SECONDS:
                    self._idle.pop(0).end()
                if not (self._idle or self._busy):
                    self._tended = False
                    break
        release()


_CRASHED = "It crashes the program that reads it."
