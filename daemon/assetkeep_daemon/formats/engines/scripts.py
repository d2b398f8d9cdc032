"""The files that scripts and shaders load or include, in Godot and in Unity."""

import re
from collections.abc import Iterable, Iterator

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.godot.paths import named_files, string_mention
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    beside,
    distinct,
    references_in,
    rewritten,
    text_of,
)

_CODE = re.compile(
    r"(?:(?P<keyword>\#[ \t]*include|\bextends|(?:\bpreload|@icon|\b[Ll]oad(?:<\w+>)?)\s*+\()\s*+)?"
    r"""(?P<quote>["'])(?P<string>(?:(?!(?P=quote))[^\\\n]|\\.)*+)(?P=quote)?(?P<joined>[ \t]*[+%.])?"""
    r"|(?:\#|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
)
_OWN_CLASS = re.compile(r"\bclass_name[ \t]++(\w+)")
_CLASS = re.compile(r"(?<![\w.$%/])[A-Z]\w*+")


def _include(path: str, start: int) -> Mention:
    """Optional, because most of what a Unity shader includes comes with the engine."""
    reference = beside(path, optional=True)
    if path.startswith("Assets/"):
        reference = reference._replace(anchor="unity")
    return Mention((start, start + len(path)), reference, lambda new: new.target)


def _named(keyword: str, path: str, start: int) -> Iterable[Mention]:
    is_include, has_scheme = keyword.startswith("#"), "://" in path
    if is_include and not has_scheme and not path.endswith(".gdshaderinc"):
        return [_include(path, start)]
    is_relative = not has_scheme and keyword.startswith(("#", "extends", "preload", "@icon"))
    if is_relative or (keyword and path.startswith(("res://", "uid://"))):
        return [string_mention(path, start, optional=False)]
    return named_files(path, start)


def _quoted(mention: Mention, quote: str) -> Mention:
    return mention._replace(spell=lambda new: mention.spell(new).replace(quote, f"\\{quote}"))


def _mentions(text: str) -> Iterator[Mention]:
    for found in _CODE.finditer(text):
        if found["string"] and not found["joined"]:
            for mention in _named(found["keyword"] or "", found["string"], found.start("string")):
                yield _quoted(mention, found["quote"])


def inspect(source: Source) -> Inspection:
    data = source.read()
    found = Inspection(references=distinct(references(data)))
    if source.extension == "gd":
        code = _CODE.sub(" ", text_of(data))
        own = _OWN_CLASS.search(code)
        found.facts = {"class_name": own[1]} if own else {}
        names = sorted(set(_CLASS.findall(code)) - {own and own[1]})
        # Optional, because most of the classes that a script uses are the engine's.
        found.references += [Reference(name, anchor="class", optional=True) for name in names]
    return found


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    return rewritten(data, _mentions, changes)
