"""The places to try for a file, best first."""

from collections.abc import Iterator

from assetkeep_daemon.export.cargo import Cargo
from assetkeep_daemon.export.names import folder_of, place_of, portable, route, split_name
from assetkeep_daemon.export.site import Site
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.graph.hunting import joined

MAX_SPARE_PLACES = 100


class Places:
    def __init__(self, dest: str, site: Site, cargo: Cargo) -> None:
        self._dest, self._site, self._cargo = dest, site, cargo
        self._folders: dict[tuple[str, ...], str] = {}

    def folder(self, names: tuple[str, ...]) -> str:
        if names not in self._folders:
            self._folders[names] = self._site.spelled(place_of(self._dest, names))
        return self._folders[names]

    def folder_for(self, dependency: LibraryFile, referrer: LibraryFile, place: str) -> str:
        """Where it lay from its referrer in the library, short of climbing out of dest_dir."""
        up, down = route(referrer.folder, dependency.path)
        inside = place.startswith(f"{self._dest}/")
        here = folder_of(place)[len(self._dest) :].split("/")[1:] if inside else []
        return self.folder((*here[: max(len(here) - up, 0)], *down[:-1]))

    def usual(self, file: LibraryFile, folder: str) -> str:
        name = portable(file.name)
        if (lair := self._lair(file)) and len(lair) > folder.count("/") - self._dest.count("/"):
            folder = self._site.spelled("/".join([folder, *lair]))
        return f"{folder}/{name}"

    def spares(self, file: LibraryFile, folder: str) -> Iterator[str]:
        name = portable(file.name)
        stem, dot, extension = split_name(name)
        usable = self._site.is_usable(folder)
        takes_others = self._cargo.is_rigid(file) or file.id in self._cargo.tile_sets
        # A script's name is that of its class.
        keeps_name = takes_others or format_of(name).file_type == "script"
        for attempt in range(1, MAX_SPARE_PLACES + 1):
            tagged = f"{stem}-{self._cargo.tag(file)}" + (f"-{attempt}" if attempt > 1 else "")
            if usable and not keeps_name:
                yield f"{folder_of(self.usual(file, folder))}/{tagged}{dot}{extension}"
            else:
                yield "/".join([folder if usable else self._dest, tagged, *self._lair(file), name])

    def _lair(self, file: LibraryFile) -> list[str]:
        """The folders of its own that it must lie in, for references that climb to stay in dest_dir."""
        # An LDtk level's paths start from its project's folder, which is the one above.
        climb = 1 if file.path.endswith(".ldtkl") else self._climb(file) if self._cargo.is_rigid(file) else 0
        return [portable(name) for name in file.folder.split("/")[-climb:]] if climb else []

    def _climb(self, file: LibraryFile) -> int:
        climb, pending, seen = 0, [(file, file.path)], {file.id}
        for referrer, path in pending:
            for reference, target in self._cargo.links(referrer).items():
                if target and self._cargo.with_dependencies and self._cargo.fixed_path(reference, target):
                    found = joined(folder_of(path), reference.target)
                    climb = max(climb, route(file.folder, found)[0])
                    if target.id not in seen and self._cargo.is_rigid(target):
                        seen.add(target.id)
                        pending.append((target, found))
        return climb
