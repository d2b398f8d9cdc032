"""Library paths: absolute, with forward slashes, and always valid Unicode.

A package reads as a folder, so a member is `/packs/kit.zip/models/barrel.glb`. Each byte of a name that is
not valid UTF-8 stands as one private-use character, so that the path survives SQLite and JSON.
"""

import os

_TO_LIBRARY = {0xDC80 + byte: 0x10FE80 + byte for byte in range(128)}
_TO_DISK = {private: escaped for escaped, private in _TO_LIBRARY.items()}


def library_name(name: str) -> str:
    return name if name.isascii() else name.translate(_TO_LIBRARY)


def library_path(path: str | os.PathLike[str]) -> str:
    return library_name(os.fspath(path)).replace(os.sep, "/")


def shown_path(path: str) -> str:
    """As the user's system spells it, and still valid Unicode."""
    return path.replace("/", os.sep)


def disk_path(path: str) -> str:
    return shown_path(path if path.isascii() else path.translate(_TO_DISK))


def extension_of(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem and "/" not in extension else ""


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
