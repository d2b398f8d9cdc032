"""Reading a file by its library path. Each function raises `OSError` or `Unreadable`."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from assetkeep_daemon.sources import scratch
from assetkeep_daemon.sources.disk import copy_file, open_regular, require_regular
from assetkeep_daemon.sources.naming import disk_path, extension_of
from assetkeep_daemon.sources.packages import find_member, forget_packages

IN_MEMORY_BYTES = 32 << 20


def open_file(path: str) -> BinaryIO:
    """A seekable stream."""
    if not (found := find_member(path)):
        return open_regular(disk_path(path))
    package, name = found
    place = package.contents.places[name]
    if place.size <= IN_MEMORY_BYTES:
        return io.BytesIO(b"".join(package.chunks(place)))
    return open(package.unpacked(place), "rb")


def copy_to(path: str, out: BinaryIO) -> None:
    """When it fails, some bytes may have been written."""
    if found := find_member(path):
        package, name = found
        for chunk in package.chunks(package.contents.places[name]):
            out.write(chunk)
    else:
        copy_file(disk_path(path), out)


@contextmanager
def on_disk(path: str) -> Iterator[str]:
    """A real path with the same extension, for libraries and programs that cannot read a stream."""
    if not (found := find_member(path)):
        require_regular(os.lstat(disk_path(path)))
        yield disk_path(path)
        return
    package, name = found
    place = package.contents.places[name]
    extension = extension_of(name)
    with scratch.temporary(f".{extension[:32]}" if extension.isalnum() else "", place.size) as copy:
        with open(copy, "wb") as out:
            out.writelines(package.chunks(place))
        yield copy


def release() -> None:
    """Frees the tables of contents, and tidies the scratch folder. No package is ever held open."""
    forget_packages()
    scratch.tidy()
