"""The objects of an FBX file, and how they connect."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.models.fbx_tree import Record, parse
from assetkeep_daemon.formats.models.geometry import IDENTITY, euler_rotation, placed, scaling, translation
from assetkeep_daemon.formats.models.mentions import path_reference
from assetkeep_daemon.render.scene import Array

PATH_RECORDS = (b"RelativeFilename", b"FileName", b"Filename")

_ROTATION_ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYZ")
_ZERO, _ONE = [0, 0, 0], [1, 1, 1]


def name_of(item: Record) -> str:
    name: bytes = next((value for value in item.values if isinstance(value, bytes)), b"")
    return (name.partition(b"\0\1")[0] if b"\0\1" in name else name.split(b"::", 1)[-1]).decode(
        errors="replace"
    )


def file_of(item: Record) -> Reference:
    return path_reference(next(filter(None, map(item.text, PATH_RECORDS)), b""))


class Document:
    def __init__(self, data: bytes) -> None:
        self.root = parse(data)
        self.objects: dict[bytes, list[Record]] = defaultdict(list)
        for item in self.root.below(b"Objects"):
            self.objects[item.name].append(item)

    @cached_property
    def embedded(self) -> dict[Reference, Record]:
        contents = ((video, video.find(b"Content")) for video in self.objects[b"Video"])
        return {
            path_reference(path): content
            for video, content in contents
            if content and not content.is_empty()
            for path in filter(None, map(video.text, PATH_RECORDS))
        }

    @cached_property
    def from_blender(self) -> bool:
        header = self.root.find(b"FBXHeaderExtension")
        return b"Blender" in self.root.text(b"Creator") + (header.text(b"Creator") if header else b"")

    @cached_property
    def _connections(self) -> dict[Any, list[tuple[Record, bytes]]]:
        """What feeds an object, and into which property, by its id (its name, before version 7)."""
        kinds = (b"Model", b"Geometry", b"Material", b"Texture", b"LayeredTexture", b"Video")
        by_id = {item.values[0]: item for kind in kinds for item in self.objects[kind]}
        connections = defaultdict(list)
        for connection in self.root.below(b"Connections"):
            kind, child, parent, *rest = connection.values
            if kind in (b"OO", b"OP") and child in by_id:
                connections[parent].append((by_id[child], rest[0] if rest else b""))
        return connections

    def inputs(self, item: Record) -> list[tuple[Record, bytes]]:
        return self._connections.get(item.values[0], [])

    def attached(self, item: Record, kind: bytes) -> list[Record]:
        return [child for child, into in self.inputs(item) if child.name == kind and not into]

    def models(self) -> Iterator[tuple[Record, Array]]:
        """Each with its place in our own axes and units."""
        models = self.objects[b"Model"]
        children = {child for model in models for child in self.attached(model, b"Model")}
        roots = [model for model in models if model not in children]
        return placed(roots, lambda model: self.attached(model, b"Model"), _local_matrix, self._axes())

    def animations(self) -> list[str]:
        if self.objects[b"AnimationStack"]:
            # Many exporters write a stack for a model that never moves.
            names = (
                list(map(name_of, self.objects[b"AnimationStack"])) if self.objects[b"AnimationCurve"] else []
            )
        else:
            names = [name_of(take) for take in self.root.below(b"Takes") if take.find(b"Model")]
        return [name.rpartition("|")[2] or name for name in names]

    def _axes(self) -> Array:
        settings = self.root.find(b"GlobalSettings") or next(iter(self.objects[b"GlobalSettings"]), None)
        given = settings.properties if settings else {}
        axes = np.zeros((4, 4))
        for row, name in enumerate((b"CoordAxis", b"UpAxis", b"FrontAxis")):
            axes[row, int(given.get(name, [row])[0])] = given.get(name + b"Sign", [1])[0]
        axes[3, 3] = 1
        centimetres = given.get(b"UnitScaleFactor", [1])[0]
        return scaling([centimetres / 100] * 3) @ (axes if np.linalg.det(axes) else IDENTITY)


def _local_matrix(model: Record) -> Array:
    def vector(name: bytes) -> Array:
        return np.array(model.properties.get(name, _ZERO), float)

    given = model.properties
    turn = euler_rotation(
        given.get(b"Lcl Rotation", _ZERO), _ROTATION_ORDERS[int(given.get(b"RotationOrder", [0])[0])]
    )
    turn = (
        euler_rotation(given.get(b"PreRotation", _ZERO))
        @ turn
        @ euler_rotation(given.get(b"PostRotation", _ZERO)).T
    )
    pivot, scale_pivot = vector(b"RotationPivot"), vector(b"ScalingPivot")
    matrix: Array = (
        translation(vector(b"Lcl Translation") + vector(b"RotationOffset") + pivot)
        @ turn
        @ translation(vector(b"ScalingOffset") + scale_pivot - pivot)
        @ scaling(given.get(b"Lcl Scaling", _ONE))
        @ translation(-scale_pivot)
    )
    return matrix


def geometry_matrix(model: Record) -> Array:
    """What moves a model's own mesh and not its children."""
    given = model.properties
    matrix: Array = (
        translation(given.get(b"GeometricTranslation", _ZERO))
        @ euler_rotation(given.get(b"GeometricRotation", _ZERO))
        @ scaling(given.get(b"GeometricScaling", _ONE))
    )
    return matrix
