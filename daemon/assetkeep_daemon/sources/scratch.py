"""Files that can be made again, shared between processes and bounded in size."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

from assetkeep_shared.errors import Unreadable
from assetkeep_shared.text import byte_size

MAX_UNPACKED_KEPT_BYTES = 4 << 30
MAX_INDEXES_KEPT_BYTES = 1 << 30
SPARE_DISK_BYTES = 256 << 20
# A path that was just handed out must still be there when its user opens it.
_IN_USE_SECONDS = 30
_IDLE_LOCK_SECONDS = 24 * 3600

_folder = ""


def use_folder(path: str | os.PathLike[str]) -> None:
    global _folder
    _folder = os.fspath(path)
    tidy()


def _subfolder(name: str) -> str:
    global _folder
    if not _folder:
        import atexit

        _folder = tempfile.mkdtemp(prefix="assetkeep-")
        atexit.register(shutil.rmtree, _folder, ignore_errors=True)
    return os.path.join(_folder, name)


def _entries(name: str) -> list[tuple[str, os.stat_result]]:
    found = []
    with suppress(FileNotFoundError), os.scandir(_subfolder(name)) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                found.append((entry.path, entry.stat()))
    return found


def _remove(path: str) -> None:
    # Another process may have been first, or on Windows may have it open.
    with suppress(OSError):
        os.unlink(path)


@contextmanager
def temporary(suffix: str = "", size: int = 0) -> Iterator[str]:
    """An empty file, with room for `size` bytes. Its name says which process it belongs to."""
    folder = _subfolder("drafts")
    os.makedirs(folder, exist_ok=True)
    if size and shutil.disk_usage(folder).free < size + SPARE_DISK_BYTES:
        raise Unreadable(f"Unpacking it needs {byte_size(size + SPARE_DISK_BYTES)} free in {_folder}.")
    descriptor, path = tempfile.mkstemp(suffix, f"{os.getpid()}-", folder)
    os.close(descriptor)
    try:
        yield path
    finally:
        _remove(path)


class Shelf(NamedTuple):
    """Past `most_bytes`, the files used longest ago go."""

    name: str
    most_bytes: int

    def find(self, key: str, size: int = 0) -> str | None:
        path = os.path.join(_subfolder(self.name), key)
        try:
            os.utime(path)
        except FileNotFoundError:
            return None
        return None if size and os.path.getsize(path) != size else path

    def keep(self, key: str, fill: Callable[[BinaryIO], object], size: int = 0) -> str:
        """The file's path. If it is absent or of another size, one caller fills it while others wait."""
        if path := self.find(key, size):
            return path
        from filelock import FileLock

        with FileLock(os.path.join(_subfolder("locks"), key)):
            return self.find(key, size) or self._filled(key, fill, size)

    def _filled(self, key: str, fill: Callable[[BinaryIO], object], size: int) -> str:
        path = os.path.join(_subfolder(self.name), key)
        os.makedirs(_subfolder(self.name), exist_ok=True)
        self.trim(room=size)
        with temporary(size=size) as draft:
            with open(draft, "wb") as out:
                fill(out)
                out.flush()
                os.fsync(out.fileno())
            os.replace(draft, path)
        return path

    def discard(self, key: str) -> None:
        _remove(os.path.join(_subfolder(self.name), key))

    def trim(self, room: int = 0) -> None:
        files = sorted(_entries(self.name), key=lambda file: file[1].st_mtime)
        excess = room + sum(status.st_size for _, status in files) - self.most_bytes
        for path, status in files:
            if excess > 0 and abs(time.time() - status.st_mtime) > _IN_USE_SECONDS:
                _remove(path)
                _remove(os.path.join(_subfolder("locks"), os.path.basename(path)))
                excess -= status.st_size


UNPACKED = Shelf("unpacked", MAX_UNPACKED_KEPT_BYTES)
INDEXES = Shelf("indexes", MAX_INDEXES_KEPT_BYTES)


def tidy() -> None:
    """Clears away what killed processes left, and what no longer fits."""
    UNPACKED.trim()
    INDEXES.trim()
    for path, status in _entries("locks"):
        if time.time() - status.st_mtime > _IDLE_LOCK_SECONDS:
            _remove(path)
    for path, _ in _entries("drafts"):
        import psutil

        owner = os.path.basename(path).partition("-")[0]
        if not (owner.isdecimal() and psutil.pid_exists(int(owner))):
            _remove(path)
