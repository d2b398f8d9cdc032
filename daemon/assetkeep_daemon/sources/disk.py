"""Plain files: opened without surprises, and copied by the kernel where it can."""

import errno
import os
import stat
import sys
from contextlib import suppress
from typing import BinaryIO

from assetkeep_shared.errors import Unreadable

CHUNK_BYTES = 1 << 20
_NOT_A_FILE = "It is a link, a folder or a device, not an ordinary file."


def require_regular(status: os.stat_result) -> os.stat_result:
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable(_NOT_A_FILE)
    return status


def open_regular(path: str) -> BinaryIO:
    return open(path, "rb", opener=lambda path, flags: _regular_descriptor(path, flags)[0])


def _regular_descriptor(path: str, flags: int) -> tuple[int, int]:
    """With the size of the file."""
    if sys.platform == "win32":
        require_regular(os.lstat(path))
    else:
        flags |= os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
    try:
        descriptor = os.open(path, flags)
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise Unreadable(_NOT_A_FILE) from error
        raise
    try:
        return descriptor, require_regular(os.fstat(descriptor)).st_size
    except BaseException:
        os.close(descriptor)
        raise


def copy_file(path: str, out: BinaryIO) -> None:
    source, left = _regular_descriptor(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        if sys.platform == "linux":
            out.flush()
            # Where the kernel declines or stops early, the plain copy carries on from the same place.
            with suppress(OSError, AttributeError):
                while moved := os.copy_file_range(source, out.fileno(), 1 << 30):
                    if (left := left - moved) == 0:
                        return
        while chunk := os.read(source, CHUNK_BYTES):
            out.write(chunk)
    finally:
        os.close(source)
