"""Files that belong to another by name alone."""

from collections import defaultdict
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

_LIST_FOLDER_FROM = 8


def stem_of(path: str) -> str:
    return path.rpartition(".")[0] if extension_of(path) else path


def is_sidecar(path: str) -> bool:
    return extension_of(path) in SIDECARS or path.endswith(UNREAL_PARTS)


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
        self._known: dict[str, dict[str, LibraryFile]] = {}
        self._listed: set[str] = set()

    def expect(self, wanted: Iterable[LibraryFile]) -> None:
        counts: dict[str, int] = defaultdict(int)
        for file in wanted:
            counts[file.folder] += 1
        for folder, count in counts.items():
            if count >= _LIST_FOLDER_FROM and folder not in self._listed:
                self._listed.add(folder)
                for file in self._files.within(folder):
                    self._known.setdefault(f"{folder}/{file.name.partition('.')[0]}", {})[file.path] = file

    def namesakes(self, file: LibraryFile) -> dict[str, LibraryFile]:
        """By path, the files beside it whose names agree with its own up to the first dot."""
        folder, _, name = file.path.rpartition("/")
        stem = name.partition(".")[0]
        key = f"{folder}/{stem}"
        if key not in self._known:
            self._known[key] = {found.path: found for found in self._files.within(folder, f"{stem}.")}
        return self._known[key]

    def sidecars(self, file: LibraryFile) -> list[LibraryFile]:
        near = self.namesakes(file)
        if len(near) == (file.path in near):
            return []
        return [near[path] for path in sidecar_paths(file.path) if path in near]
