"""The materials that a Unity project puts in place of a model's own, as the model's `.meta` lists them."""

import re
from contextlib import suppress
from dataclasses import replace

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.render.scene import Material, Scene
from assetkeep_shared.errors import Unreadable

_REMAP = re.compile(r"\n +name: '?([^\r\n]{1,300}?)'?\s+second: \{[^{}]*?guid: (\w{32})")


def remapped(scene: Scene, source: Source) -> Scene:
    meta = Source(f"{source.path}.meta", source.links)
    if meta.path in source.links:
        with suppress(OSError, Unreadable):
            guids = dict(_REMAP.findall(meta.read().decode(errors="replace")))
            used = guids.keys() & {mesh.material.name for mesh in scene.meshes}
            materials = {name: _material(meta, guids[name]) for name in used}
            return Scene(
                [
                    replace(mesh, material=materials.get(mesh.material.name) or mesh.material)
                    for mesh in scene.meshes
                ]
            )
    return scene


def _material(meta: Source, guid: str) -> Material | None:
    from assetkeep_daemon.formats.engines.unity.drawing import material_in
    from assetkeep_daemon.formats.engines.unity.meshes import followed

    return material_in(followed(meta, {"guid": guid}))
