"""Tiled's maps, tilesets, templates and worlds, as XML or as JSON."""

import json
import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.flat import markup
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    distinct,
    references_in,
    rewritten,
    text_of,
)
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_PATHS = {"tileset": "source", "image": "source", "object": "template"}
_LISTS = {
    "tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks",
    "layer": "layers", "objectgroup": "layers", "imagelayer": "layers", "group": "layers",
}  # fmt: skip


def _opens_with(text: str, mark: str) -> bool:
    return text[:256].lstrip("\ufeff \t\r\n").startswith(mark)


def _path_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    return "value" if tag == "property" and attributes.get("type") == "file" else _PATHS.get(tag)


def _mentions(text: str) -> list[Mention]:
    if _opens_with(text, "<"):
        return list(markup.xml_mentions(text, _path_attribute))
    if not _opens_with(text, "{"):
        return []
    files = markup.json_mentions(text, "value", markup.typed_values(text, "type", "file", "value"))
    mentions = [*markup.json_mentions(text, "image|source|template|fileName"), *files]
    return sorted(mentions, key=lambda mention: mention.span)


def _as_json(element: Element) -> dict[str, Any]:
    """The shape of Tiled's JSON, though numbers stay text."""
    item: dict[str, Any] = {**element.attrib, "type": element.tag}
    for child in element:
        if child.tag == "image":
            item.update(image=child.get("source", ""), transparentcolor=child.get("trans"))
        elif child.tag == "data":
            item.update(_as_json(child), type=element.tag)
        elif child.tag == "tileoffset":
            item["tileoffset"] = child.attrib
        elif child.tag in _LISTS:
            item.setdefault(_LISTS[child.tag], []).append(_as_json(child))
    if element.tag in ("data", "chunk"):
        item["data"] = [tile.get("gid", 0) for tile in item.pop("tiles", [])] or element.text or ""
    if element.tag == "template":
        item.update(object=item["objects"][0], tileset=item.get("tilesets", [None])[0])
    return item


def parse(data: bytes) -> dict[str, Any]:
    item = _as_json(markup.parse_xml(data)) if _opens_with(text_of(data[:256]), "<") else json.loads(data)
    if "type" not in item:
        item["type"] = "map" if "layers" in item else "world" if "maps" in item else "tileset"
    if item["type"] not in ("map", "tileset", "template", "world"):
        raise Unreadable("It is not a Tiled file.")
    return dict(item)


def _tile_names(tileset: dict[str, Any]) -> Iterator[str]:
    tiles = tileset.get("tiles", [])
    for tile in tiles.values() if isinstance(tiles, dict) else tiles:
        if tile.get("image"):
            yield posixpath.basename(tile["image"]).rpartition(".")[0]


def _is_typescript(source: Source, data: bytes) -> bool:
    return source.extension == "tsx" and markup.xml_root(text_of(data[:4096])) != "tileset"


def inspect(source: Source) -> Inspection:
    data = source.read()
    if _is_typescript(source, data):
        return Inspection(file_type="script")
    item = parse(data)
    found = Inspection(references=distinct(references(data)), file_type="scene")
    sizes = {"tilewidth": "tile_width", "tileheight": "tile_height", "tilecount": "tiles"}
    if item["type"] == "map":
        sizes.update(width="columns", height="rows")
        found.facts["orientation"] = item.get("orientation", "orthogonal")
    elif item["type"] == "tileset":
        found.file_type, found.asset_class = "sprite", "tileset"
        found.text = " ".join(_tile_names(item))
    found.facts.update({fact: int(item[key]) for key, fact in sizes.items() if key in item})
    return found


def preview(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.engines.flat.tiled_drawing import draw

    data = source.read()
    return None if _is_typescript(source, data) else draw(source, parse(data))


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    return rewritten(data, _mentions, changes)
