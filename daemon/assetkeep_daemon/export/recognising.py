"""Whether a file in the destination is a copy of a library file, though its references were mended.

Reading that off the copy, and not working it out afresh, is what makes a repeat write nothing, whatever
else was exported with it the first time or has been since.
"""

from typing import NamedTuple

from assetkeep_daemon.export import contents
from assetkeep_daemon.export.cargo import Cargo
from assetkeep_daemon.export.identities import Identities
from assetkeep_daemon.export.mending import Mender
from assetkeep_daemon.export.names import portable
from assetkeep_daemon.export.uids import declared_uid
from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.files import LibraryFile, mention_key
from assetkeep_shared.errors import Unreadable


class Pin(NamedTuple):
    """A file that must be at this place, or have this id, for another file's reference to hold."""

    file: LibraryFile
    place: str = ""
    uid: str = ""


class Recogniser:
    def __init__(self, cargo: Cargo, identities: Identities, mender: Mender) -> None:
        self._cargo, self._identities, self._mender = cargo, identities, mender

    def pins(self, file: LibraryFile, place: str, owner: LibraryFile) -> list[Pin] | None:
        """What the file at `place` expects of its dependencies, or None if it is no copy of `file`."""
        own_uid = self._cargo.uid(file)
        uid = own_uid and declared_uid(place)
        if uid != own_uid and not self._identities.could_be(uid, owner, own_uid):
            return None
        itself = self._mender.itself(place, uid, own_uid)
        links = self._cargo.links(file)
        if not contents.is_rewritable(file.path, file.size):
            return [] if contents.are_equal(file.path, place) else None
        if not itself and contents.are_equal(file.path, place):
            changes: dict[Reference, Reference] | None = {}
        else:
            changes = self._changes(file, place, itself) if itself or links else None
        if changes is None:
            return None
        pins = []
        for reference, target in links.items():
            if reference.anchor == "class":
                continue
            new = changes.get(reference, reference)
            if target and self._cargo.with_dependencies:
                pins.append(self._pin(target, reference, new, place))
            elif not _still_names(new, target.path if target else reference.target, reference):
                return None
        return None if None in pins else list(filter(None, pins))

    def _changes(
        self, file: LibraryFile, place: str, itself: dict[Reference, Reference]
    ) -> dict[Reference, Reference] | None:
        try:
            source, there = contents.read(file.path), contents.read(place)
            old, new = contents.references_in(file.path, source), contents.references_in(file.path, there)
            changes = itself | {was: now for was, now in zip(old, new, strict=False) if was != now}
            return changes if contents.rewritten(file.path, source, changes) == there else None
        except (OSError, Unreadable):
            return None

    def _pin(self, target: LibraryFile, old: Reference, new: Reference, place: str) -> Pin | None:
        if new.uid and (bearers := self._identities.bearers(new.uid)):
            return Pin(target, bearers[0])
        if not new.target:
            return Pin(target, uid=new.uid) if self._identities.could_be(new.uid, target, old.uid) else None
        if new != old and not _still_names(new, target.path, old):
            return None
        return Pin(target, self._mender.leads_to(new, place), new.uid)


def _still_names(new: Reference, path: str, old: Reference) -> bool:
    """A copy's name is its source's, at most made portable and tagged."""
    stem = mention_key(portable(path.rpartition("/")[2]))
    return new.target == old.target or mention_key(new.target).startswith(stem[:40])
