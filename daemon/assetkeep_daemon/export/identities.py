"""Keeping each uid and GUID to one file, counting those in the destination and those to come."""

from collections.abc import Iterator
from itertools import count, islice

from assetkeep_daemon.export.cargo import Cargo
from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.uids import UidIndex, UidIndexes, is_godot_uid
from assetkeep_daemon.formats.engines.identity import derived_uid
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.graph.sidecars import SIDECARS, stem_of
from assetkeep_daemon.sources.naming import extension_of

_RECOGNISED_SPARES = 16


class Identities:
    def __init__(self, indexes: UidIndexes, project: Project, cargo: Cargo) -> None:
        self._all_indexes, self._project, self._cargo = indexes, project, cargo
        self._indexes: dict[bool, UidIndex] = {}
        self._claimed: dict[str, str] = {}
        self._promised: dict[int, list[str]] = {}

    def bearers(self, uid: str) -> list[str]:
        """The places of the files that have this id, whether they or their sidecars declare it."""
        holders = (
            [self._claimed[uid]] if uid in self._claimed else self._index(is_godot_uid(uid)).holders(uid)
        )
        return [stem_of(place) if extension_of(place) in SIDECARS else place for place in holders]

    def class_bearers(self, file: LibraryFile) -> list[str]:
        """The places of the destination's scripts that have this one's `class_name`."""
        name = self._cargo.survey.inspection(file).facts.get("class_name")
        return self._index(godot=True).holders(name.lower()) if name else []

    def earlier_places(self, file: LibraryFile) -> Iterator[str]:
        """Where the destination may have this file already, going by its ids."""
        for _, own in self._cargo.uids(file):
            for uid in self._choices(file, own):
                if not (places := self.bearers(uid)):
                    break
                yield from places
        yield from self.class_bearers(file)

    def could_be(self, uid: str, file: LibraryFile, own: str) -> bool:
        """Whether an export may have given this id to a file whose id is `own`."""
        return uid in islice(self._choices(file, own), _RECOGNISED_SPARES)

    def promise(self, file: LibraryFile, uid: str) -> None:
        """A file that is already in the destination expects this one under that id."""
        self._promised.setdefault(file.id, []).append(uid)

    def claim(self, file: LibraryFile, own: str, holder: str) -> str:
        promised = [uid for uid in self._promised.get(file.id, ()) if is_godot_uid(uid) == is_godot_uid(own)]
        uid = next((uid for uid in promised if not self.bearers(uid)), None)
        uid = uid or next(uid for uid in self._choices(file, own) if not self.bearers(uid))
        self._claimed[uid] = holder
        return uid

    def _index(self, godot: bool) -> UidIndex:
        if godot not in self._indexes:
            self._indexes[godot] = self._all_indexes.fresh(self._project.uid_folders(), godot)
        return self._indexes[godot]

    def _choices(self, file: LibraryFile, own: str) -> Iterator[str]:
        yield own
        for attempt in count():
            yield derived_uid(own, f"{self._cargo.tag(file)} {attempt}")
