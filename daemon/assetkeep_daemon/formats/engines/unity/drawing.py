"""Previews of Unity's prefabs, scenes, materials and meshes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines import solids
from assetkeep_daemon.formats.engines.models import meshes_in, without_vast_ground
from assetkeep_daemon.formats.engines.unity.assets import parse
from assetkeep_daemon.formats.engines.unity.meshes import (
    MIRROR,
    Fields,
    followed,
    material_of,
    submeshes,
    vector,
)
from assetkeep_daemon.formats.engines.unity.objects import Kind, UnityObject
from assetkeep_daemon.formats.engines.unity.sprites import Shown, draw_sprites
from assetkeep_daemon.formats.models.geometry import quaternion_rotation, rotation, scaling, translation
from assetkeep_daemon.formats.reading import blaming
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Array, Material, Mesh, Scene
from assetkeep_daemon.render.sphere import draw_sphere
from assetkeep_shared.errors import Unreadable

MAX_DRAWN_OBJECTS = 5000

_BUILT_IN = {
    10202: solids.box((1, 1, 1)),
    10206: [solids.cylinder(0.5, 0.5, 2)],
    10207: [solids.sphere(0.5, 1)],
    10208: [solids.capsule(0.5, 2)],
    10209: [solids.plane((10, 0, 0), (0, 0, -10))],
    10210: [solids.plane((-1, 0, 0), (0, 1, 0))],
}
_DEFAULTS = {"m_LocalPosition": (0, 0, 0), "m_LocalRotation": (0, 0, 0, 1), "m_LocalScale": (1, 1, 1)}


def _id(pointer: Fields | None) -> int:
    return int(pointer["fileID"]) if pointer else 0


def _matrix(transform: Fields, of_model: bool = False) -> Array:
    position, turn, scale = (
        vector(transform.get(name), "xyzw"[: len(default)], default) for name, default in _DEFAULTS.items()
    )
    turned = quaternion_rotation(turn)
    if of_model:
        # A model is loaded upright and at its true size, which its transform would do a second time.
        turned, scale = rotation((0, 1, 0), math.degrees(math.atan2(-turned[2, 0], turned[0, 0]))), (1, 1, 1)
    matrix: Array = MIRROR @ translation(position) @ turned @ scaling(scale) @ MIRROR
    return matrix


def _as_transform(changes: Sequence[Fields]) -> Fields:
    """Where an instance puts its prefab's root, the one object whose whole position is always saved."""
    by_target: dict[int, Fields] = defaultdict(dict)
    for change in changes:
        by_target[_id(change["target"])][change["propertyPath"]] = change["value"]
    root = max(
        by_target.values(), key=lambda values: sum(key.startswith("m_Local") for key in values), default={}
    )
    return {
        name: {axis: root.get(f"{name}.{axis}", value) for axis, value in zip("xyzw", default, strict=False)}
        for name, default in _DEFAULTS.items()
    }


def _dressed(meshes: list[Mesh], slots: Sequence[Material | None]) -> list[Mesh]:
    """Slots are matched to a model's materials by name or else, where their numbers allow, by order."""
    named = {slot.name: slot for slot in slots if slot}
    given, own = list(dict.fromkeys(slots)), list(dict.fromkeys(mesh.material for mesh in meshes))
    if any(material.name in named for material in own):
        chosen = [named.get(mesh.material.name) for mesh in meshes]
    elif len(slots) == len(meshes):
        chosen = list(slots)
    elif len(given) in (1, len(own)):
        chosen = [given[own.index(mesh.material) % len(given)] for mesh in meshes]
    else:
        return meshes
    return [replace(mesh, material=slot or mesh.material) for mesh, slot in zip(meshes, chosen, strict=True)]


class _Renderer(NamedTuple):
    name: str
    mesh: Fields
    transform: Fields
    slots: list[Material | None]


def _parts_used(meshes: list[Mesh], renderers: Sequence[_Renderer]) -> list[Mesh]:
    """Unity's ids for a model's parts are its own, but an object is mostly named after its part."""
    by_name: dict[str, list[Mesh]] = defaultdict(list)
    for mesh in meshes:
        by_name[mesh.name].append(mesh)
    firsts = {_id(renderer.mesh): renderer for renderer in reversed(renderers)}.values()
    if all(renderer.name in by_name for renderer in firsts):
        return [mesh for renderer in firsts for mesh in _dressed(by_name[renderer.name], renderer.slots)]
    return _dressed(meshes, [slot for renderer in reversed(firsts) for slot in renderer.slots])


def _is_unity(source: Source) -> bool:
    return source.extension in ("prefab", "asset", "mat")


def _material_among(source: Source, objects: Sequence[UnityObject]) -> Material | None:
    return next((material_of(source, each.fields) for each in objects if each.kind == Kind.Material), None)


def material_in(source: Source | None) -> Material | None:
    """None for what is absent, damaged or no material, since the rest can be drawn without it."""
    if source and source.extension == "mat":
        with suppress(OSError, Unreadable), blaming(source):
            return _material_among(source, parse(source.read()))
    return None


class _Library:
    """Makes what each file of a preview holds once."""

    def __init__(self) -> None:
        self._meshes: dict[str, list[Mesh]] = {}
        self._materials: dict[str, Material | None] = {}
        self._sprites: dict[str, list[Shown]] = {}
        self._parsed: dict[str, list[UnityObject]] = {}

    def _objects(self, source: Source) -> list[UnityObject]:
        if source.path not in self._parsed:
            self._parsed[source.path] = []
            with suppress(OSError, Unreadable):
                self._parsed[source.path] = parse(source.read())
        return self._parsed[source.path]

    def sprites(self, source: Source) -> list[Shown]:
        if source.path not in self._sprites:
            self._sprites[source.path] = []
            if _is_unity(source):
                self._sprites[source.path] = _File(source, self._objects(source), self).sprites()
        return self._sprites[source.path]

    def material(self, source: Source | None) -> Material | None:
        if source and source.path not in self._materials:
            self._materials[source.path] = material_in(source)
        return self._materials[source.path] if source else None

    def meshes(self, source: Source) -> list[Mesh]:
        if source.path not in self._meshes:
            # Empty meanwhile, for a prefab that holds itself.
            self._meshes[source.path] = []
            made = (
                _File(source, self._objects(source), self).scene().meshes
                if _is_unity(source)
                else meshes_in(source)
            )
            self._meshes[source.path] = made
        return self._meshes[source.path]


class _File:
    def __init__(self, source: Source, objects: Sequence[UnityObject], library: _Library) -> None:
        self.source, self.library = source, library
        self.objects = {each.id: each for each in objects}
        self.transforms = {_id(fields.get("m_GameObject")): fields for fields in self._all(Kind.Transform)}
        self.places: dict[int, Array] = {}

    def _all(self, *kinds: Kind) -> Iterator[Fields]:
        return islice(
            (each.fields for each in self.objects.values() if each.kind in kinds), MAX_DRAWN_OBJECTS
        )

    def _place(self, pointer: Fields | None) -> Array:
        number = _id(pointer)
        if number not in self.places:
            self.places[number] = np.eye(4)
            fields = self.objects[number].fields if number in self.objects else {}
            if changes := fields.get("m_Modification"):
                own = _matrix(_as_transform(changes["m_Modifications"]), of_model=self._is_model(fields))
                self.places[number] = self._place(changes["m_TransformParent"]) @ own
            elif _id(fields.get("m_Father")):
                self.places[number] = self._place(fields["m_Father"]) @ _matrix(fields)
            elif "m_LocalPosition" not in fields and fields:
                self.places[number] = self._place(
                    fields.get("m_PrefabInstance") or fields.get("m_PrefabInternal")
                )
            elif self.source.extension == "unity":
                self.places[number] = _matrix(fields)
        return self.places[number]

    def _original(self, instance: Fields) -> Source | None:
        if int(instance.get("m_IsPrefabParent") or instance.get("m_IsPrefabAsset") or 0):
            return None
        return followed(self.source, instance.get("m_SourcePrefab") or instance.get("m_ParentPrefab"))

    def _is_model(self, instance: Fields) -> bool:
        original = self._original(instance)
        return bool(original and not _is_unity(original))

    def _materials(self, pointers: Sequence[Fields]) -> list[Material | None]:
        return [self.library.material(followed(self.source, pointer)) for pointer in pointers]

    def _instances(self) -> Iterator[tuple[Source, Fields, Array]]:
        instances = (each for each in self.objects.values() if each.kind == Kind.PrefabInstance)
        for instance in islice(instances, MAX_DRAWN_OBJECTS):
            if original := self._original(instance.fields):
                yield original, instance.fields, self._place({"fileID": instance.id})

    def _add_instances(self, scene: Scene) -> None:
        for original, fields, place in self._instances():
            slots = [
                each["objectReference"]
                for each in fields["m_Modification"]["m_Modifications"]
                if each["propertyPath"].startswith("m_Materials.Array.data")
            ]
            scene.add(_dressed(self.library.meshes(original), self._materials(slots)), place)

    def _renderers(self) -> Iterator[_Renderer]:
        filters = {
            _id(fields.get("m_GameObject")): fields.get("m_Mesh") for fields in self._all(Kind.MeshFilter)
        }
        for fields in self._all(Kind.MeshRenderer, Kind.SkinnedMeshRenderer):
            owner = _id(fields.get("m_GameObject"))
            mesh, transform = fields.get("m_Mesh") or filters.get(owner), self.transforms.get(owner)
            if mesh and transform and owner in self.objects and int(fields.get("m_Enabled", 1)):
                slots = self._materials(fields.get("m_Materials") or [])
                yield _Renderer(self.objects[owner].name, mesh, transform, slots)

    def _place_of(self, transform: Fields, of_model: bool = False) -> Array:
        father = transform.get("m_Father")
        is_root = not _id(father) and self.source.extension != "unity"
        own = transform | {"m_LocalPosition": None} if is_root else transform
        return self._place(father) @ _matrix(own, of_model)

    def _add_renderers(self, scene: Scene) -> None:
        by_model: dict[str, list[_Renderer]] = defaultdict(list)
        for renderer in self._renderers():
            file = followed(self.source, renderer.mesh)
            if file and not _is_unity(file):
                by_model[file.path].append(renderer)
            else:
                meshes = self.library.meshes(file) if file else self._own_meshes(renderer.mesh)
                scene.add(_dressed(meshes, renderer.slots), self._place_of(renderer.transform))
        for path, renderers in by_model.items():
            parts = _parts_used(self.library.meshes(Source(path, self.source.links)), renderers)
            # The parts already lie as the model has them, so they go together to wherever the first is.
            for renderer in renderers:
                if renderer.mesh == renderers[0].mesh:
                    scene.add(parts, self._place_of(renderer.transform, of_model=True))

    def _own_meshes(self, pointer: Fields) -> list[Mesh]:
        own = self.objects.get(_id(pointer))
        return (
            list(submeshes(own.fields)) if own and own.kind == Kind.Mesh else _BUILT_IN.get(_id(pointer), [])
        )

    def scene(self) -> Scene:
        scene = Scene()
        if self.source.extension == "asset":
            for mesh in islice(self._all(Kind.Mesh), 1):
                scene.add(submeshes(mesh))
        self._add_instances(scene)
        self._add_renderers(scene)
        return scene

    def sprites(self) -> list[Shown]:
        return list(islice(self._sprites(), MAX_DRAWN_OBJECTS))

    def _sprites(self) -> Iterator[Shown]:
        """In Unity's own space, which is not mirrored."""
        for fields in self._all(
            Kind.MonoBehaviour if self.source.extension == "asset" else Kind.SpriteRenderer
        ):
            owner = _id(fields.get("m_GameObject"))
            is_active = owner not in self.objects or int(self.objects[owner].fields.get("m_IsActive", 1))
            if isinstance(fields.get("m_Sprite"), dict) and is_active and int(fields.get("m_Enabled", 1)):
                place = self._place_of(self.transforms.get(owner, {}))
                yield Shown(self.source, fields, MIRROR @ place @ MIRROR)
        for original, _, place in self._instances():
            for shown in self.library.sprites(original):
                yield shown._replace(matrix=MIRROR @ place @ MIRROR @ shown.matrix)


def draw(source: Source, objects: Sequence[UnityObject]) -> Image.Image | None:
    if source.extension == "mat" and (material := _material_among(source, objects)):
        return draw_sphere(material)
    file = _File(source, objects, _Library())
    scene = file.scene()
    return draw_scene(without_vast_ground(scene)) if scene.meshes else draw_sprites(file.sprites())
