"""What a file needs, and what needs it."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from assetkeep_daemon.formats.base import Inspection, Reference
from assetkeep_daemon.formats.files import Files, LibraryFile, mention_key
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.graph.resolving import Resolver
from assetkeep_daemon.graph.sidecars import Neighbours, owner_of
from assetkeep_daemon.graph.tables import Tables, refers
from assetkeep_shared.text import plain

MAX_DRAWN_DEPTH = 10

Links = dict[Reference, LibraryFile | None]
_NOTHING = Inspection()


class Closure(NamedTuple):
    files: list[LibraryFile]
    """All that the file needs, nearest first, without itself and without sidecars."""
    missing: list[str]
    links: dict[str, dict[Reference, str]]


def described(reference: Reference, referrer: LibraryFile) -> str:
    if not reference.target:
        uid = reference.uid if "://" in reference.uid else f"guid:{reference.uid}"
        return plain(f"{uid} (in {referrer.name})")
    return plain(f"res://{reference.target}" if reference.anchor == "godot" else reference.target)


class Survey:
    """One look at the graph, which reads each file once. It is for one thread and one job."""

    def __init__(self, files: Files, tables: Tables) -> None:
        self.files = files
        self.neighbours = Neighbours(files)
        self.resolver = Resolver(files, tables, self.neighbours)
        self._inspections: dict[int, Inspection] = {}
        self._links: dict[int, Links] = {}

    def inspection(self, file: LibraryFile) -> Inspection:
        """Empty for a file in a format that has neither references nor a uid."""
        if file.id not in self._inspections:
            self._read([file])
        return self._inspections[file.id]

    def is_bare(self, file: LibraryFile) -> bool:
        """It can neither refer to anything nor have a sidecar."""
        return self.inspection(file) is _NOTHING and len(self.neighbours.namesakes(file)) == 1

    def links(self, file: LibraryFile) -> Links:
        if file.id not in self._links:
            references = dict.fromkeys(self.inspection(file).references)
            self._links[file.id] = {found: self.resolver.resolve(file, found) for found in references}
        return self._links[file.id]

    def explore(
        self, starts: Iterable[LibraryFile], *, sidecars: bool = True, visible_only: bool = False
    ) -> list[LibraryFile]:
        """These and all that they lead to, read a level at a time so that workers can share the reading."""
        seen = {file.id: file for file in starts}
        level = list(seen.values())
        for _ in range(MAX_DRAWN_DEPTH) if visible_only else count():
            if not level:
                break
            if sidecars:
                self.neighbours.expect(level)
                level += [sidecar for file in level for sidecar in self.neighbours.sidecars(file)]
            self._read(level)
            referrers = [file for file in level if self._inspections[file.id].references]
            targets = [target for file in referrers for target in self.links(file).values() if target]
            if visible_only:
                targets = [target for target in targets if format_of(target.path).file_type != "script"]
            level = [seen.setdefault(target.id, target) for target in targets if target.id not in seen]
        return list(seen.values())

    def _read(self, wanted: Sequence[LibraryFile]) -> None:
        unread = [file for file in wanted if file.id not in self._inspections]
        self._inspections.update({file.id: _NOTHING for file in unread})
        if readable := [file for file in unread if refers(file)]:
            ids = (file.id for file in readable)
            self._inspections.update(zip(ids, self.files.inspect(readable), strict=True))


class Graph:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._tables = Tables(files)

    def survey(self) -> Survey:
        return Survey(self._files, self._tables)

    def closure(self, file: LibraryFile, *, sidecars: bool = True, visible_only: bool = False) -> Closure:
        """With `sidecars`, what a file's `.meta` or `.import` refers to counts as needed by the file.

        `visible_only` is for previews. It stops at scripts and at a depth that no picture shows, since in a
        game nearly every scene leads to every other.
        """
        survey = self.survey()
        if visible_only and format_of(file.path).ecosystem == "unreal":
            return Closure([], [], {})
        reached = survey.explore([file], sidecars=sidecars, visible_only=visible_only)
        beside = (
            [found for owner in reached for found in survey.neighbours.sidecars(owner)] if sidecars else []
        )
        missing: dict[str, None] = {}
        links: dict[str, dict[Reference, str]] = {}
        for referrer in reached + beside:
            for reference, target in survey.links(referrer).items():
                if target:
                    links.setdefault(referrer.path, {})[reference] = target.path
                elif not reference.optional:
                    missing[described(reference, referrer)] = None
        return Closure(reached[1:], list(missing), links)

    def used_by(self, file: LibraryFile) -> list[LibraryFile]:
        """Its direct users in the packs around it."""
        survey = self.survey()
        uids = (survey.inspection(holder).uid for holder in (file, *survey.neighbours.sidecars(file)))
        class_key = mention_key(survey.inspection(file).facts.get("class_name", ""))
        keys = set(filter(None, (mention_key(file.path), class_key, *uids)))
        self._files.read_references(self._project_around(file))
        users = {}
        for referrer in self._files.mentioning(keys, self._files.packs_around(file)[-1]):
            if self._leads_to(survey, referrer, keys, file):
                user = owner_of(self._files, referrer)
                if user and user.id != file.id:
                    users[user.path] = user
        return [users[path] for path in sorted(users)]

    def _project_around(self, file: LibraryFile) -> str:
        """Its pack, unless that is only a licensed corner of an engine's project."""
        packs = self._files.packs_around(file)
        for pack in packs if len(packs) > 1 else ():
            in_unity = "/Assets/" in file.path[len(pack) :] and self._files.at(f"{file.path}.meta")
            in_unreal = "/Content/" in file.path[len(pack) :] and any(
                beside.name.endswith(".uproject") for beside in self._files.within(pack)
            )
            if in_unity or in_unreal or self._files.at(f"{pack}/project.godot"):
                return pack
        return file.pack

    def _leads_to(self, survey: Survey, referrer: LibraryFile, keys: set[str], file: LibraryFile) -> bool:
        return any(
            (target := survey.resolver.resolve(referrer, reference)) and target.id == file.id
            for reference in survey.inspection(referrer).references
            if reference.uid in keys or mention_key(reference.target) in keys
        )
