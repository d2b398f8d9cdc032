"""What one folder holds right now, on disk or inside a package."""

import os
import stat
import sys
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

import xxhash

from assetkeep_daemon.formats.pack_marks import mark_of
from assetkeep_daemon.ingest.exclusions import leaves_out_file, leaves_out_folder
from assetkeep_daemon.sources.naming import disk_path, library_name
from assetkeep_daemon.sources.packages import list_package
from assetkeep_daemon.store.records import Entry

_INT63 = 2**63 - 1
_WINDOWS_NOT_LOCAL = 0x1000 | 0x40000 | 0x400000  # Offline, recall on open, recall on data access.
_WINDOWS_JUNCTION = 0xA0000003
_MACOS_DATALESS = 0x40000000
_LINK = "It is a link; import what it points to instead."


@dataclass(slots=True)
class Listing:
    files: list[Entry] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Names, with the reason for each."""
    mark: str = ""
    inode: int = 0
    is_empty: bool = False

    @property
    def digest(self) -> int:
        # The file system lists an unchanged folder in the same order, and a miss costs only a closer look.
        if not self.files:
            return 1
        names, *numbers = zip(*self.files, strict=True)
        return (xxhash.xxh3_64_intdigest("/".join(names).encode()) ^ hash(tuple(numbers))) & _INT63


def list_folder(path: str, own_folders: Collection[str] = ()) -> Listing:
    """Raises `OSError` if the folder cannot be listed."""
    place = disk_path(path)
    listing, names = Listing(inode=os.stat(place).st_ino & _INT63), []
    with os.scandir(place) as entries:
        for entry in entries:
            name = library_name(entry.name)
            names.append(name)
            try:
                if entry.is_dir(follow_symlinks=False):
                    if sys.platform == "win32" and is_link(f"{path}/{name}"):
                        listing.skipped.append((name, _LINK))
                    elif entry.path not in own_folders:
                        listing.folders.append(name)
                elif not leaves_out_file(name):
                    found = entry.stat(follow_symlinks=False)
                    if reason := _unfit(entry.path, found):
                        listing.skipped.append((name, reason))
                    else:
                        listing.files.append((name, found.st_size, found.st_mtime_ns, found.st_ino & _INT63))
            except FileNotFoundError:
                continue
            except OSError as error:
                listing.skipped.append((name, f"{error.strerror}."))
    listing.is_empty = not names
    return _finished(listing, names)


def list_inside(package: str) -> dict[str, Listing]:
    """Every folder of a package by its path, the package itself first. Raises `Unreadable` or `OSError`."""
    contents = list_package(package)
    listings: defaultdict[str, Listing] = defaultdict(
        Listing, {package: Listing(skipped=list(contents.skipped))}
    )
    for member in contents.members:
        folder, _, name = f"{package}/{member.path}".rpartition("/")
        below = folder
        while below not in listings:
            listings[below] = Listing()
            below = below.rpartition("/")[0]
        if not leaves_out_file(name):
            listings[folder].files.append((name, member.size, member.stamp, 0))
    for path in list(listings)[1:]:
        parent, _, name = path.rpartition("/")
        listings[parent].folders.append(name)
    for listing in listings.values():
        _finished(listing, [entry[0] for entry in listing.files] + listing.folders)
    top = listings[package]
    top.mark = "unity" if package.lower().endswith(".unitypackage") else top.mark or "generic"
    return dict(listings)


def is_link(path: str) -> bool:
    with suppress(OSError):
        found = os.lstat(disk_path(path))
        return stat.S_ISLNK(found.st_mode) or getattr(found, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
    return False


def _finished(listing: Listing, names: list[str]) -> Listing:
    listing.mark = mark_of(names)
    beside = set(listing.folders)
    listing.folders = sorted(name for name in beside if not leaves_out_folder(name, listing.mark, beside))
    return listing


def _unfit(path: str, found: os.stat_result) -> str | None:
    if not stat.S_ISREG(found.st_mode):
        return _LINK if stat.S_ISLNK(found.st_mode) else "It is a pipe, socket or device, not a file."
    if found.st_mode & 0o444 != 0o444 and not os.access(path, os.R_OK):
        return "You may not read it."
    if sys.platform == "win32":
        in_the_cloud = found.st_file_attributes & _WINDOWS_NOT_LOCAL
    elif sys.platform == "darwin":
        in_the_cloud = found.st_flags & _MACOS_DATALESS
    else:
        in_the_cloud = False
    return "It is stored only in the cloud; make it available offline." if in_the_cloud else None
