"""USD in its text form: references and rewriting. The binary form is only listed."""

import re
from collections.abc import Iterator, Mapping

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.mentions import (
    Edit,
    Mention,
    edited,
    edits_for,
    path_bytes,
    path_reference,
    references_in,
)

# Comments and strings are matched only so that an @ inside one is passed over.
_TOKEN = re.compile(
    rb"""@@@([^\n]*?)(?:@@@|$)|@([^@\n]*+)@|#[^\n]*+|"{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)"""
    rb"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?""",
    re.MULTILINE,
)
_TILE, _FIRST_TILE = "<UDIM>", "1001"
_LATER_TILES = range(1002, 1101)


def inspect(source: Source) -> Inspection:
    with source.open() as file:
        if not _is_text(file.read(64)):
            return Inspection()
    return Inspection(references=list(dict.fromkeys(references(source.read()))))


def references(data: bytes) -> list[Reference]:
    found = []
    for reference in references_in(_mentions(data)):
        found.append(_first_tile(reference))
        if _TILE in reference.target:
            tiles = (reference.target.replace(_TILE, str(number)) for number in _LATER_TILES)
            found += [Reference(tile, optional=True) for tile in tiles]
    return found


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    mentions = list(_mentions(data))
    wanted = dict(changes)
    for reference in references_in(mentions):
        if _TILE in reference.target and (new := changes.get(_first_tile(reference))):
            wanted[reference] = Reference(_TILE.join(new.target.rsplit(_FIRST_TILE, 1)))
    edits = []
    for start, end, path in edits_for(mentions, wanted, _spelled):
        needs_fence = b"@" in path and not data.endswith(b"@@@", 0, start)
        edits.append(Edit(start, end, b"@@%s@@" % path if needs_fence else path))
    return edited(data, edits)


def _spelled(target: str) -> bytes:
    """Without a leading dot, USD would look along its search paths as well."""
    return path_bytes(target if target.startswith(("./", "../", "/")) else f"./{target}")


def _first_tile(reference: Reference) -> Reference:
    return Reference(reference.target.replace(_TILE, _FIRST_TILE))


def _is_text(data: bytes) -> bool:
    return b"#usda" in data[:64]


def _mentions(data: bytes) -> Iterator[Mention]:
    if _is_text(data):
        for match in _TOKEN.finditer(data):
            if group := match.lastindex:
                # In `kit.usdz[wood.png]`, the file is the package.
                path = match[group].partition(b"[")[0] if match[group].endswith(b"]") else match[group]
                yield Mention(path_reference(path), match.start(group), match.start(group) + len(path))
