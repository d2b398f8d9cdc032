"""Lists of the sprites on a sheet: libGDX and Spine text, Sparrow XML, TexturePacker and Aseprite JSON."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.flat import markup
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    beside,
    distinct,
    references_in,
    rewritten,
    text_of,
)

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_LISTED_SPRITES = 100

_NAME_LINE = re.compile(r"^[\ufeff \t]*+([^:\r\n]*[^:\s])[ \t\r]*$", re.MULTILINE)
_IMAGE_SUFFIX = re.compile(r"\.(png|jpe?g|webp|gif|bmp|tga|ktx2?|ase(prite)?)$", re.IGNORECASE)


def _syntax(text: str) -> str:
    return text[:256].lstrip("\ufeff \t\r\n")[:1]


def _name_lines(text: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each name in a libGDX atlas, and whether it is a page's: the first, and any after an empty line."""
    previous = None
    for line in _NAME_LINE.finditer(text):
        gap = "" if previous is None else text[previous.end() : line.start()]
        yield line, previous is None or (bool(re.search(r"\n\s*\n\Z", gap)) and "." in line[1])
        previous = line


def _mentions(text: str) -> Iterator[Mention]:
    match _syntax(text):
        case "<":
            return markup.xml_mentions(text, lambda tag, _: "imagePath" if tag == "TextureAtlas" else None)
        case "{":
            return markup.json_mentions(text, "image")
    pages = (line for line, is_page in _name_lines(text) if is_page)
    return (Mention(line.span(1), beside(line[1]), lambda new: new.target) for line in pages)


def _json_contents(atlas: dict[str, Any]) -> tuple[list[str], list[str]]:
    sprites: list[str] = []
    for sheet in atlas.get("textures", [atlas]):
        frames = sheet["frames"]
        sprites += frames if isinstance(frames, dict) else (frame.get("filename", "") for frame in frames)
    tags = [tag["name"] for tag in atlas.get("meta", {}).get("frameTags", [])]
    return sprites, [*atlas.get("animations", ()), *tags]


def _contents(data: bytes) -> tuple[list[str], list[str]]:
    """The names of the sprites, and of the animations."""
    match _syntax(text_of(data[:256])):
        case "<":
            return [sprite.get("name") or sprite.get("n", "") for sprite in markup.parse_xml(data)], []
        case "{":
            return _json_contents(json.loads(data))
    text = data.decode(errors="replace")
    return [line[1] for line, is_page in _name_lines(text) if not is_page], []


def inspect(source: Source) -> Inspection:
    data = source.read()
    sprites, animations = _contents(data)
    names = list(dict.fromkeys(_IMAGE_SUFFIX.sub("", name) for name in sprites if name))
    facts: dict[str, Any] = {"sprite_count": len(sprites), "sprites": names[:MAX_LISTED_SPRITES]}
    if animations:
        facts["animations"] = animations
    return Inspection(
        facts,
        text=" ".join(animations + names),
        references=distinct(references(data)),
        file_type="sprite",
        asset_class="spritesheet",
    )


def preview(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.engines.pictures import first_picture

    return first_picture(source, references(source.read()))


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    return rewritten(data, _mentions, changes)
