"""The bytes of a copy."""

from collections.abc import Mapping

from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.formats.base import Reference, Source, Trait
from assetkeep_daemon.formats.reading import blaming
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.sources.disk import CHUNK_BYTES
from assetkeep_daemon.sources.opening import open_file
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.text import byte_size

MAX_REWRITTEN_BYTES = 1 << 30
"""Rewriting holds a file in memory. A larger one is treated as a format that cannot be rewritten."""


def is_rewritable(name: str, size: int) -> bool:
    return Trait.REWRITE in format_of(name).traits and size <= MAX_REWRITTEN_BYTES


def read(path: str) -> bytes:
    with open_file(path) as file:
        if file.seek(0, 2) > MAX_REWRITTEN_BYTES:
            raise Unreadable(f"It is larger than {byte_size(MAX_REWRITTEN_BYTES)}.")
        file.seek(0)
        return file.read()


def references_in(path: str, data: bytes) -> list[Reference]:
    with blaming(Source(path)):
        return format_of(path).reader.references(data)


def rewritten(path: str, data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    with blaming(Source(path)):
        return format_of(path).reader.rewrite(data, changes) if changes else data


def altered_content(copy: Copy) -> bytes | None:
    """None where the copy is the same as its source."""
    path = copy.file.path
    if copy.adapt:
        with blaming(Source(path)):
            return copy.adapt(read(path))
    return rewritten(path, read(path), copy.changes) if copy.changes else None


def holds(place: str, data: bytes) -> bool:
    try:
        with open_file(place) as there:
            return there.read(len(data) + 1) == data
    except (OSError, Unreadable):
        return False


def are_equal(one: str, other: str) -> bool:
    """Each is a library path or a place. A file that cannot be read equals nothing."""
    try:
        with open_file(one) as left, open_file(other) as right:
            if left.seek(0, 2) != right.seek(0, 2):
                return False
            left.seek(0)
            right.seek(0)
            return all(chunk == right.read(len(chunk)) for chunk in iter(lambda: left.read(CHUNK_BYTES), b""))
    except (OSError, Unreadable):
        return False
