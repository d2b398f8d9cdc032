"""The places in a file's bytes where it names other files."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.sources.naming import disk_path, library_name
from assetkeep_shared.errors import Unreadable

_FILE_SCHEME = re.compile(r"^file:(?://)?(?:/(?=[a-z]:))?", re.IGNORECASE)
_NO_FILE = re.compile(r"data:|https?://", re.IGNORECASE)


class Mention(NamedTuple):
    reference: Reference
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes


def path_reference(path: bytes) -> Reference:
    return Reference(library_name(path.decode(errors="surrogateescape")).replace("\\", "/"))


def path_bytes(target: str) -> bytes:
    if "\n" in target or "\r" in target:
        raise Unreadable("It cannot name a file whose name has a line break.")
    return disk_path(target).replace(os.sep, "/").encode(errors="surrogateescape")


def uri_reference(uri: str) -> Reference:
    return path_reference(unquote_to_bytes(_FILE_SCHEME.sub("", uri).encode(errors="replace")))


def uri_bytes(target: str) -> bytes:
    return quote(path_bytes(target)).encode()


def references_in(mentions: Iterable[Mention]) -> list[Reference]:
    """In order, with repeats. What is on the web or spelt out in the address itself is no file."""
    named = (mention.reference for mention in mentions)
    return [reference for reference in named if reference.target and not _NO_FILE.match(reference.target)]


def edits_for(
    mentions: Iterable[Mention], changes: Mapping[Reference, Reference], spell: Callable[[str], bytes]
) -> list[Edit]:
    return sorted(
        Edit(start, end, spell(changes[reference].target))
        for reference, start, end in mentions
        if changes.get(reference, reference) != reference
    )


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    pieces: list[bytes] = []
    position = 0
    for start, end, replacement in sorted(edits):
        pieces += data[position:start], replacement
        position = end
    return b"".join([*pieces, data[position:]])
