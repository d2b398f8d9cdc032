"""The files that scripts and shaders load or include, in Godot and in Unity."""

import re
from collections.abc import Iterator

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.godot.paths import named_files, string_mention
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    beside,
    distinct,
    read_whole,
    references_in,
    rewritten,
    text_of,
)

_CODE = re.compile(
    r"(?:(?P<keyword>\#[ \t]*include|\bextends|(?:\bpreload|@icon|\b[Ll]oad(?:<\w+>)?)\s*+\()\s*+)?"
    r"""(?P<quote>["'])(?P<string>(?:(?!(?P=quote))[^\\\n]|\\.)*+)(?P=quote)?(?P<joined>[ \t]*[+%.])?"""
    r"|(?:\#|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
)


def _include(path: str, start: int) -> Mention:
    """Optional, because most of what a Unity shader includes comes with the engine."""
    reference = beside(path, optional=True)
    if path.startswith("Assets/"):
        reference = reference._replace(anchor="unity")
    return Mention((start, start + len(path)), reference, lambda new: new.target)


def _mentions(text: str) -> Iterator[Mention]:
    for found in _CODE.finditer(text):
        path, keyword, start = found["string"], found["keyword"] or "", found.start("string")
        if not path or found["joined"]:
            continue
        if keyword.startswith("#") and not path.endswith(".gdshaderinc") and "://" not in path:
            yield _include(path, start)
        elif (keyword and path.startswith(("res://", "uid://"))) or (
            keyword.startswith(("#", "extends", "preload", "@icon")) and "://" not in path
        ):
            yield string_mention(path, start, optional=False)
        else:
            yield from named_files(path, start)


def inspect(source: Source) -> Inspection:
    return Inspection(references=distinct(references(read_whole(source))))


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    return rewritten(data, _mentions, changes)
