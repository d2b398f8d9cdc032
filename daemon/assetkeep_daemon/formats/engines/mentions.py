"""Where references stand in a text, so that one search serves both to list and to rewrite them."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.identity import ITSELF
from assetkeep_daemon.sources.naming import library_name

Changes = Mapping[Reference, Reference]


class Mention(NamedTuple):
    span: tuple[int, int]
    reference: Reference
    spell: Callable[[Reference], str]
    """What would stand in the span for another reference."""


def text_of(data: bytes) -> str:
    """Loses nothing, whatever the encoding, so that a rewritten file keeps its other bytes."""
    return data.decode(errors="surrogateescape")


def bytes_of(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def beside(path: str, optional: bool = False) -> Reference:
    return Reference(library_name(path.replace("\\", "/")), optional=optional)


def references_in(mentions: Iterable[Mention]) -> list[Reference]:
    return [mention.reference for mention in mentions if mention.reference != ITSELF]


def distinct(references: Iterable[Reference]) -> list[Reference]:
    return list(dict.fromkeys(references))


def respelled(text: str, mentions: Iterable[Mention], changes: Changes) -> str:
    pieces, done = [], 0
    for (start, end), reference, spell in mentions:
        changed = changes.get(reference, reference)
        if changed != reference:
            pieces += [text[done:start], spell(changed)]
            done = end
    return "".join([*pieces, text[done:]])


def rewritten(data: bytes, find: Callable[[str], Iterable[Mention]], changes: Changes) -> bytes:
    text = text_of(data)
    return bytes_of(respelled(text, find(text), changes))
