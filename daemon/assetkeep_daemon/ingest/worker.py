"""A worker process: it reads and draws files, so that a parser's crash costs only one of them."""

import faulthandler
import logging
import os
import pickle
import queue
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Inspection
from assetkeep_daemon.sources import scratch
from assetkeep_daemon.sources.packages import is_package, list_package
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.pipes import claim_stdin


def inspect(path: str) -> Inspection:
    if not is_package(path):
        return reading.inspect(path)
    found = reading.inspect(path)
    try:
        list_package(path)
    except Unreadable as error:
        found.problem = str(error)
    return found


def main(scratch_folder: str, seconds_a_file: str) -> None:
    # Native libraries print; only replies may reach the pipe.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.disable()
    scratch.use_folder(Path(scratch_folder))
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(claim_stdin(), requests), daemon=True).start()
    while True:
        work, jobs = requests.get()
        for job in jobs:
            # This watchdog needs no GIL, so it also ends a parser that hangs in native code.
            faulthandler.dump_traceback_later(float(seconds_a_file), exit=True)
            try:
                result = {"inspect": inspect, "draw": reading.draw}[work](job)  # type: ignore[operator]
            except OSError as error:
                result = OSError(error.errno, error.strerror)
            except Unreadable as error:
                result = Unreadable(str(error))
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(result, replies)
            replies.flush()


def _receive(stream: BinaryIO, requests: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes however the daemon ends, and the worker goes with it."""
    try:
        while True:
            requests.put(pickle.load(stream))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
