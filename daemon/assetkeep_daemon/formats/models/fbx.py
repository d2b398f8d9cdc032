"""FBX, binary and text, from version 6: facts, references and rewriting."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, scene_facts
from assetkeep_daemon.formats.models.fbx_document import PATH_RECORDS, Document, file_of
from assetkeep_daemon.formats.models.fbx_scene import outline_of, scene_of
from assetkeep_daemon.formats.models.fbx_tree import with_strings
from assetkeep_daemon.formats.models.mentions import Mention, edits_for, path_bytes, references_in
from assetkeep_daemon.formats.models.unity_remap import remapped
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image


def inspect(source: Source) -> Inspection:
    document = Document(source.read())
    return inspection_of(references_in(_mentions(document)), lambda: _facts(document))


def preview(source: Source) -> "Image | None":
    return draw_scene(remapped(load(source), source))


def load(source: Source) -> Scene:
    return scene_of(Document(source.read()), source)


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(Document(data)))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    return with_strings(data, edits_for(_mentions(Document(data)), changes, path_bytes))


def _facts(document: Document) -> Facts:
    objects = document.objects
    return scene_facts(
        outline_of(document),
        materials=len(objects[b"Material"]),
        rigged=any(
            item.values[-1] in (b"Skin", b"LimbNode", b"Limb")
            for item in objects[b"Deformer"] + objects[b"Model"]
        ),
        animations=document.animations(),
    )


def _mentions(document: Document) -> Iterator[Mention]:
    """A file is named in several places, and importers differ in which they believe."""
    for item in document.objects[b"Texture"] + document.objects[b"Video"]:
        reference = file_of(item)
        # Some exporters write a bare folder for a texture that has no image.
        if reference in document.embedded or reference.target.rpartition("/")[2] in ("", ".", ".."):
            continue
        properties = item.below(b"Properties70") + item.below(b"Properties60")
        places = [record for record in item.children if record.name in PATH_RECORDS]
        places += [record for record in properties if record.values[0] in (b"Path", b"RelPath")]
        yield from (Mention(reference, *span) for place in places if (span := place.last_string_span()))
