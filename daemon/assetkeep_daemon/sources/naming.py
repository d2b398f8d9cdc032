"""Library paths: absolute, with forward slashes, and always valid Unicode.

A package reads as a folder, so a member is `/packs/kit.zip/models/barrel.glb`. Each byte of a name that is
not valid UTF-8 stands as one private-use character, so that the path survives SQLite and JSON.
On Windows the root of a drive or share has no slash at its end (`D:`), like any other folder.
"""

import os
import re
import sys

_TO_LIBRARY = {0xDC80 + byte: 0x10FE80 + byte for byte in range(128)}
_TO_DISK = {private: escaped for escaped, private in _TO_LIBRARY.items()}
_WINDOWS_ABSOLUTE = re.compile(r"[a-z]:\\|\\\\(?![?.]\\)", re.IGNORECASE)
_WINDOWS_UNLIMITED = re.compile(r"^//\?/(?:(?=[a-z]:)|UNC(/))", re.IGNORECASE)
_WINDOWS_LONGEST_FOLDER = 247


def library_name(name: str) -> str:
    return name if name.isascii() else name.translate(_TO_LIBRARY)


def library_path(path: str | os.PathLike[str]) -> str:
    spelt = library_name(os.fspath(path)).replace(os.sep, "/")
    return _WINDOWS_UNLIMITED.sub(r"\1\1", spelt).rstrip("/") if sys.platform == "win32" else spelt


def shown_path(path: str) -> str:
    """As the user's system spells it, and still valid Unicode."""
    if sys.platform == "win32" and path[1:] == ":":
        return path + os.sep
    return path.replace("/", os.sep)


def disk_path(path: str) -> str:
    place = shown_path(path if path.isascii() else path.translate(_TO_DISK))
    return unlimited(place) if sys.platform == "win32" and len(place) > _WINDOWS_LONGEST_FOLDER else place


def unlimited(place: str) -> str:
    """A Windows path, spelt so that it may be longer than 260 characters."""
    if not _WINDOWS_ABSOLUTE.match(place):
        return place
    return "\\\\?\\" + (f"UNC{place[1:]}" if place[0] == "\\" else place)


def extension_of(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem and "/" not in extension else ""


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
