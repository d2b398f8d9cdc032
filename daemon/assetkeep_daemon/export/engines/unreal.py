"""Unreal. Its packages name each other by mount path and break when moved, so each has only one place."""

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.names import folder_of
from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.graph.dependencies import Survey
from assetkeep_daemon.graph.mounts import GAME, Mount
from assetkeep_daemon.graph.sidecars import UNREAL_PACKAGES
from assetkeep_daemon.sources.naming import disk_path, extension_of, library_path
from assetkeep_shared.text import counted, plain


def is_package(name: str) -> bool:
    return name.rpartition(".")[2].lower() in UNREAL_PACKAGES


def _version(text: object) -> tuple[int, int] | None:
    found = re.match(r"(\d+)\.(\d+)(?![\w-])", str(text))
    return (int(found[1]), int(found[2])) if found else None


class UnrealProject(Project):
    ecosystem = "unreal"
    favourites = ("fbx", "glb", "gltf", "obj", "png", "tga", "exr", "jpg", "wav", "ogg", "flac")

    @staticmethod
    def is_root(names: Collection[str]) -> bool:
        return any(name.endswith(".uproject") for name in names)

    def warnings(self, copies: Sequence[Copy], survey: Survey) -> Iterator[str]:
        yield from super().warnings(copies, survey)
        packages = [copy.file for copy in copies if is_package(copy.place)]
        if not packages or not (engine := self._engine()):
            return
        saved = {
            file.name: _version(survey.inspection(file).facts.get("engine_version")) for file in packages
        }
        if newer := {name: version for name, version in saved.items() if version and version > engine}:
            name = max(newer, key=newer.__getitem__)
            yield (
                "This project uses Unreal {}.{}, which cannot open {} saved by a newer engine, such as {} "
                "({}.{}).".format(*engine, counted(len(newer), "file"), plain(name), *newer[name])
            )

    def _engine(self) -> tuple[int, int] | None:
        names = [name for name in os.listdir(disk_path(self.root)) if name.endswith(".uproject")]
        found = re.search(r'"EngineAssociation"\s*:\s*"([^"]*)"', self._read(min(names, default="")))
        return _version(found[1]) if found else None


class Mounts:
    """The folders of the destination that `/Game` and each plugin's root stand for."""

    def __init__(self, project: Project, dest: str, survey: Survey) -> None:
        self._survey = survey
        in_content = dest.endswith("/Content")
        self.root = project.root if project.ecosystem == "unreal" else folder_of(dest) if in_content else dest

    def place(self, file: LibraryFile) -> str:
        mount = self._survey.resolver.mount(file)
        return f"{self._folder(mount)}/Content/{mount.rest}.{extension_of(file.name)}"

    def engine_path(self, file: LibraryFile) -> str:
        return self._survey.resolver.mount(file).package

    def plugin_to_add(self, file: LibraryFile) -> tuple[LibraryFile | None, str] | None:
        """The descriptor, if the library has it, and its place. Without one the engine mounts nothing."""
        mount = self._survey.resolver.mount(file)
        if mount.root == GAME:
            return None
        return mount.descriptor, f"{self._folder(mount)}/{mount.root}.uplugin"

    def actors_of(self, file: LibraryFile) -> list[LibraryFile]:
        """A partitioned map keeps its actors in packages of their own, and does not name them."""
        mount = self._survey.resolver.mount(file)
        if extension_of(file.name) != "umap" or not mount.content:
            return []
        folders = (f"{mount.content}/__External{kind}__/{mount.rest}" for kind in ("Actors", "Objects"))
        beneath = self._survey.files.beneath
        return [found for folder in folders for found in beneath(folder) if is_package(found.name)]

    def _folder(self, mount: Mount) -> str:
        if mount.root == GAME:
            return self.root
        return self._plugins.get(mount.root, f"{self.root}/Plugins/{mount.root}")

    @cached_property
    def _plugins(self) -> dict[str, str]:
        found = {}
        for folder, below, names in os.walk(disk_path(f"{self.root}/Plugins")):
            for name in names:
                if name.endswith(".uplugin"):
                    found[library_path(name.removesuffix(".uplugin"))] = library_path(folder)
                    below.clear()
        return found


def content_only(descriptor: bytes) -> bytes:
    """A project does not open while a plugin lists code that is not there."""
    settings = json.loads(descriptor, strict=False)
    dropped = ("Modules", "Plugins", "PreBuildSteps", "PostBuildSteps", "EngineVersion", "Installed")
    if not any(key in settings for key in dropped):
        return descriptor
    kept = {key: value for key, value in settings.items() if key not in dropped}
    return json.dumps(kept | {"CanContainContent": True}, indent="\t").encode() + b"\n"
