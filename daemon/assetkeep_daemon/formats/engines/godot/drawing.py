"""Previews of Godot's scenes and resources."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines.godot.loading import Loaded
from assetkeep_daemon.formats.engines.godot.meshes import Meshes, matrix_of
from assetkeep_daemon.formats.engines.godot.sprites import Sprites
from assetkeep_daemon.formats.engines.models import without_vast_ground
from assetkeep_daemon.formats.models.geometry import rotation, scaling, translation
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Array, Mesh, Scene
from assetkeep_daemon.render.sphere import draw_sphere

MAX_DRAWN_NODES = 20_000

_Edits = dict[str, dict[str, Any]]
"""What the scenes around an instance change in it, by the path of each node."""


class _Placed(NamedTuple):
    node: Loaded
    matrix: Array
    model: Source | None
    """The model file of which the node is an instance."""
    edits: _Edits


def _own_matrix(node: Loaded) -> Array | None:
    position, turn, scale = node.get("position"), node.get("rotation"), node.get("scale")
    if node.get("transform"):
        return matrix_of(node.get("transform"))
    if not (position or turn or scale) or len(position or scale or "xy") != 2:
        return None
    matrix: Array = translation((*(position or (0, 0)), 0)) @ rotation((0, 0, 1), math.degrees(turn or 0))
    return matrix @ scaling((*(scale or (1, 1)), 1))


def _edits_by_instance(scene: Loaded, outer: _Edits) -> dict[str, _Edits]:
    """A node with no type of its own changes one that lies in the nearest instance above it."""
    nodes = scene.document.nodes
    own = {
        entry.path: replace(scene, resource=entry.settings).as_changes()
        for entry in nodes[:MAX_DRAWN_NODES]
        if not entry.settings.type
    }
    instances = {entry.path for entry in nodes if entry.instance}
    found: dict[str, _Edits] = defaultdict(dict)
    for path in own | outer:
        holder = path
        while holder and holder not in instances:
            holder = holder.rpartition("/")[0]
        within = path.removeprefix(holder).lstrip("/") or "."
        found[holder or "."][within] = own.get(path, {}) | outer.get(path, {})
    return found


def _placed(scene: Loaded, above: Array, edits: _Edits, opened: tuple[str, ...]) -> Iterator[_Placed | None]:
    """A node that shows nothing gives None, so that it counts."""
    places: dict[str | None, Array | None] = {None: above}
    inner_edits = _edits_by_instance(scene, edits)
    for entry in scene.document.nodes:
        node = replace(scene, resource=entry.settings).changed(edits.get(entry.path))
        # A parent that is not listed lies inside an instance.
        parent = places.get(entry.parent, places.get((entry.parent or "").partition("/")[0], above))
        if parent is None or not node.get("visible", True):
            places[entry.path] = None
            yield None
            continue
        own = _own_matrix(node)
        matrix = places[entry.path] = parent if own is None else parent @ own
        inner = scene.follow(entry.instance)
        model = None if inner else scene.file(entry.instance)
        yield _Placed(node, matrix, model, inner_edits[entry.path]) if node.type or model else None
        if inner and inner.source.path not in opened:
            yield from _placed(inner, parent, inner_edits[entry.path], (*opened, inner.source.path))


def _overridden(meshes: Meshes, parts: list[Mesh], node: Loaded) -> Iterator[Mesh]:
    for number, part in enumerate(parts):
        names = ("material_override", f"surface_material_override/{number}", f"material/{number}")
        material = next(filter(None, (meshes.material(node.child(name)) for name in names)), None)
        yield replace(part, material=material) if material else part


def _edited(meshes: Meshes, parts: list[Mesh], node: Loaded, edits: _Edits) -> Iterator[Mesh]:
    """Godot names a model's nodes as its file does, but for the punctuation."""
    by_name: dict[str, list[Mesh]] = defaultdict(list)
    for part in parts:
        by_name[_bare(part.name)].append(part)
    named = {_bare(path.rpartition("/")[2]): changes for path, changes in edits.items() if path != "."}
    sole = next(iter(named.values()), {}) if len(by_name) == 1 else {}
    edited = [(alike, node.changed(named.get(name) or sole)) for name, alike in by_name.items()]
    # A model whose every part is hidden waits for a script to show it.
    for alike, part_node in [pair for pair in edited if pair[1].get("visible", True)] or edited:
        yield from _overridden(meshes, alike, part_node)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _scene_of(nodes: list[_Placed]) -> Scene:
    meshes, scene = Meshes(), Scene()
    for node, matrix, model, edits in nodes:
        if model:
            scene.add(_edited(meshes, meshes.of_model(model), node, edits), matrix)
        elif node.type.startswith("CSG") and not node.get("operation"):
            scene.add(meshes.of_resource(node), matrix)
        elif node.type.startswith("MeshInstance"):
            scene.add(_overridden(meshes, meshes.of_value(node, node.get("mesh")), node), matrix)
        elif node.type == "GridMap":
            for parts, place in islice(meshes.of_grid(node), MAX_DRAWN_NODES):
                scene.add(parts, matrix @ place)
    return scene


def draw(main: Loaded) -> Image.Image | None:
    meshes, sprites = Meshes(), Sprites()
    if main.document.nodes:
        walk = _placed(main, np.eye(4), {".": {"visible": True}}, (main.source.path,))
        nodes = list(filter(None, islice(walk, MAX_DRAWN_NODES)))
        scene = without_vast_ground(_scene_of(nodes))
        for node, matrix, *_ in () if scene.meshes else nodes:
            sprites.add_node(node, matrix)
    elif material := meshes.material(main):
        return draw_sphere(material)
    else:
        scene = meshes.of_library(main) if main.type == "MeshLibrary" else Scene(meshes.of_resource(main))
        if main.type == "Resource":
            # A game's own record of a weapon or a building.
            models = (meshes.of_model(main.file(value)) for value in main.resource.properties.values())
            scene = Scene(next(filter(None, models), []))
        sprites.add_resource(main)
    return draw_scene(scene) if scene.meshes else sprites.collage.draw()
