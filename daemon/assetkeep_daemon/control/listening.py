"""Where the control socket listens, so that only this user can reach it."""

import json
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Listener
from pathlib import Path
from typing import Any, Protocol

from assetkeep_shared.paths import Home
from assetkeep_shared.saving import once_free, save_text

_LONGEST_SOCKET_PATH = 100
_SPARE_BYTES = 64 << 10
_SHORT_FOLDER_PREFIX = "assetkeep-socket-"


class Door(Protocol):
    def accept(self) -> Any: ...

    def close(self) -> None: ...


@contextmanager
def listening(home: Home) -> Iterator[tuple[Door, str, bytes]]:
    """Gives the door, its address, and the key that clients must prove they have. Hold the lock first."""
    _clear(home)
    door: Door
    if sys.platform == "win32":
        from assetkeep_daemon.control.windows_pipe import PrivatePipe

        address = rf"\\.\pipe\assetkeep-{secrets.token_hex(16)}"
        door = PrivatePipe(address)
    else:
        address = str(_socket_path(home))
        door = Listener(address, "AF_UNIX", backlog=128)
        Path(address).chmod(0o600)
    try:
        yield door, address, secrets.token_bytes(32)
    finally:
        door.close()
        _remove_short_folder(address)


def publish(home: Home, address: str, key: bytes) -> None:
    """A spare file holds room for the address, so that the daemon can start on a full disk."""
    spare = home.data / "control.spare"
    spare.unlink(missing_ok=True)
    save_text(home.address_file, json.dumps({"address": address, "key": key.hex()}), private=True)
    with suppress(OSError):
        spare.write_bytes(bytes(_SPARE_BYTES))


def withdraw(home: Home) -> None:
    """An address that is left behind tells the tray that the daemon crashed."""
    once_free(lambda: home.address_file.unlink(missing_ok=True))


def _socket_path(home: Home) -> Path:
    home.data.chmod(0o700)
    path = home.data / "control.sock"
    if len(bytes(path)) <= _LONGEST_SOCKET_PATH:
        return path
    return Path(tempfile.mkdtemp(prefix=_SHORT_FOLDER_PREFIX, dir="/tmp")) / path.name


def _clear(home: Home) -> None:
    """Of what a daemon that crashed left behind."""
    (home.data / "control.sock").unlink(missing_ok=True)
    with suppress(OSError, ValueError):
        _remove_short_folder(json.loads(home.address_file.read_bytes())["address"])


def _remove_short_folder(address: str) -> None:
    folder = Path(address).parent
    if folder.parent == Path("/tmp") and folder.name.startswith(_SHORT_FOLDER_PREFIX):
        shutil.rmtree(folder, ignore_errors=True)
