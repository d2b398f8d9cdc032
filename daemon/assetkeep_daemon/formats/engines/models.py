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
_DWARFING = 3


def without_vast_ground(scene: Scene) -> Scene:
    """A plane that stretches to the horizon would leave all that stands on it a speck."""
    sizes = [np.ptp(mesh.positions, axis=0) for mesh in scene.meshes]
    span = max((min(x, z) for x, y, z in sizes if min(x, z) > 20 * y), default=0)
    # The sides of a slab are meshes of their own, and as long as its top.
    rest = [mesh for mesh, size in zip(scene.meshes, sizes, strict=True) if size.max() < span]
    if span < _VAST_METRES or not rest:
        return scene
    reach = np.ptp(np.concatenate([mesh.positions for mesh in rest]), axis=0).max()
    return Scene(rest) if reach < span / _DWARFING else scene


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
