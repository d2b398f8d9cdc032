"""A destination that lies in no engine's project. Each engine's module says how its projects differ."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.graph.dependencies import Survey
from assetkeep_daemon.graph.sidecars import SIDECARS
from assetkeep_daemon.sources.naming import disk_path, extension_of
from assetkeep_shared.operations.shapes import Ecosystem

_IMAGES = ("png", "webp", "jpg", "jpeg", "tga", "svg")
_CLOSED = ("usdc", "3ds", "c4d", "ma", "max", "mb")


class Project:
    ecosystem: ClassVar[Ecosystem] = "generic"
    favourites: ClassVar[tuple[str, ...]] = (
        "glb",
        "gltf",
        "fbx",
        "obj",
        "dae",
        "stl",
        *_IMAGES,
        "ogg",
        "wav",
    )
    """The formats to choose among variants, best first."""

    def __init__(self, root: str) -> None:
        self.root = root

    def engine_path(self, place: str) -> str | None:
        return None

    def uid_folders(self) -> list[str]:
        """Where the files are whose ids must not be repeated."""
        return [self.root]

    def takes_sidecar(self, name: str) -> bool:
        engine = SIDECARS.get(extension_of(name))
        return engine is None or self.ecosystem in ("generic", engine)

    def keeps_its_own(self, name: str) -> bool:
        """Whether a file with the same id is used in place of this one even when the two differ."""
        return False

    def warnings(self, copies: Sequence[Copy], survey: Survey) -> Iterator[str]:
        extensions = {copy.place.rpartition(".")[2] for copy in copies if not copy.owner}
        engines = {format_of(f"any.{extension}").ecosystem for extension in extensions}
        if closed := [kind for kind in _CLOSED if kind in extensions or kind.upper() in extensions]:
            yield f"References in .{', .'.join(closed)} files are not read, so their textures did not come."
        for engine in sorted(engines - {"generic", self.ecosystem}):
            if self.ecosystem != "generic":
                yield f"Some files are {engine.title()}'s own, and {self.ecosystem.title()} cannot open them."
            elif engine == "godot":
                yield "dest_dir is in no Godot project, so res:// in the copies stands for dest_dir itself."

    def _read(self, name: str) -> str:
        try:
            return Path(disk_path(f"{self.root}/{name}")).read_text("utf-8-sig", errors="replace")
        except OSError:
            return ""
