"""Blender: facts, references, rewriting and the embedded preview."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.blend_file import BlendFile, packed_like
from assetkeep_daemon.formats.models.blend_scene import (
    file_of,
    idle_images,
    is_plain,
    outline_of,
    path_field,
    scene_of,
)
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, scene_facts
from assetkeep_daemon.formats.models.mentions import (
    Edit,
    Mention,
    edited,
    edits_for,
    path_bytes,
    references_in,
)
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Scene
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_IMAGES_LIBRARIES_SOUNDS_FONTS = (b"IM", b"LI", b"SO", b"VF")


def inspect(source: Source) -> Inspection:
    file = BlendFile(source.read())
    return inspection_of(references_in(_mentions(file)), lambda: _facts(file))


def preview(source: Source) -> "Image | None":
    """The embedded picture is small and mostly of the editor, so a plain model is drawn instead."""
    file = BlendFile(source.read())
    embedded = _embedded_preview(file)
    if not embedded:
        return draw_scene(scene_of(file, source))
    with suppress(Unreadable, ValueError, LookupError):
        if is_plain(file):
            return draw_scene(scene_of(file, source)) or embedded
    return embedded


def load(source: Source) -> Scene:
    return scene_of(BlendFile(source.read()), source)


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(BlendFile(data)))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    """A path has a field of fixed size, so nothing else in the file moves."""
    file = BlendFile(data)
    edits = edits_for(_mentions(file), changes, lambda target: b"//" + path_bytes(target))
    if any(len(path) >= end - start for start, end, path in edits):
        raise Unreadable("A new path is too long for a Blender file to hold.")
    padded = [Edit(start, end, path.ljust(end - start, b"\0")) for start, end, path in edits]
    return packed_like(data, edited(file.data, padded)) if edits else data


def _mentions(file: BlendFile) -> Iterator[Mention]:
    idle = idle_images(file)
    for code in _IMAGES_LIBRARIES_SOUNDS_FONTS:
        for item in file.named(code):
            if reference := file_of(item):
                yield Mention(reference._replace(optional=item in idle), *item.span(path_field(item)))


def _facts(file: BlendFile) -> Facts:
    return scene_facts(
        outline_of(file),
        materials=len(file.blocks[b"MA"]),
        rigged=bool(file.blocks[b"AR"]),
        animations=[
            action.part("id").text("name")[2:].decode(errors="replace") for action in file.named(b"AC")
        ],
    )


def _embedded_preview(file: BlendFile) -> "Image | None":
    from PIL import Image

    for block in file.blocks[b"TEST"]:
        width, height = struct.unpack_from(f"{file.order}2I", file.data, block.start)
        if 0 < 4 * width * height <= block.length - 8:
            pixels = file.data[block.start + 8 : block.start + block.length]
            return Image.frombytes("RGBA", (width, height), pixels, "raw", "RGBA", 0, -1)
    return None
