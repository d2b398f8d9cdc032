"""How a reference leads to a place in the destination, and what it must say to lead to another."""

from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.names import folder_of, relative
from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.identity import ITSELF
from assetkeep_daemon.graph.hunting import joined
from assetkeep_daemon.sources.naming import extension_of


class Mender:
    def __init__(self, project: Project, dest: str) -> None:
        self._project, self._dest = project, dest

    def leads_to(self, reference: Reference, place: str) -> str:
        """Where the path of a reference in the file at `place` leads."""
        return joined(self._start(reference.anchor, place), reference.target)

    def towards(self, reference: Reference, place: str, target: Copy) -> Reference:
        uid = reference.uid and (
            target.uid_like(reference.uid) or ("" if reference.target else reference.uid)
        )
        return self.redirected(reference, place, target.place)._replace(uid=uid)

    def redirected(self, reference: Reference, place: str, target: str) -> Reference:
        if not reference.target or reference.anchor == "class":
            return reference
        path = relative(self._start(reference.anchor, place), target)
        # A path that reads `./a.png` is left as it is, but not one that goes out of dest_dir and back in.
        return reference if reference.target.removeprefix("./") == path else reference._replace(target=path)

    def itself(self, place: str, uid: str, own_uid: str) -> dict[Reference, Reference]:
        """The change to what a copy says about itself."""
        served = place.removesuffix(".import") if extension_of(place) == "import" else ""
        if uid == own_uid and not served:
            return {}
        return {ITSELF: Reference(served and relative(self._start("godot", place), served), uid)}

    def _start(self, anchor: str, place: str) -> str:
        if anchor == "file":
            return folder_of(place)
        return self._project.root if anchor == self._project.ecosystem else self._dest
