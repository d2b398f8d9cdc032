"""Packages as folders: finding the one that holds a library path, listing it and reading its members."""

import errno
import hashlib
import os
import re
import stat
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import BinaryIO

from zlib_ng import zlib_ng

from assetkeep_daemon.sources import scratch
from assetkeep_daemon.sources.archives.base import Archive
from assetkeep_daemon.sources.archives.decoding import damage_reported, exactly
from assetkeep_daemon.sources.archives.kinds import archive_of
from assetkeep_daemon.sources.contents import (
    ALWAYS_ALLOWED_BYTES,
    MAX_EXPANSION,
    MAX_MEMBERS,
    MAX_NESTING,
    Contents,
    Listing,
    Place,
)
from assetkeep_daemon.sources.disk import require_regular
from assetkeep_daemon.sources.holding import held
from assetkeep_daemon.sources.naming import disk_path
from assetkeep_shared import __version__
from assetkeep_shared.errors import Unreadable

MAX_EMBEDDED_PREVIEW_BYTES = 16 << 20
_REMEMBERED_PACKAGES = 32
_ENDINGS = (
    *(".zip", ".unitypackage", ".7z", ".rar"),
    *(".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"),
)
_PACKAGE_FOLDER = re.compile(f"(?:{'|'.join(map(re.escape, _ENDINGS))})(?=/)", re.IGNORECASE)

_remembered: OrderedDict[tuple[object, ...], "Package"] = OrderedDict()
_remembering = threading.Lock()


class Package:
    """One state of one package: when its file changes, another takes its place."""

    def __init__(self, key: str, name: str, locate: Callable[[], str], allowance: int, depth: int) -> None:
        self._key, self._name, self._locate = key, name, locate
        self._allowance, self._depth = allowance, depth
        self._scanning = threading.Lock()
        self._scanned: tuple[Archive, Contents] | None = None
        self._refusal = ""

    def _scan(self) -> tuple[Archive, Contents]:
        with self._scanning:
            if self._refusal:
                raise Unreadable(self._refusal)
            if self._scanned is None:
                contents = Contents(self._allowance)
                try:
                    with damage_reported():
                        archive = archive_of(self._key, self._name, self._locate)
                        archive.scan(contents)
                    contents.finish()
                except Unreadable as error:
                    self._refusal = str(error)
                    raise
                self._scanned = archive, contents
                _forget_oldest()
            return self._scanned

    def listing(self) -> Listing:
        """Tries again after a refusal, since a missing program may have been installed. Reads do not."""
        self._refusal = ""
        return self.contents.listing()

    @property
    def contents(self) -> Contents:
        return (self._scanned or self._scan())[1]

    @property
    def known_members(self) -> int:
        return len(self._scanned[1].places) if self._scanned else 0

    def chunks(self, place: Place) -> Iterator[bytes]:
        """Raises `Unreadable`, at the latest after the last chunk, unless all is as the package says."""
        if not place.size:
            return
        crc = 0
        with damage_reported():
            for chunk in exactly((self._scanned or self._scan())[0].chunks(place), place.size):
                crc = zlib_ng.crc32(chunk, crc)
                yield chunk
        if place.crc not in (crc, None):
            raise Unreadable("The package is damaged: this file fails its checksum.")

    def unpacked(self, place: Place) -> str:
        """The path of a copy that is kept for a while."""

        def fill(out: BinaryIO) -> None:
            out.writelines(self.chunks(place))

        return scratch.UNPACKED.keep(_key_of(self._key, place), fill, place.size)

    def inner(self, name: str) -> "Package":
        if self._depth >= MAX_NESTING:
            raise Unreadable(f"It is nested more than {MAX_NESTING} packages deep; unpack the outer ones.")
        place = self.contents.places[name]
        # Inner packages share the allowance, half equally and half by size, so nesting multiplies nothing.
        count, size = self._inner_totals
        allowance = (self._allowance // count + self._allowance * place.size // max(size, 1)) // 2
        return _package((self._key, name), name, partial(self.unpacked, place), allowance, self._depth + 1)

    @cached_property
    def _inner_totals(self) -> tuple[int, int]:
        sizes = [place.size for name, place in self.contents.places.items() if is_package(name)]
        return len(sizes), sum(sizes)


def is_package(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def list_package(path: str) -> Listing:
    """One level: a member that is a package is listed by a call of its own."""
    if found := find_member(path):
        outer, name = found
        if not is_package(name):
            raise Unreadable("It is not a package.")
        return outer.inner(name).listing()
    return _outermost(path, os.lstat(disk_path(path))).listing()


def embedded_preview(path: str) -> bytes | None:
    """The PNG that Unity drew for a member of a .unitypackage."""
    if found := find_member(path):
        package, name = found
        place = package.contents.previews.get(name)
        if place and 0 < place.size <= MAX_EMBEDDED_PREVIEW_BYTES:
            return b"".join(package.chunks(place))
    return None


def missing_tools() -> dict[str, str]:
    from assetkeep_daemon.sources.archives import tools

    missing = {}
    if not tools.rar_tool():
        missing[tools.RAR_TOOLS] = "reading RAR packages"
    if not tools.seven_zip():
        missing[tools.SEVEN_ZIP] = "reading the few 7z packages that use PPMd or hold programs"
    return missing


def find_member(path: str) -> tuple[Package, str] | None:
    """The innermost package and the name in it, or None for a path that is in no package."""
    for match in _PACKAGE_FOLDER.finditer(path):
        outer = path[: match.end()]
        if package := held(outer, partial(_package_at, outer)):
            return _descend(package, path[match.end() + 1 :], path)
    return None


def _package_at(path: str) -> Package | None:
    status = os.lstat(disk_path(path))
    return _outermost(path, status) if stat.S_ISREG(status.st_mode) else None


def _descend(package: Package, name: str, path: str) -> tuple[Package, str]:
    places = package.contents.places
    if name in places:
        return package, name
    for match in _PACKAGE_FOLDER.finditer(name):
        if name[: match.end()] in places:
            return _descend(package.inner(name[: match.end()]), name[match.end() + 1 :], path)
    raise FileNotFoundError(errno.ENOENT, "No such file in the package", path)


def _outermost(path: str, status: os.stat_result) -> Package:
    identity = (path, require_regular(status).st_size, status.st_mtime_ns, status.st_ctime_ns)
    allowance = max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * status.st_size)
    return _package(identity, path, partial(disk_path, path), allowance, 1)


def _package(
    identity: tuple[object, ...], name: str, locate: Callable[[], str], allowance: int, depth: int
) -> Package:
    with _remembering:
        if identity not in _remembered:
            _remembered[identity] = Package(_key_of(*identity), name, locate, allowance, depth)
            if len(_remembered) > _REMEMBERED_PACKAGES:
                _remembered.popitem(last=False)
        _remembered.move_to_end(identity)
        return _remembered[identity]


def _key_of(*identity: object) -> str:
    return hashlib.blake2b(ascii((__version__, identity)).encode(), digest_size=16).hexdigest()


def _forget_oldest() -> None:
    with _remembering:
        while len(_remembered) > MAX_NESTING and (
            sum(package.known_members for package in _remembered.values()) > MAX_MEMBERS
        ):
            _remembered.popitem(last=False)


def forget_packages() -> None:
    with _remembering:
        _remembered.clear()
