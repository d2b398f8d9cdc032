"""The GUIDs in Unity's text files. Alone, it reads `.meta` files and those that only refer to others."""

import re
from collections.abc import Callable, Iterator

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.identity import ITSELF
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    distinct,
    references_in,
    rewritten,
    text_of,
)

# YAML, JSON quoted inside JSON (shader graphs) and URLs (UI documents) each punctuate it in their own way.
_GUID = re.compile(r'(?:guid|GUID)[\\"]*+[ \t]*+[:=][\s\\"]*+([0-9a-fA-F]{32})\b')
_AFTER_FILE_ID = re.compile(r'fileID[\\":= ]+-?\d+(?:,|&|&amp;)[\s\\"]*\Z')
_BUILT_IN = "0" * 16
# The Universal Render Pipeline's lit and unlit shaders, and the script that marks each of its materials.
_OF_PIPELINE = (
    "933532a4fcc9baf4fa0491de14d08ed7",
    "650dd9526735d5b46b79224bc6e94025",
    "d0353a89b1f911e48b9e16bdc9f2e058",
)


def reference_to(guid: str, optional: bool = False) -> Reference | None:
    is_engines = guid.startswith(_BUILT_IN) or guid in _OF_PIPELINE
    return None if is_engines else Reference("", guid.lower(), "unity", optional)


def _mentions(text: str) -> Iterator[Mention]:
    for found in _GUID.finditer(text):
        start = found.start()
        if text[start - 1 : start] == "\n" and found[0].startswith("guid"):
            yield Mention(found.span(1), ITSELF, _speller(found[1]))
            continue
        # Without a file id it may be any kind of id, so nothing is missed if no file has it.
        optional = not _AFTER_FILE_ID.search(text, max(0, start - 80), start)
        if reference := reference_to(found[1], optional):
            yield Mention(found.span(1), reference, _speller(found[1]))


def _speller(guid: str) -> Callable[[Reference], str]:
    return lambda new: new.uid or guid


def inspect(source: Source) -> Inspection:
    text = text_of(source.read())
    mentions = list(_mentions(text))
    own = (text[slice(*mention.span)].lower() for mention in mentions if mention.reference == ITSELF)
    return Inspection(references=distinct(references_in(mentions)), uid=next(own, ""))


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    return rewritten(data, _mentions, changes)
