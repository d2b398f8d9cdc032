"""Which library file a reference means. Nothing here opens a path on disk."""

from collections.abc import Iterator, Sequence

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.files import Files, LibraryFile
from assetkeep_daemon.graph.hunting import hunt, joined, nearest
from assetkeep_daemon.graph.mounts import GAME, Mount, mount_of
from assetkeep_daemon.graph.sidecars import ATLASES, UNREAL_PACKAGES, Neighbours, owner_of, stem_of
from assetkeep_daemon.graph.tables import Tables, folded, refers
from assetkeep_daemon.sources.naming import extension_of, is_within


class Resolver:
    """Remembers what it learns, so it serves one question or one export and is then dropped."""

    def __init__(self, files: Files, tables: Tables, neighbours: Neighbours) -> None:
        self._at, self._sidecars = neighbours.at, neighbours.sidecars
        self._files = files
        self._tables = tables
        self._mounts: dict[int, Mount] = {}
        self._godot_roots: dict[str, str | None] = {}

    def resolve(self, referrer: LibraryFile, reference: Reference) -> LibraryFile | None:
        if reference.anchor == "unreal":
            return self._unreal(referrer, reference.target)
        if reference.anchor == "class":
            table = self._tables.of(self._godot_root(referrer) or referrer.pack)
            return nearest(self._files, table.classes.get(reference.target, ()), referrer)
        by_path = self._by_path(referrer, reference) if reference.target else None
        if not reference.uid or (by_path and self._has_uid(by_path, reference.uid)):
            return by_path
        return self._by_uid(referrer, reference) or by_path

    def mount(self, file: LibraryFile) -> Mount:
        if file.id not in self._mounts:
            self._mounts[file.id] = mount_of(self._files, file)
        return self._mounts[file.id]

    def _by_path(self, referrer: LibraryFile, reference: Reference) -> LibraryFile | None:
        target = reference.target
        if reference.anchor == "godot" and (root := self._godot_root(referrer)):
            return self._at(joined(root, target)) or self._in_another_case(referrer, root, target)
        starts = [referrer.folder] if reference.anchor == "file" else self._ancestors(referrer)
        for start in starts:
            if found := self._at(joined(start, target)):
                return found
        if extension_of(referrer.path) in ATLASES and (sheet := self._own_sheet(referrer, target)):
            return sheet
        return hunt(self._files, self._tables.of(referrer.pack), referrer, target)

    def _own_sheet(self, atlas: LibraryFile, target: str) -> LibraryFile | None:
        """Sheets get renamed together with their atlases, which still give the old name."""
        sheet = self._at(f"{stem_of(atlas.path)}.{extension_of(target)}")
        return sheet if sheet and len(self._files.inspect([atlas])[0].references) == 1 else None

    def _in_another_case(self, referrer: LibraryFile, root: str, target: str) -> LibraryFile | None:
        wanted = folded(joined(root, target))
        matches = [file for file in self._tables.of(root).named_like(target) if folded(file.path) == wanted]
        return nearest(self._files, matches, referrer)

    def _has_uid(self, file: LibraryFile, uid: str) -> bool:
        readable = list(filter(refers, [file, *self._sidecars(file)]))
        return any(inspection.uid == uid for inspection in self._files.inspect(readable))

    def _by_uid(self, referrer: LibraryFile, reference: Reference) -> LibraryFile | None:
        ecosystem = "godot" if reference.uid.startswith("uid://") else "unity"
        root = self._godot_root(referrer) if ecosystem == "godot" else None
        for folder in [root] if root else self._files.packs_around(referrer):
            holders = self._tables.of(folder).declaring(reference.uid, ecosystem)
            if owners := {owner for holder in holders if (owner := owner_of(self._files, holder))}:
                return nearest(self._files, owners, referrer)
        return None

    def _godot_root(self, file: LibraryFile) -> str | None:
        if file.folder not in self._godot_roots:
            packs = self._files.packs_around(file)
            roots = (pack for pack in packs if self._at(f"{pack}/project.godot"))
            self._godot_roots[file.folder] = next(roots, None)
        return self._godot_roots[file.folder]

    def _ancestors(self, file: LibraryFile) -> Iterator[str]:
        """Each folder that could be the root of a project whose own file is not in the library."""
        folder = file.folder
        while folder:
            yield folder
            folder = folder.rpartition("/")[0]

    def _unreal(self, referrer: LibraryFile, package: str) -> LibraryFile | None:
        own = self.mount(referrer)
        root, _, rest = package.lstrip("/").partition("/")
        if own.content and root == own.root:
            for extension in UNREAL_PACKAGES:
                if found := self._at(f"{own.content}/{rest}.{extension}"):
                    return found
        for pack in self._files.packs_around(referrer):
            if matches := self._mounted_at(package, self._tables.of(pack).named_like(package), referrer):
                return nearest(self._files, matches, referrer)
            if any(file.name.endswith(".uproject") for file in self._files.within(pack)):
                break
        return None

    def _mounted_at(
        self, package: str, candidates: Sequence[LibraryFile], referrer: LibraryFile
    ) -> list[LibraryFile]:
        matches = []
        for file in candidates:
            if extension_of(file.name) in UNREAL_PACKAGES:
                mount = self.mount(file)
                # Every project has a /Game, and another's is not this one's.
                project = mount.descriptor if mount.root == GAME else None
                foreign = project is not None and not is_within(referrer.path, project.folder)
                if folded(mount.package) == folded(package) and not foreign:
                    matches.append(file)
        return matches
