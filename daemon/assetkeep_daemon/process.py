"""The daemon as a process: one instance, its log, and a clean start and stop."""

import gc
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

import filelock

from assetkeep_daemon.control import listening
from assetkeep_daemon.control.server import ControlServer
from assetkeep_daemon.library.library import Library
from assetkeep_daemon.library.switches import Endpoint
from assetkeep_daemon.store import recovery
from assetkeep_shared import __version__
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

log = logging.getLogger(__name__)

LOG_BYTES, LOGS_KEPT = 2 << 20, 3


def main(arguments: list[str]) -> int:
    home = Home.locate()
    try:
        home.create()
        with _alone(home):
            if arguments[:1] == ["restore"]:
                print(recovery.restore(home, Path(arguments[1]) if arguments[1:] else None))
            else:
                _start_logging(home)
                _serve(home)
    except (AssetkeepError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


@contextmanager
def _alone(home: Home) -> Iterator[None]:
    try:
        # Clients take the lock for an instant, to see whether a daemon holds it.
        held = filelock.FileLock(home.lock_file).acquire(timeout=0.5)
    except filelock.Timeout:
        raise AssetkeepError("Assetkeep is already running; end it first with `assetkeep stop`.") from None
    with held:
        yield


def _start_logging(home: Home) -> None:
    handler = RotatingFileHandler(
        home.daemon_log,
        maxBytes=LOG_BYTES,
        backupCount=LOGS_KEPT - 1,
        encoding="utf-8",
        errors="backslashreplace",
    )
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("assetkeep_daemon").setLevel(logging.INFO)
    logging.captureWarnings(True)


def _serve(home: Home) -> None:
    # A search waits for the GIL each time it comes back from SQLite, so busy threads must yield it soon.
    sys.setswitchinterval(0.0005)
    library = Library(home)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: library.stop_wanted.set())
    with listening.listening(home) as (door, address, key):
        server = ControlServer(library, door, key)
        try:
            library.start(lambda: _endpoint(library))
            listening.publish(home, address, key)
            log.info("Assetkeep %s is running", __version__)
            gc.freeze()
            gc.set_threshold(20_000)
            gc.enable()
            # With a timeout, because on Windows an endless wait is deaf to Ctrl+C.
            while not library.stop_wanted.wait(1 if sys.platform == "win32" else None):
                pass
        finally:
            listening.withdraw(home)
            library.close()
            server.finish_streams()
    log.info("Stopped")


def _endpoint(library: Library) -> Endpoint:
    from assetkeep_daemon.mcp import endpoint

    return endpoint.Endpoint(library)
