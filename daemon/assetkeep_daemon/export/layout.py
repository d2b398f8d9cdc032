"""The copies planned so far. A file joins them together with all that its place forces, or not at all."""

from collections.abc import Iterator
from typing import NamedTuple

from assetkeep_daemon.export.cargo import Cargo, sidecar_place
from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.engines.unreal import Mounts
from assetkeep_daemon.export.identities import Identities
from assetkeep_daemon.export.mending import Mender
from assetkeep_daemon.export.names import folder_of, portable
from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.export.recognising import Pin, Recogniser
from assetkeep_daemon.export.site import Site, Spot
from assetkeep_daemon.export.uids import UidIndexes, declared_uid, is_godot_uid
from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.graph.hunting import is_absolute
from assetkeep_daemon.graph.sidecars import UNREAL_PARTS
from assetkeep_daemon.graph.tables import folded
from assetkeep_daemon.sources.naming import is_within

_Trial = dict[str, tuple[Copy, list[Pin]]]


class _Step(NamedTuple):
    pin: Pin
    forced_by: "_Step | None"


class Layout:
    def __init__(self, dest: str, site: Site, project: Project, cargo: Cargo, indexes: UidIndexes) -> None:
        self.dest, self.site, self.project, self.cargo = dest, site, project, cargo
        self.copies: list[Copy] = []
        self.homes: dict[int, Copy] = {}
        """By asset id, the copy that references are pointed at."""
        self.obstacle = ""
        """The place that made the last failed attempt fail."""
        self.identities = Identities(indexes, project, cargo)
        self.mender = Mender(project, dest)
        self.mounts = Mounts(project, dest, cargo.survey)
        self._inside = f"{dest}/"
        self._recogniser = Recogniser(cargo, self.identities, self.mender)
        self._by_place: dict[str, Copy] = {}
        self._recognised: dict[tuple[int, str], list[Pin] | None] = {}
        self._hopeless: dict[tuple[int, str], str] = {}
        self._served = 0

    def at(self, place: str) -> Copy | None:
        return self._by_place.get(folded(place))

    def settle(self, file: LibraryFile, place: str, *, asked: bool = False) -> Copy | None:
        copy = self._settle(file, place, asked, None)
        self._attach_sidecars()
        return copy

    def settle_bare(self, file: LibraryFile, place: str) -> Copy | None:
        free = self.site.look(place) is Spot.FREE and folded(place) not in self._by_place
        return self.accept(Copy(file, place)) if free else None

    def accept(self, copy: Copy) -> Copy:
        """Adds a copy whose place needs no checking."""
        key = folded(copy.place)
        self._by_place[key] = copy
        self.site.take(key)
        self.copies.append(copy)
        self.homes.setdefault(copy.file.id, copy)
        return copy

    def strays(self, file: LibraryFile, place: str) -> Iterator[Reference]:
        """The references that lead nowhere in the library, but to some other file from this place."""
        for reference, target in self.cargo.links(file).items():
            if not target and not reference.optional and self.occupant(reference, place):
                yield reference

    def occupant(self, reference: Reference, place: str) -> str:
        """The place of the file, present or planned, that a reference leads to by chance."""
        if reference.anchor not in ("file", "godot") or not reference.target or is_absolute(reference.target):
            return ""
        # An add-on's path, like a uid, means the same file in every project.
        if reference.anchor == "godot" and reference.target.startswith("addons/"):
            return ""
        if reference.uid and self.identities.bearers(reference.uid):
            return ""
        found = self.mender.leads_to(reference, place)
        in_reach = is_within(found, self.project.root)
        return found if in_reach and (self.at(found) or self.site.look(found) is Spot.FILE) else ""

    def _settle(self, file: LibraryFile, place: str, asked: bool, owner: Copy | None) -> Copy | None:
        trial: _Trial = {}
        pending = [_Step(Pin(file, place), None)]
        for step in pending:
            pin, forced_by = step
            key = folded(pin.place)
            if key in trial:
                if not self._shares(trial[key][0], pin):
                    self.obstacle = pin.place
                    return None
            elif (pin.file.id, pin.place) in self._hopeless:
                return self._give_up(forced_by, self._hopeless[pin.file.id, pin.place])
            elif other := self._by_place.get(key):
                if not self._shares(other, pin):
                    return self._give_up(forced_by, pin.place)
            elif entry := self._consider(pin, not (forced_by or asked), None if forced_by else owner):
                trial[key] = entry
                pending += [_Step(needed, step) for needed in entry[1] if needed.place]
            else:
                return self._give_up(forced_by, pin.place)
        self._commit(trial)
        return self._by_place[folded(place)]

    def _shares(self, copy: Copy, pin: Pin) -> bool:
        return copy.place == pin.place and self.cargo.are_twins(copy.file, pin.file)

    def _give_up(self, step: _Step | None, obstacle: str) -> Copy | None:
        """Remembers what led here, or each scene would walk the whole game to learn the same."""
        self.obstacle = obstacle
        while step:
            self._hopeless[step.pin.file.id, step.pin.place] = obstacle
            step = step.forced_by
        return None

    def _consider(self, pin: Pin, strict: bool, owner: Copy | None) -> tuple[Copy, list[Pin]] | None:
        """`strict` is for a dependency, which can go elsewhere if there is any doubt."""
        file, place, _ = pin
        inside = place.startswith(self._inside)
        spot = self.site.look(place) if inside or is_within(place, self.project.root) else Spot.BLOCKED
        present = spot is Spot.FILE
        if spot is Spot.BLOCKED or not (present or inside):
            return None
        rigid = self.cargo.is_rigid(file)
        if (strict if present else rigid) and not owner and any(self.strays(file, place)):
            return None
        if not self._suits_sidecars(file, place, present, strict):
            return None
        pins = self._recognise(file, place, owner) if present else []
        if pins is None:
            return None
        if rigid:
            pins = pins + self._fixed_pins(file, place)
        if tiles := self.cargo.tile_sets.get(file.id):
            pins = pins + [Pin(tile, f"{folder_of(place)}/{portable(tile.name)}") for tile in tiles]
        return Copy(file, place, present, owner=owner), pins

    def _recognise(self, file: LibraryFile, place: str, owner: Copy | None) -> list[Pin] | None:
        if (file.id, place) not in self._recognised:
            self._recognised[file.id, place] = self._recogniser.pins(
                file, place, owner.file if owner else file
            )
        return self._recognised[file.id, place]

    def _fixed_pins(self, file: LibraryFile, place: str) -> list[Pin]:
        pins = []
        for reference, target in self.cargo.links(file).items() if self.cargo.with_dependencies else ():
            if target and reference.anchor == "unreal":
                pins.append(Pin(target, self.mounts.place(target)))
            elif target and self.cargo.fixed_path(reference, target):
                pins.append(Pin(target, self.mender.leads_to(reference, place)))
        return pins

    def _suits_sidecars(self, file: LibraryFile, place: str, present: bool, strict: bool) -> bool:
        """Engines rewrite the sidecars that they own, so only the id in one says whose it is."""
        for sidecar in self.cargo.sidecars(file):
            beside = sidecar_place(file, sidecar, place)
            spot = self.site.look(beside)
            if spot is Spot.BLOCKED and not present:
                return False
            if spot is not Spot.FILE:
                continue
            if beside.endswith(UNREAL_PARTS) and self._recognise(sidecar, beside, None) is None:
                return False
            own = self.cargo.uid(sidecar)
            id_matters = own and (not present or (strict and not is_godot_uid(own)))
            if id_matters and not self.identities.could_be(declared_uid(beside), file, own):
                return False
        return True

    def _commit(self, trial: _Trial) -> None:
        for pin in (pin for _, needed in trial.values() for pin in needed):
            if pin.uid:
                self.identities.promise(pin.file, pin.uid)
        for copy, _ in trial.values():
            self.accept(copy)
            if (own := self.cargo.uid(copy.file)) and copy.present:
                copy.uid = declared_uid(copy.place)
            elif own:
                copy.uid = self.identities.claim((copy.owner or copy).file, own, copy.place)
        for copy, needed in trial.values():
            copy.needs += [self._by_place[folded(pin.place)] for pin in needed if pin.place]
            copy.bound = {pin.file.id for pin in needed if pin.place}

    def _attach_sidecars(self) -> None:
        while self._served < len(self.copies):
            owner = self.copies[self._served]
            self._served += 1
            if owner.owner or owner.file.id in self.cargo.bare:
                continue
            for sidecar in self.cargo.sidecars(owner.file):
                place = sidecar_place(owner.file, sidecar, owner.place)
                copy = self._settle(sidecar, place, True, owner)
                if not copy and self.site.look(place) is Spot.FILE:
                    uid = self.cargo.uid(sidecar) and declared_uid(place)
                    copy = self.accept(Copy(sidecar, place, present=True, theirs=True, uid=uid, owner=owner))
                if copy:
                    owner.sidecars.append(copy)
                    copy.needs.append(owner)
