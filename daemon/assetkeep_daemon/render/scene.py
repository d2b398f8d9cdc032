"""What the rasteriser draws. Space is right-handed and in metres, with Y up and the front facing +Z."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from assetkeep_daemon.render.texture import Texture
from assetkeep_shared.errors import Unreadable

MAX_TRIANGLES = 4_000_000
MAX_MESHES = 50_000

# Collision hulls and coarser levels of detail, as Unreal, Godot and Unity name them.
_STAND_IN = re.compile(r"^U(CX|BX|SP|CP)_|[-_$](conv)?colonly\b|_collider$|_LOD0?[1-9]$", re.IGNORECASE)

Array = NDArray[Any]
Colour = tuple[float, float, float]
WHITE: Colour = (1.0, 1.0, 1.0)
BLACK: Colour = (0.0, 0.0, 0.0)


def linear(srgb: Any) -> Array:
    """The light that sRGB values from 0 to 1 stand for."""
    values = np.clip(np.asarray(srgb, np.float32), 0, 1)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def colour_of(values: Iterable[float], *, srgb: bool = False) -> Colour:
    red, green, blue = (float(value) for value in (linear(list(values)) if srgb else list(values))[:3])
    return red, green, blue


@dataclass(frozen=True, slots=True, eq=False)
class Material:
    """Colours are linear, and each map multiplies the value of the same name."""

    colour: Colour = WHITE
    colour_map: Texture | None = None
    opacity: float = 1.0
    alpha: Literal["opaque", "cutout", "blend"] = "opaque"
    cutoff: float = 0.5
    opacity_map: Texture | None = None
    """Stands in for the colour map's alpha: its own alpha if it has any, else its grey."""
    metallic: float = 0.0
    metallic_map: Texture | None = None
    metallic_channel: int = 0
    roughness: float = 0.8
    roughness_map: Texture | None = None
    roughness_channel: int = 0
    occlusion_map: Texture | None = None
    normal_map: Texture | None = None
    """Green points up the image, as in OpenGL."""
    emission: Colour = BLACK
    emission_map: Texture | None = None
    uv_scale: tuple[float, float] = (1.0, 1.0)
    uv_offset: tuple[float, float] = (0.0, 0.0)
    unlit: bool = False
    two_sided: bool = True
    name: str = ""


CLAY = Material(colour=(0.46, 0.48, 0.52))
"""For a surface of which nothing is known."""


@dataclass(frozen=True, slots=True, eq=False)
class Mesh:
    positions: Array
    """One row of x, y, z for each vertex. The other attributes have the same rows."""
    triangles: Array
    """Rows of three vertex numbers, anticlockwise from the front."""
    material: Material = CLAY
    normals: Array | None = None
    uvs: Array | None = None
    """From the image's top left corner."""
    colours: Array | None = None
    """Linear red, green and blue."""
    name: str = ""
    """That of the node that holds it."""

    def transformed(self, matrix: Array) -> "Mesh":
        """`matrix` is 4 by 4, with the translation in its last column."""
        turn = np.asarray(matrix[:3, :3], np.float64)
        (a, b, c), (d, e, f), (g, h, i) = turn.tolist()
        # Unlike the inverse, the cofactors exist even where a scale is zero.
        cofactors = np.array(
            [
                [e * i - f * h, f * g - d * i, d * h - e * g],
                [c * h - b * i, a * i - c * g, b * g - a * h],
                [b * f - c * e, c * d - a * f, a * e - b * d],
            ]
        )
        mirrored = turn[0] @ cofactors[0] < 0
        cofactors /= (np.abs(cofactors).max() or 1) * (-1 if mirrored else 1)
        return replace(
            self,
            positions=(self.positions @ turn.T + matrix[:3, 3]).astype(np.float32),
            triangles=self.triangles[:, ::-1] if mirrored else self.triangles,
            normals=None if self.normals is None else self.normals @ cofactors.T.astype(np.float32),
        )


@dataclass(slots=True)
class Scene:
    meshes: list[Mesh] = field(default_factory=list)
    _triangles: int = field(default=0, init=False)
    _vertices: int = field(default=0, init=False)

    def add(self, meshes: Iterable[Mesh], matrix: Array | None = None, name: str = "") -> None:
        """Refuses as soon as the scene is too large, since a small file can repeat a mesh without end."""
        for mesh in meshes:
            self._triangles += len(mesh.triangles)
            self._vertices += len(mesh.positions)
            check_triangles(max(self._triangles, self._vertices // 3))
            if len(self.meshes) >= MAX_MESHES:
                raise Unreadable(f"The model has more than {MAX_MESHES:,} parts, which is too many to draw.")
            if len(mesh.triangles):
                named = replace(mesh, name=name) if name else mesh
                self.meshes.append(named if matrix is None else named.transformed(matrix))

    def shown(self) -> list[Mesh]:
        """The meshes that a game would draw."""
        meshes = [mesh for mesh in self.meshes if len(mesh.triangles)]
        return [mesh for mesh in meshes if not _STAND_IN.search(mesh.name)] or meshes


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise Unreadable(f"The model has more than {MAX_TRIANGLES:,} triangles, which is too many to draw.")
