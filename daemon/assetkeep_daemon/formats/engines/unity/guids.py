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
_OF_ENGINE = (
    # The Universal Render Pipeline's lit and unlit shaders, and the script that marks each of its materials.
    "933532a4fcc9baf4fa0491de14d08ed7",
    "650dd9526735d5b46b79224bc6e94025",
    "d0353a89b1f911e48b9e16bdc9f2e058",
    # Its lit and unlit materials for sprites.
    "a97c105638bdf8b4a8650670310a4cd3",
    "9dfc825aed78fcd4ba02077103263b40",
    # Its additions to each camera and light.
    "a79441f348de89743a2939f4d699eac1",
    "474bcb49853aa07438625e644c072ee6",
    # The UI library, up to Unity 2019.1.
    "f70555f144d8491a825f0804e09c671c",
    "f5f67c52d1564df4a8936ccd202a3bd8",
    # Since then: Image, Text, Button, CanvasScaler, GraphicRaycaster, EventSystem and its input module.
    "fe87c0e1cc204ed48ad3b37840f39efc",
    "5f7201a12d95ffc409449d95f23cf332",
    "4e29b1a8efbd4b44bb3f3716e73f07ff",
    "0cd44c1031e13a943bb63640046fad76",
    "dc42784cf147c0c48a680349fa168899",
    "76c392e42b5098c458856cdf6ecaaaa1",
    "4f231c4fb786f3946a6b90b886c48677",
)


def reference_to(guid: str, optional: bool = False) -> Reference | None:
    is_engines = guid.startswith(_BUILT_IN) or guid in _OF_ENGINE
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
