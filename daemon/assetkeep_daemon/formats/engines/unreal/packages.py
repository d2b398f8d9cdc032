"""Unreal's `.uasset` and `.umap` files."""

import io
import re
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.unreal.header import Header
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.operations.shapes import FileType

if TYPE_CHECKING:
    from PIL.Image import Image

_COMPARED_PACKAGES = 50
_BUILT_IN = ("/Engine/", "/Script/", "/Temp/", "/Memory/")
_FILE_TYPES: dict[FileType, str] = {
    "model": "StaticMesh|SkeletalMesh|DestructibleMesh|GeometryCollection|GeometryCache|AnimSequence",
    "texture": r"Texture(2D|Cube)(Array)?|VolumeTexture",
    "sprite": "Paper(Sprite|Flipbook|TileSet)",
    "material": "Material|MaterialInstance.*|MaterialFunction.*",
    "audio": "SoundWave|SoundCue|MetaSoundSource",
    "scene": "World|PaperTileMap",
    "font": "Font|FontFace",
    "script": ".*Blueprint(GeneratedClass)?",
}


def _header(source: Source) -> Header:
    with source.open() as file:
        return Header(file)


def _stem(source: Source) -> str:
    return source.name.rpartition(".")[0]


def _measurements(tags: dict[str, str]) -> dict[str, Any]:
    def numbers(*names: str) -> list[float]:
        return [float(n) for name in names for n in re.findall(r"\d+(?:\.\d+)?", tags.get(name, ""))]

    facts: dict[str, Any] = {}
    for tag, fact in (("Triangles", "triangles"), ("Vertices", "vertices"), ("Bones", "bones")):
        facts.update(zip([fact], map(int, numbers(tag)), strict=False))
    facts.update(zip(["width", "height"], map(int, numbers("Dimensions")), strict=False))
    facts.update(zip(["seconds"], numbers("Duration", "SequenceLength"), strict=False))
    if len(size := numbers("ApproxSize")) == 3:
        facts["size_metres"] = [size[0] / 100, size[2] / 100, size[1] / 100]
    if "bones" in facts:
        facts["rigged"] = True
    return facts


def _own_name(header: Header, stem: str) -> str:
    """Before 5.1 it is only among the names that the package uses, where a closing `_2` is kept apart."""
    if header.own_name.startswith("/"):
        return header.own_name
    endings = (f"/{stem}", "/" + re.sub(r"_(0|[1-9]\d*)$", "", stem))
    folders = (name.rpartition("/")[0] for name in header.names if name[:1] == "/" and name.endswith(endings))
    candidates = {f"{folder}/{stem}" for folder in folders}.difference(header.imported_packages())
    if len(candidates) > 1:
        candidates.difference_update(header.soft_packages())
    return candidates.pop() if len(candidates) == 1 else ""


def inspect(source: Source) -> Inspection:
    header, stem = _header(source), _stem(source)
    facts: dict[str, Any] = {}
    if any(header.engine):
        facts["engine_version"] = "{}.{}".format(*header.engine)
    if own := _own_name(header, stem):
        facts["package"] = own
    found = Inspection(facts)
    for name in dict.fromkeys([*header.imported_packages(), *header.soft_packages()]):
        if name.startswith("/") and not name.startswith(_BUILT_IN) and name != own:
            found.references.append(Reference(name, anchor="unreal"))
    if asset := max(header.assets(), key=lambda asset: asset.name == stem, default=None):
        facts.update({"class": asset.kind}, **_measurements(asset.tags))
        if asset.kind == "AnimSequence":
            facts["animations"] = [asset.name]
        found.text = asset.kind
        found.file_type = next(
            (t for t, kinds in _FILE_TYPES.items() if re.fullmatch(kinds, asset.kind)), None
        )
    return found


def _thumbnail(source: Source) -> "Image | None":
    from PIL import Image

    drawn = (thumbnail for thumbnail in _header(source).thumbnails() if thumbnail.data)
    thumbnail = max(drawn, key=lambda thumbnail: thumbnail.name == _stem(source), default=None)
    if thumbnail is None:
        return None
    image = Image.open(io.BytesIO(thumbnail.data), formats=["PNG", "JPEG"]).convert("RGB")
    # Unreal saves its blue, green, red pixels as if they were red, green, blue.
    return Image.merge("RGB", image.split()[::-1])


def _main_model(source: Source) -> Source | None:
    """Of the first models that a map or a blueprint uses, the one with the most triangles."""
    used = islice(filter(None, map(source.follow, inspect(source).references)), _COMPARED_PACKAGES)
    sizes = {}
    for package in used:
        with suppress(OSError, Unreadable):
            sizes[inspect(package).facts.get("triangles", 0)] = package
    return sizes[max(sizes)] if any(sizes) else None


def preview(source: Source) -> "Image | None":
    if picture := _thumbnail(source):
        return picture
    model = _main_model(source)
    return _thumbnail(model) if model else None
