"""The destination as it is now, and as it will be. Each folder is listed at most once."""

import enum
import os
from functools import cached_property

from assetkeep_daemon.export.refusals import Refusals
from assetkeep_daemon.graph.tables import folded
from assetkeep_daemon.sources.naming import disk_path, is_within, library_name


class Spot(enum.Enum):
    FREE = enum.auto()
    FILE = enum.auto()
    BLOCKED = enum.auto()
    """By a link, a folder or a name in another case, or because its folder cannot be used."""


class _Folder:
    def __init__(self, entries: dict[str, os.DirEntry[str]]) -> None:
        self.entries = entries
        self.planned: dict[str, str] = {}
        """Sub-folders to come, by folded name."""

    @cached_property
    def spellings(self) -> dict[str, str]:
        return {folded(name): name for name in self.entries}


def is_real_folder(status: os.stat_result) -> bool:
    """Not a symlink, nor a Windows junction."""
    junction = 0xA0000003
    return status.st_mode & 0o170000 == 0o040000 and getattr(status, "st_reparse_tag", 0) != junction


class Site:
    def __init__(self, dest: str, refusals: Refusals | None) -> None:
        self.dest = dest
        self._refusals = refusals
        self._folders: dict[str, _Folder | None] = {}
        self._spelled: dict[str, str] = {}
        self._taken: set[str] = set()

    def look(self, place: str) -> Spot:
        path, _, name = place.rpartition("/")
        folder = self._folder(path)
        if folder is None or (folder.planned and folded(name) in folder.planned):
            return Spot.BLOCKED
        if entry := folder.entries.get(name):
            return Spot.FILE if entry.is_file(follow_symlinks=False) else Spot.BLOCKED
        return Spot.BLOCKED if folder.entries and folded(name) in folder.spellings else Spot.FREE

    def is_usable(self, folder: str) -> bool:
        return self._folder(folder) is not None

    def take(self, key: str) -> None:
        """No folder may be planned at this folded place from now on."""
        self._taken.add(key)

    def spelled(self, path: str) -> str:
        """A folder in the case that it already has, so that no two differ by case alone."""
        if path not in self._spelled:
            above, _, name = path.rpartition("/")
            if is_within(above, self.dest) and (folder := self._folder(above := self.spelled(above))):
                key = folded(name)
                if name not in folder.entries:
                    name = folder.spellings.get(key) or folder.planned.get(key, name)
            self._spelled[path] = f"{above}/{name}"
        return self._spelled[path]

    def _folder(self, path: str) -> _Folder | None:
        if path not in self._folders:
            try:
                self._folders[path] = self._list(path) if self._may_enter(path) else None
            except OSError:
                self._folders[path] = None
        return self._folders[path]

    def _may_enter(self, path: str) -> bool:
        path_above, _, name = path.rpartition("/")
        if not is_within(path_above, self.dest):
            return True
        above = self._folder(path_above)
        if above is None or folded(path) in self._taken or (self._refusals and self._refusals.why(path)):
            return False
        if entry := above.entries.get(name):
            return is_real_folder(entry.stat(follow_symlinks=False))
        above.planned.setdefault(folded(name), name)
        return True

    @staticmethod
    def _list(path: str) -> _Folder:
        try:
            with os.scandir(disk_path(f"{path}/")) as entries:
                return _Folder({library_name(entry.name): entry for entry in entries})
        except FileNotFoundError:
            return _Folder({})
