"""The uids and GUIDs that a destination already has."""

import os
import re
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from assetkeep_daemon.formats import reading
from assetkeep_daemon.sources.disk import open_regular
from assetkeep_daemon.sources.naming import disk_path, library_name
from assetkeep_shared.errors import Unreadable

MAX_REMEMBERED_PROJECTS = 4
MAX_RECHECKED_FILES = 10_000
"""A file that is edited in place leaves its folder's time alone. Each export checks this many, in turn."""

_HEAD_BYTES = 2048
_GODOT_TEXT = re.compile(rb'\[gd_(?:scene|resource) [^\]\n]*\buid="(uid://\w+)"')
_IN_HEAD = {
    "meta": re.compile(rb"^\W*guid: *['\"]?([0-9a-fA-F]{32})", re.MULTILINE),
    "import": re.compile(rb'^uid *= *"(uid://\w+)"', re.MULTILINE),
    "uid": re.compile(rb"(uid://\w+)"),
    "gd": re.compile(rb"^[^#\n]*\bclass_name[ \t]+(\w+)", re.MULTILINE),
    "tscn": _GODOT_TEXT,
    "tres": _GODOT_TEXT,
}
_GODOT_BINARY = (".res", ".scn", ".material", ".mesh", ".anim", ".shape", ".meshlib", ".theme", ".lmbake")
_GODOT_ENDINGS = (".import", ".uid", ".gd", ".tscn", ".tres", *_GODOT_BINARY)


def is_godot_uid(uid: str) -> bool:
    return uid.startswith("uid://")


def declared_uid(place: str) -> str:
    """Reads only the head of a text file, since a project has tens of thousands of them.

    A GDScript's `class_name` must be as unique as a uid, so in lower case it counts as one.
    """
    with suppress(OSError, Unreadable):
        pattern = _IN_HEAD.get(place.rpartition(".")[2].lower())
        if pattern is None:
            return reading.inspect(place).uid
        with open_regular(disk_path(place)) as file:
            found = pattern.search(file.read(_HEAD_BYTES))
        return found[1].decode().lower() if found else ""
    return ""


def _state(place: str) -> int:
    try:
        status = os.stat(disk_path(place))
    except OSError:
        return 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


class _Listing(NamedTuple):
    stamp: int | None
    """The folder's time, or None if it was so recent that another change could share it."""
    folders: list[str]
    declared: dict[str, tuple[int, str]]
    """For each file: its `_state` and its uid."""


class UidIndex:
    """After the first look, it lists only the folders whose own time has changed."""

    def __init__(self, roots: Sequence[str], endings: tuple[str, ...]) -> None:
        self._roots, self._endings = roots, endings
        self._listings: dict[str, _Listing] = {}
        self._holders: dict[str, list[str]] = {}
        self._lock = threading.Lock()

    def holders(self, uid: str) -> list[str]:
        with self._lock:
            return [place for place in sorted(self._holders.get(uid, ())) if declared_uid(place) == uid]

    def refresh(self) -> None:
        with self._lock:
            self._recheck_files()
            unseen = set(self._listings)
            pending = list(self._roots)
            while pending:
                folder = pending.pop()
                with suppress(OSError):
                    pending += self._current(folder).folders
                    unseen.discard(folder)
            for folder in unseen:
                self._record(self._listings.pop(folder), None)

    def _recheck_files(self) -> None:
        checked = 0
        for folder in list(self._listings):
            if checked >= MAX_RECHECKED_FILES:
                return
            listing = self._listings.pop(folder)
            checked += len(listing.declared)
            unchanged = all(_state(place) == state for place, (state, _) in listing.declared.items())
            self._listings[folder] = listing if unchanged else listing._replace(stamp=None)

    def _current(self, folder: str) -> _Listing:
        old = self._listings.get(folder)
        stamp = os.stat(disk_path(folder)).st_mtime_ns
        if old and old.stamp == stamp:
            return old
        tick = 50_000_000 if stamp % 10_000_000 else 2_500_000_000
        new = _Listing(stamp if abs(time.time_ns() - stamp) > tick else None, [], {})
        with os.scandir(disk_path(folder)) as entries:
            for entry in entries:
                self._note(new, old, f"{folder}/{library_name(entry.name)}", entry)
        self._listings[folder] = new
        self._record(old, new)
        return new

    def _note(self, new: _Listing, old: _Listing | None, place: str, entry: os.DirEntry[str]) -> None:
        if entry.name.startswith("."):
            return
        if entry.is_dir(follow_symlinks=False):
            if entry.name != "node_modules":
                new.folders.append(place)
        elif entry.name.endswith(self._endings):
            state, known = _state(place), old.declared.get(place) if old else None
            new.declared[place] = known if known and known[0] == state else (state, declared_uid(place))

    def _record(self, old: _Listing | None, new: _Listing | None) -> None:
        for place, (_, uid) in old.declared.items() if old else ():
            if uid:
                self._holders[uid].remove(place)
                if not self._holders[uid]:
                    del self._holders[uid]
        for place, (_, uid) in new.declared.items() if new else ():
            if uid:
                self._holders.setdefault(uid, []).append(place)


class UidIndexes:
    """Those of the last few destinations."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[object, ...], UidIndex] = OrderedDict()
        self._lock = threading.Lock()

    def fresh(self, roots: Sequence[str], godot: bool) -> UidIndex:
        key = godot, *roots
        with self._lock:
            index = self._kept.pop(key, None) or UidIndex(roots, _GODOT_ENDINGS if godot else (".meta",))
            self._kept[key] = index
            if len(self._kept) > MAX_REMEMBERED_PROJECTS:
                self._kept.popitem(last=False)
        index.refresh()
        return index
