"""Godot's mesh resources, with their materials."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines import solids
from assetkeep_daemon.formats.engines.godot.loading import Loaded
from assetkeep_daemon.formats.engines.godot.materials import material_of
from assetkeep_daemon.formats.engines.godot.surfaces import mesh_of
from assetkeep_daemon.formats.engines.models import meshes_in
from assetkeep_daemon.formats.models.geometry import rotation, scaling, translation
from assetkeep_daemon.render.scene import CLAY, Array, Material, Mesh, Scene
from assetkeep_shared.errors import Unreadable

_SHOWN_ITEMS = 16
_ROOT_SCALE = re.compile(rb"\nnodes/root_scale=(\d+\.?\d*(?:e-\d+)?)")
# The 24 ways that a cell of a GridMap can lie, in Godot's order.
_CELL_TURNS = [
    rotation((0, 0, 1), 90 * quarters + start) @ rotation(axis, degrees)
    for axis, degrees, start in (
        *(((1, 0, 0), 90 * n, 0) for n in range(4)),
        ((0, 1, 0), 90, 0),
        ((0, 1, 0), 270, 180),
    )
    for quarters in range(4)
]


def matrix_of(transform: Any) -> Array:
    matrix = np.eye(4)
    if transform and len(transform) == 12:
        matrix[:3, :3], matrix[:3, 3] = np.reshape(transform[:9], (3, 3)), transform[9:]
    return matrix


def solid_of(shape: Loaded) -> list[Mesh]:
    """A primitive mesh, or a CSG node. What is left out of a file is at its default, which Godot 4 halved."""
    get, unit = shape.get, 1 if shape.document.engine >= 4 else 2
    radius, height = get("radius", unit / 2), get("height", 2)
    match shape.type.removeprefix("CSG").removesuffix("Mesh").removesuffix("3D"):
        case "Box" | "Cube":
            return solids.box(get("size") or [get(side, unit) for side in ("width", "height", "depth")])
        case "Sphere":
            return [solids.sphere(radius, get("height", 2 * radius))]
        case "Capsule":
            return [solids.capsule(radius, height)]
        case "Cylinder":
            return [solids.cylinder(get("top_radius", radius), get("bottom_radius", radius), height)]
        case "Plane" | "Quad" as kind:
            width, depth = get("size", (2, 2) if kind == "Plane" else (1, 1))
            upright = get("orientation", 1 if kind == "Plane" else 2) != 1
            return [solids.plane((width, 0, 0), (0, depth, 0) if upright else (0, 0, -depth))]
    return []


def _as_imported(source: Source) -> list[Mesh]:
    """At the scale that its `.import` gives it."""
    meshes = meshes_in(source)
    with suppress(OSError, Unreadable):
        found = meshes and _ROOT_SCALE.search(Source(f"{source.path}.import").read())
        if found and (scale := float(found[1])) != 1:
            scene = Scene()
            scene.add(meshes, scaling((scale,) * 3))
            return scene.meshes
    return meshes


class Meshes:
    """Makes each mesh and material of a preview once."""

    def __init__(self) -> None:
        self._meshes: dict[object, list[Mesh]] = {}
        self._materials: dict[int, Material | None] = {}

    def material(self, material: Loaded | None) -> Material | None:
        key = id(material and material.resource)
        if key not in self._materials:
            self._materials[key] = material_of(material)
        return self._materials[key]

    def dressed(self, mesh: Mesh, material: Loaded | None) -> Mesh:
        paints = material and material.get("vertex_color_use_as_albedo")
        return replace(
            mesh, material=self.material(material) or CLAY, colours=mesh.colours if paints else None
        )

    def of_model(self, source: Source | None) -> list[Mesh]:
        key = source and source.path
        if key not in self._meshes:
            self._meshes[key] = _as_imported(source) if source else []
        return self._meshes[key]

    def of_value(self, owner: Loaded, value: Any) -> list[Mesh]:
        mesh = owner.follow(value)
        return self.of_resource(mesh) if mesh else self.of_model(owner.file(value))

    def of_resource(self, mesh: Loaded) -> list[Mesh]:
        if id(mesh.resource) not in self._meshes:
            self._meshes[id(mesh.resource)] = list(self._surfaces(mesh))
        return self._meshes[id(mesh.resource)]

    def _surfaces(self, mesh: Loaded) -> Iterator[Mesh]:
        for part in solid_of(mesh):
            yield self.dressed(part, mesh.child("material"))
        numbered = (value for name, value in mesh.resource.properties.items() if name.startswith("surfaces/"))
        for surface in mesh.get("_surfaces") or numbered:
            if made := mesh_of(surface):
                yield self.dressed(made, mesh.follow(surface.get("material")))

    def of_grid(self, grid: Loaded) -> Iterator[tuple[list[Mesh], Array]]:
        library = grid.child("mesh_library")
        if library is None:
            return
        cells = np.array(grid.get("data", {}).get("cells", []), "<i4").view("<i2").reshape(-1, 6)
        centre = np.array([grid.get(f"cell_center_{axis}", True) / 2 for axis in "xyz"])
        for *place, _, item, flags in cells.tolist():
            offset = translation((place + centre) * grid.get("cell_size", (2, 2, 2)))
            own = matrix_of(library.get(f"item/{item}/mesh_transform"))
            yield (
                self.of_value(library, library.get(f"item/{item}/mesh")),
                offset @ _CELL_TURNS[flags & 31] @ own,
            )

    def of_library(self, library: Loaded) -> Scene:
        """Its first items, side by side."""
        values = [value for name, value in library.resource.properties.items() if name.endswith("/mesh")]
        items = list(filter(None, (self.of_value(library, value) for value in values[:_SHOWN_ITEMS])))
        step = 1.2 * max((np.ptp(mesh.positions, axis=0).max() for item in items for mesh in item), default=0)
        scene = Scene()
        for place, item in enumerate(items):
            row, column = divmod(place, math.ceil(math.sqrt(len(items))))
            scene.add(item, translation((column * step, 0, row * step)))
        return scene
