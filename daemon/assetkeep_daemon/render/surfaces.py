"""A scene's triangles in the frame, and their colour at any point of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from assetkeep_daemon.render.coverage import slopes
from assetkeep_daemon.render.lighting import FROM_SRGB, lit
from assetkeep_daemon.render.scene import Array, Material, Mesh
from assetkeep_daemon.render.texture import Texture

# A pixel's four samples turn solid one by one as opacity rises. The first comes early so that glass shows.
_SAMPLE_THRESHOLDS = np.array([0.04, 0.62, 0.87, 0.37], np.float32)
_COLOUR, _EMISSION, _METALLIC, _ROUGHNESS = slice(0, 3), slice(3, 6), 6, 7
_BYTE = np.float32(1 / 255)


class Surfaces:
    """All meshes as one. Arrays have a column for each vertex or triangle."""

    def __init__(self, meshes: Sequence[Mesh]) -> None:
        counts = np.array([len(mesh.positions) for mesh in meshes])
        numbers: dict[Material, int] = {}
        slots = [numbers.setdefault(mesh.material, len(numbers)) for mesh in meshes]
        self.materials = list(numbers)
        self.slots = np.repeat(slots, [len(mesh.triangles) for mesh in meshes])
        starts = counts.cumsum() - counts
        renumbered = [mesh.triangles.astype(np.intp) + at for mesh, at in zip(meshes, starts, strict=True)]
        self.triangles = np.ascontiguousarray(np.concatenate(renumbered).T)
        self.positions = np.array(
            np.concatenate([mesh.positions for mesh in meshes]).T, np.float32, order="C"
        )
        self.normals = _joined(meshes, lambda mesh: mesh.normals, 3, 0)
        self.colours = _joined(meshes, lambda mesh: mesh.colours, 3, 1)
        self.uvs = _joined(meshes, _uvs, 2, 0)

    def keep(self, chosen: Array) -> None:
        self.triangles, self.slots = self.triangles.take(chosen, axis=1), self.slots.take(chosen)


def _maps(material: Material) -> list[Texture | None]:
    return [
        material.colour_map,
        material.opacity_map,
        material.metallic_map,
        material.roughness_map,
        material.occlusion_map,
        material.normal_map,
        material.emission_map,
    ]


def _uvs(mesh: Mesh) -> Array | None:
    if not any(_maps(mesh.material)):
        return None
    uvs = np.full((len(mesh.positions), 2), 0.5) if mesh.uvs is None else mesh.uvs
    placed: Array = uvs * mesh.material.uv_scale + mesh.material.uv_offset
    return placed


def _joined(
    meshes: Sequence[Mesh], attribute: Callable[[Mesh], Array | None], width: int, default: float
) -> Array | None:
    given = [attribute(mesh) for mesh in meshes]
    if all(rows is None for rows in given):
        return None
    joined, start = np.full((width, sum(len(mesh.positions) for mesh in meshes)), default, np.float32), 0
    for mesh, rows in zip(meshes, given, strict=True):
        if rows is not None and rows.shape == (len(mesh.positions), width):
            joined[:, start : start + len(rows)] = rows.T
        start += len(mesh.positions)
    return joined


class _Planes:
    """Values that are given at the corners of triangles, at any point of the frame."""

    def __init__(self, corners: Array, values: Array) -> None:
        self.across, self.down = slopes(corners, values)
        self._first, self._origin = np.ascontiguousarray(values[:, 0]), np.ascontiguousarray(corners[:2, 0])

    def at(self, triangles: Array, points: Array) -> Array:
        x, y = points - self._origin.take(triangles, axis=1)
        values = self.across.take(triangles, axis=1)
        values *= x
        values += self.down.take(triangles, axis=1) * y
        values += self._first.take(triangles, axis=1)
        return values

    def footprints(self) -> Array:
        """For texture coordinates: the area of the image that a pixel of four samples covers."""
        areas: Array = 4 * np.abs(self.across[0] * self.down[1] - self.across[1] * self.down[0])
        return areas


def _by_material(
    materials: Sequence[Material], slots: Array, wanted: Callable[[Material], object]
) -> Iterator[tuple[Material, Array | slice]]:
    chosen = [slot for slot, material in enumerate(materials) if wanted(material)]
    if len(materials) == 1:
        yield from ((materials[0], slice(None)) for _ in chosen)
    elif chosen:
        order = slots.astype(np.uint16).argsort(kind="stable")
        ends = np.bincount(slots, minlength=len(materials)).cumsum().tolist()
        for slot in chosen:
            if len(members := order[ends[slot - 1] if slot else 0 : ends[slot]]):
                yield materials[slot], members


def is_see_through(material: Material) -> bool:
    holed = material.opacity_map or (material.colour_map and material.colour_map.has_alpha)
    return material.alpha != "opaque" and bool(holed or material.opacity < 1)


class Holes:
    """Tells which fragments are solid."""

    def __init__(self, surfaces: Surfaces, corners: Array, side: int) -> None:
        self._surfaces, self._side = surfaces, side
        self._uvs = (
            None if surfaces.uvs is None else _Planes(corners, surfaces.uvs.take(surfaces.triangles, axis=1))
        )
        self._footprints = self._uvs.footprints() / 4 if self._uvs else np.empty(0)

    def __call__(self, triangles: Array, samples: Array) -> Array:
        solid = np.ones(len(samples), bool)
        slots = self._surfaces.slots.take(triangles)
        for material, members in _by_material(self._surfaces.materials, slots, is_see_through):
            y, x = np.divmod(samples[members].astype(np.int32), self._side)
            opacity: Array | float = material.opacity
            if self._uvs and (mask := material.opacity_map or material.colour_map):
                uvs = self._uvs.at(triangles[members], np.stack([x, y], dtype=np.float32) + 0.5)
                texels = mask.sample(uvs, self._footprints.take(triangles[members]), smooth=False)
                opacity = texels[3 if mask.has_alpha or not material.opacity_map else 0] * (
                    _BYTE * material.opacity
                )
            limit = (
                material.cutoff if material.alpha == "cutout" else _SAMPLE_THRESHOLDS.take(y % 2 * 2 + x % 2)
            )
            solid[members] = opacity >= limit
        return solid


def shaded(surfaces: Surfaces, corners: Array, view: Array, triangles: Array, points: Array) -> Array:
    """Rows of linear red, green and blue for points of the frame, each on its triangle."""

    def planes(values: Array) -> _Planes:
        return _Planes(corners, values.take(surfaces.triangles, axis=1))

    materials, slots = surfaces.materials, surfaces.slots.take(triangles)
    normals = _normals(surfaces, corners, view, triangles, points)
    values = _plain_values(materials, slots)
    if surfaces.colours is not None:
        values[_COLOUR] *= planes(surfaces.colours).at(triangles, points).clip(0, 1)
    if surfaces.uvs is not None:
        chart = planes(surfaces.uvs)
        uvs, footprints = chart.at(triangles, points), chart.footprints().take(triangles)
        for material, members in _by_material(materials, slots, lambda material: any(_maps(material))):
            sample = cache(partial(Texture.sample, uvs=uvs[:, members], footprints=footprints[members]))
            for row, factors in _mapped(material, sample):
                values[row, members] *= factors
            if material.normal_map:
                gradients = [slope.take(triangles[members], axis=1) for slope in (chart.across, chart.down)]
                normals[:, members] = _bumped(normals[:, members], sample(material.normal_map), *gradients)
    if view[2, 0] > view[2, 2]:
        # The camera has gone round to the model's side, and the lights swap over to keep that side bright.
        normals[0] *= -1
    light = lit(values[_COLOUR], normals, values[_METALLIC], values[_ROUGHNESS])
    for _, members in _by_material(materials, slots, lambda material: material.unlit):
        light[:, members] = values[_COLOUR, members]
    if any(any(material.emission) for material in materials):
        # A glow that fades towards the rim still shows its shape.
        light += values[_EMISSION] * (0.4 + 0.6 * np.abs(normals[2]))
    return light


def _plain_values(materials: Sequence[Material], slots: Array) -> Array:
    table = np.array(
        [(*one.colour, *one.emission, one.metallic, one.roughness) for one in materials], np.float32
    )
    values = np.empty((table.shape[1], len(slots)), np.float32)
    for row, choices in zip(values, table.T.clip(0, 1), strict=True):
        row[:] = choices[0] if (choices == choices[0]).all() else choices.take(slots)
    return values


def _mapped(material: Material, sample: Callable[[Texture], Array]) -> Iterator[tuple[int | slice, Array]]:
    """Rows of the values, with what a map multiplies them by."""
    if material.colour_map:
        yield _COLOUR, FROM_SRGB.take(sample(material.colour_map)[:3])
    if material.occlusion_map:
        yield _COLOUR, 0.4 + sample(material.occlusion_map)[0] * (0.6 * _BYTE)
    if material.emission_map:
        yield _EMISSION, FROM_SRGB.take(sample(material.emission_map)[:3])
    if material.metallic_map:
        yield _METALLIC, sample(material.metallic_map)[material.metallic_channel] * _BYTE
    if material.roughness_map:
        yield _ROUGHNESS, sample(material.roughness_map)[material.roughness_channel] * _BYTE


def _unit(vectors: Array) -> Array:
    x, y, z = vectors
    scaled: Array = vectors / np.sqrt(x * x + y * y + z * z + np.float32(1e-30))
    return scaled


def _normals(surfaces: Surfaces, corners: Array, view: Array, triangles: Array, points: Array) -> Array:
    """On the side that faces the viewer. Where the file's own are absent or absurd, faces are flat."""
    across, down = slopes(corners, corners[2])
    flat = _unit(np.stack([across, -down, np.ones_like(across)]))
    if surfaces.normals is None:
        return flat.take(triangles, axis=1)
    given = _unit((view @ surfaces.normals).take(surfaces.triangles, axis=1))
    agreement = (given.sum(axis=1) * flat).sum(axis=0)
    given = np.where(np.abs(agreement) > 0.3, given * np.sign(agreement), flat[:, None])
    if np.abs(given[:, 1:] - given[:, :1]).max() < 1e-3:
        return given[:, 0].take(triangles, axis=1)
    return _unit(_Planes(corners, given).at(triangles, points))


def _bumped(normals: Array, texels: Array, across: Array, down: Array) -> Array:
    """A normal map leans the normal towards where u grows and v shrinks on the surface."""
    x, y = texels[:2] * (2 * _BYTE) - 1
    bumped = normals * np.sqrt(np.maximum(1 - x * x - y * y, 0.05))
    for lean, gradient in (
        (x, np.stack([across[0], -down[0], 0 * x])),
        (y, np.stack([-across[1], down[1], 0 * y])),
    ):
        bumped += lean * _unit(gradient - normals * (gradient * normals).sum(axis=0))
    return _unit(bumped)
