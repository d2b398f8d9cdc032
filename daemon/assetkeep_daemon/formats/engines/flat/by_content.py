"""`.json` and `.xml` files, of which some are maps, atlases or fonts."""

import re
from typing import TYPE_CHECKING, cast

from assetkeep_daemon.formats.base import Inspection, Reader, Reference, Source
from assetkeep_daemon.formats.engines.flat import atlases, bitmap_fonts, ldtk, markup, tiled
from assetkeep_daemon.formats.engines.mentions import Changes, text_of

if TYPE_CHECKING:
    from PIL.Image import Image

_TELLING_BYTES = 65_536

# An element that is the root, then others that must be there. For JSON, keys that must all be there.
_XML = (
    (atlases, "TextureAtlas", ()),
    (bitmap_fonts, "font", ("<common", "<page")),
    (tiled, "map", ("tilewidth=",)),
    (tiled, "tileset", ("tilewidth=",)),
)
_JSON = (
    (ldtk, ("__header__", "fileType", "appAuthor")),
    (tiled, ("tilewidth", "tileheight", "tilesets")),
    (tiled, ("tilewidth", "tileheight", "tilecount")),
    (atlases, ("frames", "frame", "image")),
)


def _reader(ends: bytes) -> Reader | None:
    text = text_of(ends).lstrip("\ufeff \t\r\n")
    if text.startswith("<"):
        root = markup.xml_root(text)
        found = (module for module, tag, marks in _XML if root == tag and all(mark in text for mark in marks))
    elif text.startswith("{"):
        keys = set(re.findall(r'"(\w+)"\s*:', text))
        found = (module for module, needed in _JSON if keys.issuperset(needed))
    else:
        return None
    return cast(Reader | None, next(found, None))


def _reader_of_data(data: bytes) -> Reader | None:
    return _reader(data[:_TELLING_BYTES] + data[_TELLING_BYTES:][-_TELLING_BYTES:])


def _reader_of(source: Source) -> Reader | None:
    """Reads only the two ends, so that a large file of other data costs nothing."""
    with source.open() as file:
        start = file.read(_TELLING_BYTES)
        file.seek(max(len(start), file.seek(0, 2) - _TELLING_BYTES))
        return _reader(start + file.read())


def inspect(source: Source) -> Inspection:
    reader = _reader_of(source)
    return reader.inspect(source) if reader else Inspection()


def preview(source: Source) -> "Image | None":
    reader = _reader_of(source)
    return reader.preview(source) if reader else None


def references(data: bytes) -> list[Reference]:
    reader = _reader_of_data(data)
    return reader.references(data) if reader else []


def rewrite(data: bytes, changes: Changes) -> bytes:
    reader = _reader_of_data(data)
    return reader.rewrite(data, changes) if reader else data
