"""Unity."""

from collections.abc import Collection, Iterator, Sequence

from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.plan import Copy
from assetkeep_daemon.graph.dependencies import Survey
from assetkeep_daemon.sources.naming import extension_of, shown_path


class UnityProject(Project):
    ecosystem = "unity"
    # Unity reads glTF only with a package that a project may lack.
    favourites = ("fbx", "obj", "dae", "glb", "gltf", "png", "tga", "jpg", "psd", "wav", "ogg", "mp3")

    @staticmethod
    def is_root(names: Collection[str]) -> bool:
        return "ProjectSettings" in names

    def engine_path(self, place: str) -> str | None:
        path = place[len(self.root) + 1 :]
        return path if path.startswith(("Assets/", "Packages/")) else None

    def uid_folders(self) -> list[str]:
        return [f"{self.root}/{name}" for name in ("Assets", "Packages", "Library/PackageCache")]

    def keeps_its_own(self, name: str) -> bool:
        # A class that is defined twice stops the whole project from compiling.
        return extension_of(name) in ("cs", "dll", "asmdef")

    def warnings(self, copies: Sequence[Copy], survey: Survey) -> Iterator[str]:
        yield from super().warnings(copies, survey)
        models = (copy for copy in copies if copy.asked and copy.place.lower().endswith((".glb", ".gltf")))
        if any(models) and "gltf" not in self._read("Packages/manifest.json").lower():
            yield "Unity opens glTF and GLB only with its glTFast package; add that, or export the FBX."
        if any(copy.asked and not self.engine_path(copy.place) for copy in copies):
            yield f"Unity sees only what is under {shown_path(self.root + '/Assets')}; export to there."
