"""COLLADA: facts, references and rewriting."""

from collections.abc import Mapping
from typing import TYPE_CHECKING
from xml.parsers import expat

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.dae_scene import Document
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, scene_facts
from assetkeep_daemon.formats.models.mentions import (
    Mention,
    edited,
    edits_for,
    references_in,
    uri_bytes,
    uri_reference,
)
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Scene
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_IMAGE_PATHS = (["image", "init_from"], ["init_from", "ref"])


def inspect(source: Source) -> Inspection:
    data = source.read()
    return inspection_of(references(data), lambda: _facts(Document(data, source)))


def preview(source: Source) -> "Image | None":
    return draw_scene(load(source))


def load(source: Source) -> Scene:
    return Document(source.read(), source).scene(detailed=True)


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(data))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    edits = edits_for(_mentions(data), changes, uri_bytes)
    if edits and b"\0" in data[:4]:
        raise Unreadable("It is in UTF-16, in which its paths cannot be changed.")
    return edited(data, edits)


def _facts(document: Document) -> Facts:
    root = document.root
    clips = [clip.get("name") or clip.get("id", "") for clip in root.iter("animation_clip")]
    moves = root.find("library_animations//channel") is not None
    return scene_facts(
        document.scene(detailed=False),
        materials=len(root.findall("library_materials/material")),
        rigged=root.find("library_controllers/controller/skin") is not None,
        animations=clips or (["Animation"] if moves else []),
    )


def _mentions(data: bytes) -> list[Mention]:
    parser = expat.ParserCreate()
    mentions: list[Mention] = []
    inside: list[str] = []
    text: list[str] = []
    opened = 0

    def start(name: str, _: object) -> None:
        nonlocal opened
        inside.append(name)
        text.clear()
        opened = parser.CurrentByteIndex
        parser.CharacterDataHandler = text.append if inside[-2:] in _IMAGE_PATHS else None

    def end(_: str) -> None:
        if uri := "".join(text).strip():
            mentions.append(
                Mention(uri_reference(uri), data.index(b">", opened) + 1, parser.CurrentByteIndex)
            )
        inside.pop()
        text.clear()
        parser.CharacterDataHandler = None

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(data, True)
    return mentions
