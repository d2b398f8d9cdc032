"""Deciding what goes where: first the assets that were asked for, then all that they need."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from assetkeep_daemon.export import contents
from assetkeep_daemon.export.engines import unreal
from assetkeep_daemon.export.layout import Layout
from assetkeep_daemon.export.names import folder_of, portable, split_name
from assetkeep_daemon.export.places import Places
from assetkeep_daemon.export.plan import NAME_TAKEN, Cancelled, Copy, Placed, Plan, Wish
from assetkeep_daemon.export.site import Spot
from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.graph.dependencies import described
from assetkeep_daemon.sources.naming import is_within, shown_path
from assetkeep_shared.text import plain

_NO_ROOM = "There is no place in dest_dir where its references hold."


class Planner:
    """Fills a plan with the copies for one project."""

    def __init__(self, plan: Plan, layout: Layout, rename: bool, stop: threading.Event) -> None:
        self._plan, self._layout, self._rename, self._stop = plan, layout, rename, stop
        self._dest, self._site, self._project, self._cargo = (
            layout.dest,
            layout.site,
            layout.project,
            layout.cargo,
        )
        self._places = Places(layout.dest, layout.site, layout.cargo)

    def add(self, wishes: Sequence[Wish]) -> None:
        waiting = [wish for wish in wishes if not self._grant(wish)]
        for wish in waiting:
            self._grant_elsewhere(wish)
        for copy in self._linked() if self._cargo.with_dependencies else ():
            self._bring_dependencies(copy)
            self._bring_companions(copy)
        for copy in self._linked():
            self._mend(copy)
        self._plan.copies += self._layout.copies
        self._plan.warnings += self._project.warnings(self._layout.copies, self._cargo.survey)

    def _linked(self) -> Iterator[Copy]:
        """It goes on to the copies that are added meanwhile."""
        return (
            copy for copy in self._layout.copies if copy.file.id not in self._cargo.bare and not copy.theirs
        )

    def _grant(self, wish: Wish) -> bool:
        file, folder, copy = wish.file, self._places.folder(wish.folders), None
        if file.id in self._cargo.bare:
            copy = self._layout.settle_bare(file, f"{folder}/{portable(file.name)}")
        elif unreal.is_package(file.path):
            self._mount(file, wish.listed)
            return True
        copy = copy or self._put(file, [self._places.usual(file, folder)], asked=True)
        if copy:
            self._granted(file, copy, wish.listed, self._project.engine_path(copy.place))
        return copy is not None

    def _grant_elsewhere(self, wish: Wish) -> None:
        folder = self._places.folder(wish.folders)
        usual = self._places.usual(wish.file, folder)
        rival = self._layout.at(usual)
        taken = not rival.asked and rival.present if rival else self._site.look(usual) is not Spot.FREE
        if taken and not self._rename:
            self._plan.skipped[usual] = NAME_TAKEN
        elif copy := self._put(wish.file, self._places.spares(wish.file, folder), asked=True):
            self._granted(wish.file, copy, wish.listed, self._project.engine_path(copy.place))
        else:
            self._plan.failed[usual] = _NO_ROOM

    def _granted(self, file: LibraryFile, copy: Copy, listed: bool, engine_path: str | None) -> None:
        copy.asked = True
        self._layout.homes[file.id] = copy
        if listed and not copy.theirs:
            self._plan.assets.append(Placed(file, copy, engine_path))

    def _put(self, file: LibraryFile, places: Iterable[str], asked: bool = False) -> Copy | None:
        """Where the project has it already under its id, or else at the first of these that will do."""
        if self._stop.is_set():
            raise Cancelled
        earlier = list(self._layout.identities.earlier_places(file))
        for place in earlier:
            if copy := self._layout.settle(file, place, asked=asked):
                return copy
        if earlier and self._project.keeps_its_own(file.name) and self._site.look(earlier[0]) is Spot.FILE:
            self._plan.warnings.append(f"The project's own, different {plain(file.name)} is used.")
            theirs = Copy(file, earlier[0], present=True, theirs=True)
            return self._layout.at(earlier[0]) or self._layout.accept(theirs)
        copy = next(filter(None, (self._layout.settle(file, place, asked=asked) for place in places)), None)
        if copy and (rivals := self._layout.identities.class_bearers(file)):
            rival = shown_path(rivals[0])
            self._plan.warnings.append(f"{plain(file.name)} has the same class_name as {rival}; rename one.")
        return copy

    def _bring_dependencies(self, copy: Copy) -> None:
        for reference, target in self._cargo.links(copy.file).items():
            if target and target.id not in copy.bound:
                need = self._bring(target, copy)
                copy.needs += [need, *need.sidecars] if need else []
                if self._cargo.is_rigid(copy.file):
                    self._plan.warnings.append(
                        f"{plain(copy.file.name)} cannot be rewritten, so point its "
                        f"{described(reference, copy.file)} at {plain(target.name)} by hand."
                    )

    def _bring_companions(self, copy: Copy) -> None:
        if copy.asked and is_within(copy.place, self._dest):
            for atlas in self._cargo.atlases_of(copy.file):
                self._bring(atlas, copy)
        if unreal.is_package(copy.place):
            for actor in self._layout.mounts.actors_of(copy.file):
                self._mount(actor, listed=False)
            self._add_plugin(copy.file)

    def _bring(self, file: LibraryFile, referrer: Copy) -> Copy | None:
        if file.id not in self._layout.homes:
            folder = self._places.folder_for(file, referrer.file, referrer.place)
            usual = self._places.usual(file, folder)
            if copy := self._put(file, chain([usual], self._places.spares(file, folder))):
                self._layout.homes[file.id] = copy
            else:
                self._plan.failed[usual] = _NO_ROOM
        return self._layout.homes.get(file.id)

    def _mount(self, file: LibraryFile, listed: bool) -> None:
        mounts = self._layout.mounts
        place, package = mounts.place(file), plain(mounts.engine_path(file))
        if copy := self._put(file, [place], asked=True):
            self._granted(file, copy, listed, package)
            self._add_plugin(file)
        elif not is_within(self._layout.obstacle, self._dest) and self._dest != mounts.root:
            where = "It" if self._layout.obstacle == place else "What it needs"
            self._plan.failed[place] = (
                f"{where} must keep its Unreal path, which is outside dest_dir; "
                f"use dest_dir {shown_path(mounts.root)}."
            )
        elif self._layout.obstacle == place and not self._layout.at(place) and not self._rename:
            self._plan.skipped[place] = NAME_TAKEN
        else:
            self._plan.failed[place] = (
                f"A different file is at {shown_path(self._layout.obstacle)}, and an Unreal asset cannot be "
                "moved or renamed outside the editor; rename the project's own there, and export again."
            )

    def _add_plugin(self, file: LibraryFile) -> None:
        descriptor, place = self._layout.mounts.plugin_to_add(file) or (None, "")
        if not place or self._layout.at(place) or self._site.look(place) is not Spot.FREE:
            return
        name = plain(place.rpartition("/")[2])
        if descriptor and is_within(place, self._dest):
            self._layout.accept(Copy(descriptor, place, adapt=unreal.content_only))
            self._plan.warnings.append(f"{name} was added for its content alone; enable it in the editor.")
        else:
            self._plan.warnings.append(f"Unreal shows this plugin's content only once {name} is there.")

    def _mend(self, copy: Copy) -> None:
        links = self._cargo.links(copy.file)
        if not links and (problem := self._cargo.survey.inspection(copy.file).problem):
            self._plan.warnings.append(f"What {plain(copy.file.name)} needs is not known. {problem}")
        self._plan.missing += [
            described(found, copy.file) for found, to in links.items() if not to and not found.optional
        ]
        if copy.present or not (links or copy.uid or copy.owner):
            return
        if contents.is_rewritable(copy.file.path, copy.file.size):
            copy.changes = self._layout.mender.itself(copy.place, copy.uid, self._cargo.uid(copy.file))
            for reference, target in links.items():
                if (new := self._mended(copy, reference, target)) != reference:
                    copy.changes[reference] = new

    def _mended(self, copy: Copy, reference: Reference, target: LibraryFile | None) -> Reference:
        layout = self._layout
        if target and (home := layout.homes.get(target.id)):
            return layout.mender.towards(reference, copy.place, home)
        found = "" if reference.optional else layout.occupant(reference, copy.place)
        if not found:
            return reference
        rival = layout.at(found)
        if target and contents.are_equal(target.path, rival.file.path if rival else found):
            return reference
        # What it names does not travel, and another file has that name here. A gap is better than that.
        stem, dot, extension = split_name(found.rpartition("/")[2])
        gap = f"{folder_of(found)}/{stem}-{self._cargo.tag(target or copy.file)}{dot}{extension}"
        return layout.mender.redirected(reference, copy.place, gap)
