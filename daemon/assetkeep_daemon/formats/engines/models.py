"""Model files, as parts of a scene or a prefab."""

from collections.abc import Callable

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, scene_facts
from assetkeep_daemon.formats.models.loading import load_scene
from assetkeep_daemon.formats.reading import blaming
from assetkeep_daemon.render.scene import Mesh, Scene
from assetkeep_shared.errors import Unreadable

_VAST_METRES = 40
_DWARFING = 4


def without_vast_ground(scene: Scene) -> Scene:
    """A plane that stretches to the horizon would leave all that stands on it a speck."""
    sizes = [np.ptp(mesh.positions, axis=0) for mesh in scene.meshes]
    spans = [min(x, z) if min(x, z) >= max(_VAST_METRES, 20 * y) else 0 for x, y, z in sizes]
    rest = [mesh.positions for mesh, span in zip(scene.meshes, spans, strict=True) if not span]
    if not rest or len(rest) == len(spans):
        return scene
    reach = _DWARFING * np.ptp(np.concatenate(rest), axis=0).max()
    return Scene([mesh for mesh, span in zip(scene.meshes, spans, strict=True) if span <= reach])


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
