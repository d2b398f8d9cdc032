"""A package's table of contents, with the rules for names and the limits that every kind shares."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from assetkeep_daemon.sources.naming import library_name
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.text import byte_size, plain

MAX_MEMBERS = 500_000
MAX_TABLE_BYTES = 128 << 20
MAX_NAME_LENGTH = 1024
MAX_NAME_DEPTH = 64
MAX_NESTING = 4
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 4 << 30
# So that countless empty files count as expansion too.
_LEAST_MEMBER_BYTES = 4096

NOT_A_FILE = "It is a link or a device, not an ordinary file."
ENCRYPTED = "It is encrypted; unpack it with its password and import the folder."
SPLIT = "It is one part of a split archive; unpack it and import the folder."
DAMAGED = "The package is damaged or truncated."

_ABSOLUTE = re.compile(r"/|[A-Za-z]:(/|$)")


class Place(NamedTuple):
    """Where a member's bytes are, in terms that its archive's reader understands."""

    size: int
    crc: int | None
    offset: int
    block: int = 0
    packed_size: int = 0
    method: int = 0
    hash: int = 0
    """32 bits of whatever the archive has instead of a CRC."""


class Member(NamedTuple):
    path: str
    size: int
    stamp: int
    """A signed 64-bit number that changes when the content does."""


class Listing(NamedTuple):
    members: list[Member]
    skipped: list[tuple[str, str]]
    """Names, each with the reason."""


@dataclass
class Contents:
    allowance: int
    """The most that this package, with those inside it, may unpack to."""
    places: dict[str, Place] = field(default_factory=dict)
    previews: dict[str, Place] = field(default_factory=dict)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    _count: int = 0
    _bytes: int = 0
    _name_bytes: int = 0

    def count(self, name: str, size: int) -> None:
        """Called for each of the archive's entries before its data is touched."""
        self._count += 1
        self._bytes += max(size, _LEAST_MEMBER_BYTES)
        self._name_bytes += len(name)
        limit_members(self._count)
        limit_table(self._name_bytes)
        self.limit_expansion(self._bytes)

    def limit_expansion(self, size: int) -> None:
        if size > self.allowance:
            raise Unreadable(
                f"It expands to more than {byte_size(self.allowance)}, the limit for a package of its size; "
                "unpack it and import the folder."
            )

    def add(self, name: str, place: Place) -> None:
        path = clean_name(name)
        if reason := _fault(name, path):
            self.skip(name, reason)
            return
        if path in self.places:
            self.skip(name, "A later member has the same name.")
        self.places[path] = place

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append((plain(library_name(name)), reason))

    def finish(self) -> None:
        if not self.places and any(reason == ENCRYPTED for _, reason in self.skipped):
            raise Unreadable(ENCRYPTED)
        for folder in {path.rpartition("/")[0] for path in self.places}:
            while folder:
                if self.places.pop(folder, None):
                    self.skip(folder, "A folder has the same name.")
                folder = folder.rpartition("/")[0]

    def listing(self) -> Listing:
        members = [
            Member(path, place.size, (place.size & 0x7FFFFFFF) << 32 | (place.crc or place.hash))
            for path, place in self.places.items()
        ]
        return Listing(members, list(self.skipped))


def limit_members(count: int) -> int:
    if count > MAX_MEMBERS:
        raise Unreadable(f"It has more than {MAX_MEMBERS:,} members; unpack it and import the folder.")
    return count


def limit_table(size: int) -> int:
    if size > MAX_TABLE_BYTES:
        raise Unreadable(f"Its table of contents is over the limit of {MAX_TABLE_BYTES >> 20} MiB.")
    return size


def clean_name(name: str) -> str:
    parts = library_name(name).replace("\\", "/").split("/")
    return "/".join([part for part in parts if part and part != "."])


def _fault(name: str, path: str) -> str:
    if _ABSOLUTE.match(name.replace("\\", "/")) or "/../" in f"/{path}/":
        return "Its name leads outside the package."
    if not path or "\0" in path:
        return "It has no usable name."
    if len(path) > MAX_NAME_LENGTH or path.count("/") >= MAX_NAME_DEPTH:
        return f"Its name is over {MAX_NAME_LENGTH:,} characters long or {MAX_NAME_DEPTH} folders deep."
    return ""
