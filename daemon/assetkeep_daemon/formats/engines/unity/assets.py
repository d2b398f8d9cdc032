"""Unity's prefabs, scenes, materials and other assets."""

import re
from typing import TYPE_CHECKING

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.mentions import Changes, distinct, text_of
from assetkeep_daemon.formats.engines.unity import guids, serialised
from assetkeep_daemon.formats.engines.unity.objects import Kind, UnityObject, yaml_objects
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.operations.shapes import FileType

if TYPE_CHECKING:
    from PIL.Image import Image

_FILE_TYPES: dict[int, FileType] = {
    Kind.Mesh: "model",
    Kind.Material: "material",
    Kind.Texture2D: "texture",
    Kind.Font: "font",
}
_TILE = re.compile(rb"\n  m_(?:Default)?Sprite: \{fileID: -?[1-9](?s:.{0,1000}?)ColliderType:")


def parse(data: bytes) -> list[UnityObject]:
    if serialised.is_serialised(data):
        return list(serialised.Serialised(data).objects())
    if b"%YAML" not in data[:64]:
        raise Unreadable("It is not a Unity asset.")
    return list(yaml_objects(text_of(data)))


def _measured(mesh: UnityObject) -> Inspection:
    from assetkeep_daemon.formats.engines.models import measured
    from assetkeep_daemon.formats.engines.unity.meshes import submeshes

    return measured(lambda: list(submeshes(mesh.fields)))


def inspect(source: Source) -> Inspection:
    data = source.read()
    objects = parse(data)
    kind = objects[0].kind if source.extension == "asset" and len(objects) == 1 else 0
    found = _measured(objects[0]) if kind == Kind.Mesh else Inspection()
    found.references, found.file_type = distinct(references(data)), _FILE_TYPES.get(kind)
    if kind == Kind.MonoBehaviour and _TILE.search(data):
        found.file_type, found.asset_class = "sprite", "tile"
    if count := sum(item.kind in (Kind.GameObject, Kind.PrefabInstance) for item in objects):
        found.facts["nodes"] = count
    animated = (item for item in objects if item.kind in (Kind.AnimationClip, Kind.AnimatorState))
    if animations := list(dict.fromkeys(item.name for item in animated)):
        found.facts["animations"] = animations
        found.text = " ".join(animations)
    return found


def preview(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.engines.pictures import first_picture
    from assetkeep_daemon.formats.engines.unity.drawing import draw

    data = source.read()
    return draw(source, parse(data)) or first_picture(source, distinct(references(data)))


def references(data: bytes) -> list[Reference]:
    return (serialised.references if serialised.is_serialised(data) else guids.references)(data)


def rewrite(data: bytes, changes: Changes) -> bytes:
    return (serialised.rewrite if serialised.is_serialised(data) else guids.rewrite)(data, changes)
