"""Files that belong to another by name alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from assetkeep_daemon.formats.files import Files, LibraryFile
from assetkeep_daemon.sources.naming import extension_of
from assetkeep_shared.operations.shapes import Ecosystem

SIDECARS: dict[str, Ecosystem] = {"meta": "unity", "import": "godot", "uid": "godot"}
"""Extensions that follow a file's whole name."""
ATLASES = ("xml", "json", "atlas")
UNREAL_PACKAGES = ("uasset", "umap")
UNREAL_PARTS = (".uexp", ".ubulk", ".uptnl", ".m.ubulk")
"""Endings that take the place of a package's extension."""
SIDECAR_ENDINGS = (*(f".{extension}" for extension in SIDECARS), *UNREAL_PARTS)

_LIST_FOLDER_FROM = 8


def stem_of(path: str) -> str:
    return path.rpartition(".")[0] if extension_of(path) else path


def sidecar_paths(path: str) -> list[str]:
    if extension_of(path) in UNREAL_PACKAGES:
        return [stem_of(path) + part for part in UNREAL_PARTS]
    return [f"{path}.{extension}" for extension in SIDECARS]


def owner_of(files: Files, file: LibraryFile) -> LibraryFile | None:
    """The file that a sidecar serves. Any other file stands for itself."""
    return files.at(stem_of(file.path)) if extension_of(file.path) in SIDECARS else file


class Neighbours:
    """The files that share a stem with others, fetched a folder at a time where that is cheaper."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._groups: dict[int, dict[str, LibraryFile]] = {}
        self._seen: dict[str, LibraryFile] = {}

    def at(self, path: str) -> LibraryFile | None:
        return self._seen.get(path) or self._files.at(path)

    def expect(self, wanted: Iterable[LibraryFile]) -> None:
        counts = Counter(file.folder for file in wanted if file.id not in self._groups)
        for folder, count in counts.items():
            if count >= _LIST_FOLDER_FROM:
                self._group(folder, "")

    def namesakes(self, file: LibraryFile) -> dict[str, LibraryFile]:
        """By path, the files beside it whose names agree with its own up to the first dot."""
        if file.id not in self._groups:
            stem, dot, _ = file.name.partition(".")
            self._group(file.folder, stem + dot)
            self._groups.setdefault(file.id, {file.path: file})
        return self._groups[file.id]

    def sidecars(self, file: LibraryFile) -> list[LibraryFile]:
        near = self.namesakes(file)
        return [near[path] for path in sidecar_paths(file.path) if path in near] if len(near) > 1 else []

    def _group(self, folder: str, prefix: str) -> None:
        groups: dict[str, dict[str, LibraryFile]] = defaultdict(dict)
        start = len(folder) + 1
        for file in self._files.within(folder, prefix):
            group = self._groups[file.id] = groups[file.path[start:].partition(".")[0]]
            group[file.path] = self._seen[file.path] = file
