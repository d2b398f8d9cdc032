"""Godot's scenes and resources."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assetkeep_daemon.formats.base import Inspection, Reference, Source, Trait
from assetkeep_daemon.formats.engines.godot import binary, text
from assetkeep_daemon.formats.engines.godot.document import Document
from assetkeep_daemon.formats.engines.mentions import Changes, distinct, references_in, rewritten, text_of
from assetkeep_daemon.formats.registry import format_of
from assetkeep_shared.operations.shapes import FileType

if TYPE_CHECKING:
    from PIL.Image import Image

_FILE_TYPES: dict[FileType, str] = {
    "scene": "PackedScene",
    "model": r"(?!Navigation|Multi)\w*Mesh|MeshLibrary",
    "material": r"\w*Material(3D)?",
    "sprite": "SpriteFrames|TileSet|AtlasTexture|StyleBoxTexture",
    "texture": r"\w*Texture\w*|Image",
    "audio": r"AudioStream\w*",
    "font": r"\w*Font(File|Variation|Data)?",
    "script": r"GDScript|\w*Shader",
}
_CLASSES = {"TileSet": "tileset", "SpriteFrames": "spritesheet", "StyleBoxTexture": "ui"}


def parse(data: bytes) -> Document:
    return binary.parse(data) if data.startswith(binary.MAGICS) else text.parse(text_of(data))


def _animations(document: Document) -> Iterator[str]:
    for resource in (document.main, *document.inner.values(), *(node.settings for node in document.nodes)):
        match resource.type:
            case "AnimationLibrary":
                yield from resource.get("_data", {})
            case "AnimationPlayer":
                yield from (
                    key.removeprefix("anims/") for key in resource.properties if key.startswith("anims/")
                )
            case "SpriteFrames":
                yield from (animation["name"] for animation in resource.get("animations", []))


def _measured(source: Source, document: Document) -> Inspection:
    from assetkeep_daemon.formats.engines.godot.loading import Loaded
    from assetkeep_daemon.formats.engines.godot.meshes import Meshes
    from assetkeep_daemon.formats.engines.models import measured

    return measured(lambda: Meshes().of_resource(Loaded(document.main, document, source)))


def inspect(source: Source) -> Inspection:
    data = source.read()
    document = parse(data)
    kind = document.main.type
    found = _measured(source, document) if kind == "ArrayMesh" else Inspection()
    found.facts.update({"class": kind, "godot_version": document.engine})
    found.uid, found.references = document.uid, distinct(references(data))
    found.file_type = next(
        (name for name, kinds in _FILE_TYPES.items() if re.fullmatch(kinds, kind)), "other"
    )
    found.asset_class = _CLASSES.get(kind, "")
    if document.nodes:
        found.facts["nodes"] = len(document.nodes)
    if animations := [name for name in dict.fromkeys(_animations(document)) if name != "RESET"]:
        found.facts["animations"] = animations
        found.text = " ".join(animations)
    if kind == "MeshLibrary":
        items = [value for name, value in document.main.properties.items() if name.endswith("/name")]
        found.facts["items"], found.text = items, " ".join(items)
    return found


def preview(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.engines.godot.drawing import draw
    from assetkeep_daemon.formats.engines.godot.loading import Loaded
    from assetkeep_daemon.formats.engines.pictures import first_picture

    data = source.read()
    document = parse(data)
    if re.fullmatch(_FILE_TYPES["font"], document.main.type):
        for font in filter(None, map(source.follow, references(data))):
            if (known := format_of(font.name)).file_type == "font" and Trait.PREVIEW in known.traits:
                return known.reader.preview(font)
    return draw(Loaded(document.main, document, source)) or first_picture(source, distinct(references(data)))


def references(data: bytes) -> list[Reference]:
    if data.startswith(binary.MAGICS):
        return binary.references(data)
    return references_in(text.mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    if data.startswith(binary.MAGICS):
        return binary.rewrite(data, changes)
    return rewritten(data, text.mentions, changes)
