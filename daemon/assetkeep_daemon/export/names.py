"""Names and paths for copies. A place is an absolute path in the destination, in library spelling."""

import re
from collections.abc import Iterable

from assetkeep_daemon.sources.naming import disk_path

MAX_NAME_BYTES = 220
"""Leaves room, within the 255 that file systems allow, for a tag and a sidecar's extension."""

_PLAINLY_PORTABLE = re.compile(r"[\w-]{5}[\w .-]{0,99}\w", re.ASCII)
_UNPORTABLE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^\.|[. ]$')
_RESERVED = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)", re.IGNORECASE)


def portable(name: str) -> str:
    """A name that Windows, macOS and Linux all take, and that none of them hides."""
    if _PLAINLY_PORTABLE.fullmatch(name):
        return name
    name = _UNPORTABLE.sub("_", name)
    if not name or _RESERVED.match(name):
        name = f"_{name}"
    if len(name) * 4 > MAX_NAME_BYTES:
        stem, dot, extension = split_name(name)
        stem = stem[:MAX_NAME_BYTES]
        while len(disk_path(stem + dot + extension).encode(errors="surrogateescape")) > MAX_NAME_BYTES:
            stem = stem[:-1]
        name = stem + dot + extension if dot else stem.rstrip(". ")
    return name


def split_name(name: str) -> tuple[str, str, str]:
    stem, dot, extension = name.rpartition(".")
    return (stem, dot, extension) if stem and len(extension) <= 16 else (name, "", "")


def place_of(dest: str, names: Iterable[str]) -> str:
    return "/".join([dest, *map(portable, names)])


def folder_of(place: str) -> str:
    return place.rpartition("/")[0]


def route(start: str, end: str) -> tuple[int, list[str]]:
    """From a folder to a path: the steps up, then the names down."""
    here, there = start.split("/"), end.split("/")
    shared = 0
    while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
        shared += 1
    return len(here) - shared, there[shared:]


def relative(start: str, end: str) -> str:
    up, down = route(start, end)
    return "../" * up + "/".join(down)
