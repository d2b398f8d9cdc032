"""The `.import` and `.uid` files that Godot keeps beside a file."""

import hashlib
import re
from collections.abc import Iterator

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.godot.paths import STRING, UID, named_files
from assetkeep_daemon.formats.engines.identity import ITSELF
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    bytes_of,
    distinct,
    references_in,
    respelled,
    text_of,
)

_OWN_UID = re.compile(rf'^\ufeff?[ \t]*(uid[ \t]*=[ \t]*")?({UID})', re.MULTILINE)
_SOURCE = re.compile(r'(source_file[ \t]*=[ \t]*")[^"\n]*')
_IMPORTED = re.compile(r'("res://\.(?:godot/imported|import)/)[^"\n]*-[0-9a-f]{32}')
_STRING = re.compile(STRING, re.DOTALL)


def _mentions(text: str) -> Iterator[Mention]:
    settings = text.find("[params]")
    for found in _STRING.finditer(text, settings if settings >= 0 else len(text)):
        yield from named_files(found[0], found.start())


def inspect(source: Source) -> Inspection:
    text = text_of(source.read())
    own = _OWN_UID.search(text)
    return Inspection(references=distinct(references_in(_mentions(text))), uid=own[2] if own else "")


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    text = text_of(data)
    text = respelled(text, _mentions(text), changes)
    own = changes.get(ITSELF, ITSELF)
    if own.uid:
        text = _OWN_UID.sub(lambda found: found[0].replace(found[2], own.uid), text, count=1)
    if own.target:
        path = f"res://{own.target}"
        imported = (
            f"{path.rpartition('/')[2]}-{hashlib.md5(path.encode(), usedforsecurity=False).hexdigest()}"
        )
        text = _SOURCE.sub(lambda found: found[1] + path, text, count=1)
        text = _IMPORTED.sub(lambda found: found[1] + imported, text)
    return bytes_of(text)
