"""What the planner needs to know about the library's files."""

import re
from collections.abc import Iterable

import xxhash

from assetkeep_daemon.export.contents import are_equal, is_rewritable
from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.graph.dependencies import Survey
from assetkeep_daemon.graph.hunting import is_absolute
from assetkeep_daemon.graph.sidecars import ATLASES, UNREAL_PARTS, stem_of
from assetkeep_daemon.graph.tables import is_image
from assetkeep_daemon.sources.naming import extension_of

_FINGERPRINT_DEPTH = 2


def sidecar_place(owner: LibraryFile, sidecar: LibraryFile, place: str) -> str:
    if sidecar.path.endswith(UNREAL_PARTS):
        return stem_of(place) + sidecar.path[len(stem_of(owner.path)) :]
    return place + sidecar.path[len(owner.path) :]


class Cargo:
    def __init__(
        self, survey: Survey, wanted: Iterable[LibraryFile], project: Project, with_dependencies: bool
    ) -> None:
        self.survey = survey
        self.with_dependencies = with_dependencies
        self.links = survey.links
        self.tile_sets: dict[int, list[LibraryFile]] = {}
        """By the id of a UDIM texture's first tile, the others. One reference names them all."""
        self._project = project
        self._sidecars: dict[int, list[LibraryFile]] = {}
        self._fingerprints: dict[tuple[int, int], int] = {}
        self.bare: set[int] = set()
        """The ids of files that any free place suits and that bring nothing, as most files are."""
        for file in survey.explore(wanted):
            if survey.is_bare(file):
                self.bare.add(file.id)
            else:
                self._note_tile_sets(file)
        self.bare -= self.tile_sets.keys()

    def sidecars(self, file: LibraryFile) -> list[LibraryFile]:
        """Those that travel to this project."""
        if (found := self._sidecars.get(file.id)) is None:
            beside = self.survey.neighbours.sidecars(file)
            found = self._sidecars[file.id] = [one for one in beside if self._project.takes_sidecar(one.name)]
        return found

    def uid(self, file: LibraryFile) -> str:
        return self.survey.inspection(file).uid

    def uids(self, file: LibraryFile) -> list[tuple[LibraryFile, str]]:
        """Each id of the file, with the file or sidecar that declares it."""
        return [(holder, uid) for holder in (file, *self.sidecars(file)) if (uid := self.uid(holder))]

    def is_rigid(self, file: LibraryFile) -> bool:
        """It has references that cannot be changed, so what it needs must lie just where they say."""
        return bool(self.links(file)) and not is_rewritable(file.path, file.size)

    def fixed_path(self, reference: Reference, target: LibraryFile) -> str | None:
        """Where a reference that cannot be changed finds its target, if any layout lets it."""
        same_kind = extension_of(reference.target) == extension_of(target.path)
        usable = reference.anchor == "file" and same_kind and not is_absolute(reference.target)
        return reference.target if usable else None

    def _note_tile_sets(self, referrer: LibraryFile) -> None:
        links = self.links(referrer)
        later = [target for reference, target in links.items() if target and reference.optional]
        for first in filter(None, links.values()) if later else ():
            before, number, after = first.path.rpartition("1001")
            pattern = re.compile(rf"{re.escape(before)}1\d\d\d{re.escape(after)}") if number else None
            if tiles := [
                tile for tile in later if pattern and tile != first and pattern.fullmatch(tile.path)
            ]:
                self.tile_sets[first.id] = tiles

    def atlases_of(self, image: LibraryFile) -> list[LibraryFile]:
        """A sheet is of little use without the namesake that lists its frames."""
        near = self.survey.neighbours.namesakes(image)
        if len(near) < 2 or not is_image(image.path):
            return []
        lists = (file for file in near.values() if extension_of(file.path) in ATLASES)
        return [file for file in lists if list(self.links(file).values()) == [image]]

    def tag(self, file: LibraryFile) -> str:
        """Tells it from other files of its name. It stays the same when the library moves or is rebuilt."""
        return f"{self._fingerprint(file, _FINGERPRINT_DEPTH):016x}"[:6]

    def are_twins(self, one: LibraryFile, other: LibraryFile) -> bool:
        """The same bytes and ids, and so on through all that they refer to. One copy serves for both."""
        pending, seen = [(one, other)], set()
        while pending:
            one, other = pair = pending.pop()
            if one.id == other.id or pair in seen:
                continue
            seen.add(pair)
            if not self._are_alike(one, other):
                return False
            for left, right in zip(self.links(one).values(), self.links(other).values(), strict=False):
                if left and right:
                    pending.append((left, right))
                elif left or right:
                    return False
        return True

    def _are_alike(self, one: LibraryFile, other: LibraryFile) -> bool:
        if one.size != other.size or extension_of(one.path) != extension_of(other.path):
            return False
        if [uid for _, uid in self.uids(one)] != [uid for _, uid in self.uids(other)]:
            return False
        return are_equal(one.path, other.path)

    def _fingerprint(self, file: LibraryFile, depth: int) -> int:
        if (file.id, depth) not in self._fingerprints:
            digest = self.survey.files.inspect([file])[0].digest
            targets = filter(None, self.links(file).values()) if depth else ()
            parts = [digest, *(uid for _, uid in self.uids(file))]
            parts += [self._fingerprint(target, depth - 1) for target in targets]
            self._fingerprints[file.id, depth] = xxhash.xxh3_64_intdigest(repr(parts).encode())
        return self._fingerprints[file.id, depth]
