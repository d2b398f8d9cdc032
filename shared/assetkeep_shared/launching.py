"""Starting and stopping the processes that run in the background."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

from assetkeep_shared import __version__
from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.running import GetStatus, Status, Stop
from assetkeep_shared.paths import Home
from assetkeep_shared.text import plain

START_SECONDS = 300
STOP_SECONDS = 60


def daemon_status(home: Home) -> Status:
    try:
        with Client(home) as client:
            return client.call(GetStatus())
    except DaemonNotRunning:
        return Status()


def ensure_daemon(home: Home) -> Status:
    """Returns once a daemon of this installation answers. Any other is stopped first."""
    if status := _current_daemon(home):
        return status
    import filelock

    home.create()
    # One starter at a time: a second daemon, waiting for its lock, would take over after a quick stop.
    with filelock.FileLock(home.data / "start.lock"):
        return _current_daemon(home) or _replace_daemon(home)


def _current_daemon(home: Home) -> Status | None:
    status = daemon_status(home)
    return status if status.version == __version__ and not predates_installation(home.address_file) else None


def _replace_daemon(home: Home) -> Status:
    stop_daemon(home)
    complaints = home.logs / "stderr.log"
    process = None

    def answers() -> bool:
        nonlocal process
        # While another daemon holds the lock it is starting or stopping, and either is worth waiting for.
        if (process is None or process.poll() is not None) and not is_locked(home.lock_file):
            if process is not None:
                raise AssetkeepError(_last_line(complaints) or f"Assetkeep ended; see {home.daemon_log}.")
            with complaints.open("wb") as stderr:
                process = spawn_detached("assetkeep_daemon", home=home, stderr=stderr)
        return daemon_status(home).running

    wait_until(answers, START_SECONDS, f"Assetkeep is taking too long to start; see {home.daemon_log}.")
    return daemon_status(home)


def predates_installation(written_at_start: Path) -> bool:
    """An upgrade from git changes the code under a running process, and seldom the version."""
    try:
        return written_at_start.stat().st_mtime < Path(__file__).stat().st_mtime < time.time()
    except FileNotFoundError:
        return False


def stop_daemon(home: Home, *, back_up: bool = True) -> bool:
    """Returns once the daemon's process is gone, and says whether there was one."""
    pid = daemon_status(home).pid
    if pid is None:
        return False
    try:
        with Client(home) as client:
            # A bare Stop is the one request that a daemon of any version must understand.
            client.call(Stop() if back_up else Stop(back_up=False))
    except DaemonNotRunning:
        pass  # It went before its answer arrived.
    wait_until(lambda: _gone(pid), STOP_SECONDS, f"Assetkeep has not stopped; end process {pid} yourself.")
    return True


def spawn_detached(
    module: str, *arguments: str, home: Home | None = None, stderr: IO[bytes] | None = None
) -> "subprocess.Popen[bytes]":
    """Runs a module in a process that outlives this one and its terminal."""
    home = home or Home.locate()
    environment = dict(os.environ)
    if home.chosen_folder:
        environment["ASSETKEEP_HOME"] = str(home.chosen_folder)
    flags = 0
    if sys.platform == "win32":
        # A hidden console, which workers and outside tools inherit. With none, each would open its own.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=stderr or subprocess.DEVNULL,
        # Holding the caller's folder would keep its drive from being ejected.
        cwd=Path(sys.executable).anchor,
        env=environment,
        start_new_session=True,
        creationflags=flags,
    )


def has_desktop() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def wait_until(condition: Callable[[], bool], seconds: float, complaint: str) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise AssetkeepError(complaint)
        time.sleep(0.02)


def is_locked(file: Path) -> bool:
    import filelock

    try:
        with filelock.FileLock(file, blocking=False):
            return False
    except filelock.Timeout:
        return True


def _gone(pid: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


def _last_line(file: Path) -> str:
    return plain(file.read_text(errors="replace").strip().rpartition("\n")[2], 2000)
