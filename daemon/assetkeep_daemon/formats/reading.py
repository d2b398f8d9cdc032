"""Reading and drawing any file, whatever its format and however damaged."""

import errno
import io
import json
import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import xxhash

from assetkeep_daemon.formats.base import Inspection, Source, Trait
from assetkeep_daemon.formats.classify import classify
from assetkeep_daemon.formats.registry import format_of
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.operations.shapes import Colour
from assetkeep_shared.text import plain

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_HASHED_BYTES = 256 * 2**20
"""A longer file's digest comes from its size and from samples spread over it."""
MAX_FACTS_BYTES = 3000
MAX_TEXT_LENGTH = 20_000
_HELD_BYTES = 4 * 2**20
_SAMPLES, _SAMPLE_BYTES = 64, 2**18

log = logging.getLogger(__name__)


class Preview(NamedTuple):
    image: bytes
    """WebP. A small picture keeps its own size, and is enlarged when shown."""
    colours: list[Colour]
    look: bytes
    facts: dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Held(Source):
    """A small file in memory, where opening it again is free and a false length allocates nothing."""

    data: bytes = b""

    def open(self) -> BinaryIO:
        return io.BytesIO(self.data)


def inspect(path: str) -> Inspection:
    """A bad file gives a `problem`. Only one that cannot be reached raises, with `OSError`."""
    known = format_of(path)
    found, digest = Inspection(), 0
    try:
        with blaming(Source(path)):
            source = _held(Source(path))
            digest = _digest(source)
            if known.module:
                found = known.reader.inspect(source)
    except Unreadable as error:
        found.problem = str(error)
    found.digest = digest
    classify(path, found)
    found.facts = _capped(found.facts)
    found.text = plain(found.text, MAX_TEXT_LENGTH)
    found.problem = plain(found.problem, 300)
    return found


def digest_of(path: str) -> int:
    """As `inspect` gives it, without parsing anything."""
    with suppress(OSError, Unreadable):
        return _digest(Source(path))
    return 0


def draw(source: Source) -> Preview | None:
    """None where there is nothing to show. Raises `Unreadable`, or `OSError` as `inspect` does."""
    from assetkeep_daemon.render import colours, looks, thumbnail

    file_type = format_of(source.name).file_type
    if file_type in ("document", "script"):
        return None
    picture = _picture(source)
    if picture is None:
        return None
    with blaming(source):
        small = thumbnail.miniature(picture)
    subject = looks.subject(small)
    return Preview(
        thumbnail.as_stored(small),
        [] if file_type in ("audio", "font") else colours.main_colours(subject),
        looks.look_of(subject),
        {"alpha": small.mode == "RGBA"}
        if picture.info.get("shows_file") == source.path
        else picture.info.get("facts", {}),
    )


def _picture(source: Source) -> "Image | None":
    known = format_of(source.name)
    try:
        with blaming(source):
            picture = known.reader.preview(_held(source)) if Trait.PREVIEW in known.traits else None
    except Unreadable:
        if picture := _packaged_picture(source):
            return picture
        raise
    return picture or _packaged_picture(source)


def _packaged_picture(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.images.decoding import decode
    from assetkeep_daemon.render.thumbnail import SIDE
    from assetkeep_daemon.sources.packages import embedded_preview

    data = embedded_preview(source.path)
    return decode(data, SIDE) if data else None


@contextmanager
def blaming(source: Source) -> Iterator[None]:
    """Readers and their libraries fail on bad bytes in countless ways, which all mean the same to a user."""
    try:
        yield
    except MemoryError:
        raise Unreadable("Reading it takes more memory than is allowed.") from None
    except Exception as error:
        # Decoders raise OSError with no number, and a wild offset gives EINVAL.
        if isinstance(error, ImportError) or (
            isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)
        ):
            raise
        log.debug("Could not read %r", source.path, exc_info=True)
        raise Unreadable(_reason(source, error)) from error


def _reason(source: Source, error: Exception) -> str:
    with suppress(OSError, Unreadable), source.open() as file:
        if not (start := file.read(64)):
            return "It is empty."
        if start.startswith(b"version https://git-lfs"):
            return "It is only a Git LFS pointer; run `git lfs pull` to fetch the file."
    if isinstance(error, Unreadable):
        return str(error)
    return f"It is damaged, cut short or not really in {source.extension.upper()} format."


def _held(source: Source) -> Source:
    with source.open() as file:
        if file.seek(0, io.SEEK_END) > _HELD_BYTES:
            return source
        file.seek(0)
        return _Held(source.path, source.links, source.companions, file.read())


def _digest(source: Source) -> int:
    digest = xxhash.xxh3_64()
    with source.open() as file:
        for piece in _pieces(file):
            digest.update(piece)
    return int.from_bytes(digest.digest(), signed=True) or 1


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if size <= MAX_HASHED_BYTES:
        yield from iter(lambda: file.read(2**20), b"")
        return
    yield size.to_bytes(8)
    for sample in range(_SAMPLES + 1):
        file.seek((size - _SAMPLE_BYTES) * sample // _SAMPLES)
        yield file.read(_SAMPLE_BYTES)


def _capped(facts: dict[str, Any]) -> dict[str, Any]:
    for items, letters in ((100, 500), (50, 300), (24, 120), (12, 60), (4, 40), (1, 20)):
        kept = {plain(key, 60): _cleaned(value, items, letters) for key, value in facts.items()}
        if len(json.dumps(kept, ensure_ascii=False).encode()) <= MAX_FACTS_BYTES:
            break
    return {key: value for key, value in kept.items() if value is not None}


def _cleaned(value: Any, items: int, letters: int) -> Any:
    match value:
        case None | int():
            return value
        case str():
            return plain(value, letters)
        case float():
            return float(value) if math.isfinite(value) else None
        case dict():
            pairs = list(value.items())[:items]
            return {plain(str(key), letters): _cleaned(item, items, letters) for key, item in pairs}
        case list() | tuple():
            return [_cleaned(item, items, letters) for item in value[:items]]
    return _cleaned(value.tolist() if hasattr(value, "tolist") else str(value), items, letters)
