"""What an export will do."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from assetkeep_daemon.export.uids import is_godot_uid
from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.files import LibraryFile

IDENTICAL = "identical"
NAME_TAKEN = "name_taken"


class Wish(NamedTuple):
    """An asset that was asked for."""

    file: LibraryFile
    folders: tuple[str, ...] = ()
    """The names of the bundles that it lands in, outermost first."""
    listed: bool = True
    """False for a support file that comes with its bundle."""


@dataclass(frozen=True)
class Options:
    with_dependencies: bool = True
    rename: bool = False


@dataclass(slots=True, eq=False)
class Copy:
    file: LibraryFile
    place: str
    present: bool = False
    """The place holds it already."""
    theirs: bool = False
    """What is present differs from it, and serves in its stead."""
    uid: str = ""
    """The id that it declares in the destination."""
    asked: bool = False
    owner: "Copy | None" = None
    """The copy that a sidecar serves."""
    sidecars: list["Copy"] = field(default_factory=list)
    needs: list["Copy"] = field(default_factory=list)
    """What must be in place before it is written."""
    bound: Set[int] = frozenset()
    """The ids of the dependencies that its own place has settled."""
    changes: dict[Reference, Reference] = field(default_factory=dict)
    adapt: Callable[[bytes], bytes] | None = None
    """Makes its content, where that is not a matter of references."""

    def uid_like(self, uid: str) -> str:
        """Its id for the engine that `uid` belongs to."""
        own = (holder.uid for holder in (self, *self.sidecars) if holder.uid)
        return next((found for found in own if is_godot_uid(found) == is_godot_uid(uid)), "")


class Placed(NamedTuple):
    file: LibraryFile
    copy: Copy
    engine_path: str | None


@dataclass
class Plan:
    dest: str
    copies: list[Copy] = field(default_factory=list)
    assets: list[Placed] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """With `failed`, the reason for each place that no copy will have."""
    failed: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Cancelled(Exception):
    pass
