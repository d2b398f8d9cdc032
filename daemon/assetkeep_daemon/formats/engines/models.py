"""Model files, as parts of a scene or a prefab."""

from collections.abc import Callable

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, scene_facts
from assetkeep_daemon.formats.models.loading import load_scene
from assetkeep_daemon.formats.reading import blaming
from assetkeep_daemon.render.scene import Mesh, Scene
from assetkeep_shared.errors import Unreadable


def measured(load: Callable[[], list[Mesh]]) -> Inspection:
    def facts() -> Facts:
        meshes = load()
        return scene_facts(Scene(meshes), materials=len(meshes))

    return inspection_of([], facts)


def meshes_in(source: Source | None) -> list[Mesh]:
    """Empty for what is absent, damaged or no model, since the rest can be drawn without it."""
    if source is None:
        return []
    try:
        with blaming(source):
            return load_scene(source).meshes
    except (OSError, Unreadable):
        return []
