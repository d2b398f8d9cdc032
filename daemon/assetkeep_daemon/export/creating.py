"""Making a file appear whole or not at all, never in place of another, and never through a link."""

import ctypes
import errno
import os
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import BinaryIO, cast

from assetkeep_daemon.export.site import is_real_folder
from assetkeep_daemon.sources.naming import disk_path, unlimited

Fill = Callable[[BinaryIO], object]

_NEW = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_UNSUPPORTED = (errno.EINVAL, errno.EISDIR, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM)


def _draft_name() -> str:
    """Hidden, so that no engine imports one that a crash left behind."""
    return f".assetkeep-{secrets.token_hex(8)}.tmp"


class _Sink:
    """All that a fill needs of a file. A real file object costs four more system calls."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def flush(self) -> None:
        pass

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(self._descriptor, rest) :]


def _fill_and_close(descriptor: int, fill: Fill) -> None:
    try:
        fill(cast(BinaryIO, _Sink(descriptor)))
    finally:
        os.close(descriptor)


if sys.platform == "win32":

    class Folder:
        """Windows has no calls that start from an open folder, so each step is checked just before use."""

        def __init__(self, dest: str, below: list[str]) -> None:
            self._path = unlimited(disk_path(dest))
            os.makedirs(self._path, exist_ok=True)
            for name in below:
                self._path = os.path.join(self._path, disk_path(name))
                with suppress(FileExistsError):
                    os.mkdir(self._path)
                if not is_real_folder(os.lstat(self._path)):
                    raise NotADirectoryError(errno.ENOTDIR, "A link or a file is in the way", self._path)

        def create(self, name: str, fill: Fill) -> None:
            draft = os.path.join(self._path, _draft_name())
            try:
                _fill_and_close(os.open(draft, _NEW), fill)
                os.rename(draft, os.path.join(self._path, disk_path(name)))
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(draft)

        def close(self) -> None:
            pass

else:

    class Folder:
        """Held open, so that a link swapped in later cannot lead a write elsewhere."""

        def __init__(self, dest: str, below: list[str]) -> None:
            flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
            os.makedirs(disk_path(dest), exist_ok=True)
            self._folder = os.open(disk_path(dest), flags)
            for name in map(disk_path, below):
                above = self._folder
                try:
                    with suppress(FileExistsError):
                        os.mkdir(name, dir_fd=above)
                    self._folder = os.open(name, flags, dir_fd=above)
                finally:
                    os.close(above)
            self._nameless = hasattr(os, "O_TMPFILE")

        def create(self, name: str, fill: Fill) -> None:
            """Raises `FileExistsError` if the name is taken."""
            self._nameless = self._nameless and self._create_nameless(disk_path(name), fill)
            if not self._nameless:
                self._create_from_draft(disk_path(name), fill)

        def close(self) -> None:
            os.close(self._folder)

        def _create_nameless(self, name: str, fill: Fill) -> bool:
            """On Linux a file needs no name until it is whole, so even a kill leaves nothing behind."""
            folder = self._folder
            try:
                descriptor = os.open(".", os.O_WRONLY | getattr(os, "O_TMPFILE", 0), 0o666, dir_fd=folder)
            except OSError as error:
                if error.errno in _UNSUPPORTED:
                    return False
                raise
            try:
                fill(cast(BinaryIO, _Sink(descriptor)))
                try:
                    os.link(f"/proc/self/fd/{descriptor}", name, src_dir_fd=folder, dst_dir_fd=folder)
                except OSError as error:
                    if error.errno in (*_UNSUPPORTED, errno.ENOENT):
                        return False
                    raise
            finally:
                os.close(descriptor)
            return True

        def _create_from_draft(self, name: str, fill: Fill) -> None:
            draft = _draft_name()
            try:
                _fill_and_close(os.open(draft, _NEW, 0o666, dir_fd=self._folder), fill)
                for publish in (_rename_exclusively, _link):
                    try:
                        return publish(self._folder, draft, name)
                    except OSError as error:
                        if error.errno not in _UNSUPPORTED:
                            raise
                _claim_and_replace(self._folder, draft, name)
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(draft, dir_fd=self._folder)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _rename_exclusively(folder: int, draft: str, name: str) -> None:
    function, flag = ("renameatx_np", 4) if sys.platform == "darwin" else ("renameat2", 1)
    rename = getattr(_c_library(), function, None)
    if rename is None or rename(folder, os.fsencode(draft), folder, os.fsencode(name), flag):
        code = ctypes.get_errno() if rename else errno.ENOSYS
        raise OSError(code, os.strerror(code))


def _link(folder: int, draft: str, name: str) -> None:
    os.link(draft, name, src_dir_fd=folder, dst_dir_fd=folder)


def _claim_and_replace(folder: int, draft: str, name: str) -> None:
    """For a file system with neither of the above. A kill between the two calls leaves an empty file."""
    os.close(os.open(name, _NEW, 0o666, dir_fd=folder))
    try:
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except OSError:
        os.unlink(name, dir_fd=folder)
        raise
