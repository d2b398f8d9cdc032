"""Reading a file by its library path."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from assetkeep_daemon.sources.naming import disk_path


def open_file(path: str) -> BinaryIO:
    """A seekable stream. Raises `OSError` or `Unreadable`."""
    return open(disk_path(path), "rb")


@contextmanager
def on_disk(path: str) -> Iterator[str]:
    """A real path with the same extension, for libraries and programs that cannot read a stream."""
    yield disk_path(path)
