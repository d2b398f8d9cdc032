"""LDtk's projects, and the levels that it saves in files of their own."""

import json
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
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_PATH_KEYS = "relPath|bgRelPath|externalRelPath|__tilesetRelPath"


def _from_level(mention: Mention) -> Mention:
    """A level's paths start from the project's folder, which is the one above."""

    def spell(new: Reference) -> str:
        if not new.target.startswith("../"):
            raise Unreadable("An LDtk level cannot refer to a file in its own folder.")
        return mention.spell(beside(new.target.removeprefix("../")))

    return Mention(mention.span, beside(f"../{mention.reference.target}"), spell)


def _mentions(text: str) -> Iterator[Mention]:
    mentions = markup.json_mentions(text, _PATH_KEYS)
    return mentions if '"defs"' in text else map(_from_level, mentions)


def levels_of(project: dict[str, Any]) -> list[dict[str, Any]]:
    if "defs" not in project:
        return [project]
    return [level for world in (project, *project.get("worlds", [])) for level in world["levels"]]


def inspect(source: Source) -> Inspection:
    data = source.read()
    names = [level["identifier"] for level in levels_of(json.loads(data))]
    return Inspection({"levels": len(names)}, references=distinct(references(data)), file_type="scene")


def preview(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.engines.flat.ldtk_drawing import draw

    return draw(source, json.loads(source.read()))


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    return rewritten(data, _mentions, changes)
