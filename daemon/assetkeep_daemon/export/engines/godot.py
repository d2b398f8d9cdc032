"""Godot 3 and 4."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.graph.dependencies import Survey
from assetkeep_shared.text import counted

PROJECT_FILE = "project.godot"
_ENGINE_BY_CONFIG_VERSION = {"3": "3", "4": "3", "5": "4"}


class GodotProject(Project):
    ecosystem = "godot"
    favourites = (
        "glb",
        "gltf",
        "dae",
        "obj",
        "fbx",
        "blend",
        "png",
        "webp",
        "svg",
        "jpg",
        "ogg",
        "wav",
        "mp3",
    )

    @staticmethod
    def is_root(names: Collection[str]) -> bool:
        return PROJECT_FILE in names

    def engine_path(self, place: str) -> str | None:
        return f"res://{place[len(self.root) + 1 :]}"

    def warnings(self, copies: Sequence[Copy], survey: Survey) -> Iterator[str]:
        yield from super().warnings(copies, survey)
        newer = [copy for copy in copies if survey.inspection(copy.file).facts.get("godot_version") == 4]
        if newer and self._version == "3":
            yield f"This Godot 3 project cannot open {counted(len(newer), 'file')} saved by Godot 4."

    @cached_property
    def _version(self) -> str | None:
        found = re.search(r"^config_version *= *(\d+)", self._read(PROJECT_FILE), re.MULTILINE)
        return _ENGINE_BY_CONFIG_VERSION.get(found[1]) if found else None
