"""Previews of Godot's scenes and resources."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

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


class _Placed(NamedTuple):
    node: Loaded
    matrix: Array
    model: Source | None
    """The model file of which the node is an instance."""


def _own_matrix(node: Loaded) -> Array | None:
    position, turn, scale = node.get("position"), node.get("rotation"), node.get("scale")
    if node.get("transform"):
        return matrix_of(node.get("transform"))
    if not (position or turn or scale) or len(position or scale or "xy") != 2:
        return None
    matrix: Array = translation((*(position or (0, 0)), 0)) @ rotation((0, 0, 1), math.degrees(turn or 0))
    return matrix @ scaling((*(scale or (1, 1)), 1))


def _placed(
    scene: Loaded, above: Array, root: Array | None, opened: tuple[str, ...]
) -> Iterator[_Placed | None]:
    """`root` stands in for the first node's own matrix. A hidden node gives None, so that it counts."""
    places: dict[str | None, Array | None] = {None: above}
    for entry in scene.document.nodes:
        node = replace(scene, resource=entry.settings)
        # A parent that is not listed lies inside an instance.
        parent = places.get(entry.parent, places.get((entry.parent or "").partition("/")[0], above))
        is_top = entry.parent is None and len(opened) == 1
        if parent is None or not (is_top or node.get("visible", True)):
            places[entry.path] = None
            yield None
            continue
        own = root if entry.parent is None and root is not None else _own_matrix(node)
        matrix = places[entry.path] = parent if own is None else parent @ own
        inner = scene.follow(entry.instance)
        yield _Placed(node, matrix, None if inner else scene.file(entry.instance))
        if inner and inner.source.path not in opened:
            yield from _placed(inner, parent, own, (*opened, inner.source.path))


def _overridden(meshes: Meshes, parts: list[Mesh], node: Loaded) -> Iterator[Mesh]:
    for number, part in enumerate(parts):
        names = ("material_override", f"surface_material_override/{number}", f"material/{number}")
        material = next(filter(None, (meshes.material(node.child(name)) for name in names)), None)
        yield replace(part, material=material) if material else part


def _scene_of(nodes: list[_Placed]) -> Scene:
    meshes, scene = Meshes(), Scene()
    for (node, matrix, model), following in zip(nodes, [*nodes[1:], None], strict=True):
        if model:
            # An edited child of a model comes next, with no type of its own.
            edited = following.node if following and not following.node.type and not following.model else node
            scene.add(_overridden(meshes, meshes.of_model(model), edited), matrix)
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
        walk = _placed(main, np.eye(4), None, (main.source.path,))
        nodes = list(filter(None, islice(walk, MAX_DRAWN_NODES)))
        scene = without_vast_ground(_scene_of(nodes))
        for node, matrix, _ in () if scene.meshes else nodes:
            sprites.add_node(node, matrix)
    elif material := meshes.material(main):
        return draw_sphere(material)
    else:
        scene = meshes.of_library(main) if main.type == "MeshLibrary" else Scene(meshes.of_resource(main))
        sprites.add_resource(main)
    return draw_scene(scene) if scene.meshes else sprites.collage.draw()
