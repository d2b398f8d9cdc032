"""Lookup tables over all the files beneath a folder, built when first needed and kept until it changes."""

import threading
import unicodedata
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.files import Files, LibraryFile, mention_key
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.graph.sidecars import stem_of
from assetkeep_daemon.sources.naming import extension_of

MAX_TABLES = 64
MAX_TABLED_FILES = 200_000
"""Across all tables. The newest is kept whatever its size."""


def folded(path: str) -> str:
    """The same for all spellings that some file system takes for one path."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).casefold()


def refers(file: LibraryFile) -> bool:
    return Trait.REFERS in format_of(file.path).traits


def parts_of(path: str) -> list[str]:
    return [part.strip() for part in folded(path).split("/")]


def is_image(name: str) -> bool:
    """Not a tile set or an atlas, which only names one."""
    known = format_of(name)
    return known.file_type in ("texture", "sprite") and Trait.REFERS not in known.traits


class Table:
    def __init__(self, files: Files, members: Sequence[LibraryFile]) -> None:
        self.members = members
        self._files = files
        self._uids: dict[str, dict[str, list[LibraryFile]]] = {}
        self._endings: dict[str, dict[tuple[str, ...], list[LibraryFile]]] = {}

    def named_like(self, target: str) -> Sequence[LibraryFile]:
        return self._by_key.get(mention_key(target), ())

    def by_ending(self, target: str) -> Mapping[tuple[str, ...], Sequence[LibraryFile]]:
        """The files named like it, under each ending of their paths. An image is there by `stem/` too."""
        key = mention_key(target)
        if key not in self._endings:
            found = defaultdict(list)
            for file in sorted(self.named_like(target), key=lambda file: file.path):
                *folders, name = parts_of(file.path)
                for last in (name, f"{stem_of(name)}/") if is_image(name) else (name,):
                    for start in range(len(folders) + 1):
                        found[*folders[start:], last].append(file)
            self._endings[key] = found
        return self._endings[key]

    def declaring(self, uid: str, ecosystem: str) -> Sequence[LibraryFile]:
        """The resources and sidecars that give this uid."""
        if ecosystem not in self._uids:
            holders = [file for file in self.members if _may_declare(file, ecosystem)]
            found = defaultdict(list)
            for file, inspection in zip(holders, self._files.inspect(holders), strict=True):
                found[inspection.uid].append(file)
            self._uids[ecosystem] = found
        return self._uids[ecosystem].get(uid, ())

    @cached_property
    def classes(self) -> Mapping[str, Sequence[LibraryFile]]:
        """The GDScript files by their `class_name`."""
        scripts = [file for file in self.members if extension_of(file.name) == "gd"]
        found = defaultdict(list)
        for file, inspection in zip(scripts, self._files.inspect(scripts), strict=True):
            found[inspection.facts.get("class_name", "")].append(file)
        return found

    @cached_property
    def packs_with_models(self) -> set[str]:
        return {file.pack for file in self.members if format_of(file.name).file_type in ("model", "scene")}

    @cached_property
    def _by_key(self) -> dict[str, list[LibraryFile]]:
        found = defaultdict(list)
        for file in self.members:
            found[mention_key(file.path)].append(file)
        return found


def _may_declare(file: LibraryFile, ecosystem: str) -> bool:
    if ecosystem == "unity":
        return file.path.endswith(".meta")
    return format_of(file.name).ecosystem == ecosystem and refers(file)


class Tables:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._kept: OrderedDict[str, Table] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, folder: str) -> Table:
        members = self._files.beneath(folder)
        with self._lock:
            table = self._kept.pop(folder, None)
            if table is None or table.members is not members:
                table = Table(self._files, members)
                self._make_room(len(members))
            self._kept[folder] = table
            return table

    def _make_room(self, wanted: int) -> None:
        held = sum(len(table.members) for table in self._kept.values())
        while self._kept and (len(self._kept) >= MAX_TABLES or held + wanted > MAX_TABLED_FILES):
            held -= len(self._kept.popitem(last=False)[1].members)
