"""BMFont's descriptions of a font on image pages, as text, XML or binary."""

import re
import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.engines.cursor import Cursor
from assetkeep_daemon.formats.engines.flat import markup
from assetkeep_daemon.formats.engines.mentions import (
    Changes,
    Mention,
    beside,
    bytes_of,
    distinct,
    references_in,
    rewritten,
    text_of,
)
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_BINARY = b"BMF\x03"
_INFO, _COMMON, _PAGES, _GLYPHS = 1, 2, 3, 4
_ROW = re.compile(r"\b(info|common|char)\s((?:\s*+\w++\s*+=\s*+(?:\"[^\"\n]*+\"|[^\s>]*+))*+)")
_SETTING = re.compile(r"""(\w+)\s*=\s*(?:"([^"\n]*)"|([^\s>]*))""")
_PAGE = re.compile(r'^[ \t]*page\s[^\n]*?file=(?:"([^"\n]+)"|(\S+))', re.MULTILINE)
_SPECIMEN = ("ABCDEFG", "abcdefgh", "01234567")


class _Glyph(NamedTuple):
    id: int
    x: int
    y: int
    width: int
    height: int
    xoffset: int
    yoffset: int
    xadvance: int
    page: int


class _Font(NamedTuple):
    family: str
    line_height: int
    glyphs: list[_Glyph]


def _blocks(data: bytes) -> dict[int, bytes]:
    cursor, blocks = Cursor(data, len(_BINARY)), {}
    while cursor.position < len(data):
        kind, size = cursor.fields("BI")
        blocks[kind] = cursor.take(size)
    return blocks


def _parse(data: bytes) -> _Font:
    if data.startswith(_BINARY):
        blocks = _blocks(data)
        glyphs = [_Glyph(*row) for row in struct.iter_unpack("<I4H3hBx", blocks[_GLYPHS])]
        family = blocks[_INFO][14:].rstrip(b"\0").decode(errors="replace")
        return _Font(family, Cursor(blocks[_COMMON]).number("H"), glyphs)
    general, glyphs = {}, []
    for kind, row in _ROW.findall(data.decode(errors="replace")):
        settings = {name: quoted or bare.strip("'/") for name, quoted, bare in _SETTING.findall(row)}
        if kind == "char":
            glyphs.append(_Glyph(*(int(float(settings.get(name, 0))) for name in _Glyph._fields)))
        else:
            general.update(settings)
    if not glyphs:
        raise Unreadable("It is not a BMFont file.")
    return _Font(general.get("face", ""), int(float(general.get("lineHeight", 0))), glyphs)


def _mentions(text: str) -> Iterator[Mention]:
    if markup.xml_root(text[:4096]) == "font":
        yield from markup.xml_mentions(text, lambda tag, _: "file" if tag == "page" else None)
    for page in _PAGE.finditer(text):
        if page[1]:
            yield Mention(page.span(1), beside(page[1]), lambda new: new.target)
        else:
            yield Mention(page.span(2), beside(page[2]), lambda new: f'"{new.target}"')


def inspect(source: Source) -> Inspection:
    data = source.read()
    font = _parse(data)
    facts = {"family": font.family, "line_height": font.line_height, "glyphs": len(font.glyphs)}
    return Inspection(facts, font.family, distinct(references(data)), file_type="font")


def preview(source: Source) -> "Image | None":
    from assetkeep_daemon.formats.engines.pictures import Collage, Pictures

    data = source.read()
    font, pages, pictures, collage = _parse(data), references(data), Pictures(), Collage()
    by_id = {glyph.id: glyph for glyph in font.glyphs if glyph.width and glyph.page < len(pages)}
    lines = [[by_id[ord(letter)] for letter in line if ord(letter) in by_id] for line in _SPECIMEN]
    for row, line in enumerate(list(filter(None, lines)) or [list(by_id.values())[:8]]):
        pen = 0
        for glyph in line:
            box = (glyph.x, glyph.y, glyph.width, glyph.height)
            piece = pictures.part(source.follow(pages[glyph.page]), box)
            collage.add(piece, pen + glyph.xoffset, row * font.line_height + glyph.yoffset)
            pen += glyph.xadvance
    return collage.draw()


def references(data: bytes) -> list[Reference]:
    if data.startswith(_BINARY):
        return [beside(text_of(name)) for name in _blocks(data)[_PAGES].split(b"\0") if name]
    return references_in(_mentions(text_of(data)))


def rewrite(data: bytes, changes: Changes) -> bytes:
    if not data.startswith(_BINARY):
        return rewritten(data, _mentions, changes)
    names = [bytes_of(changes.get(page, page).target) + b"\0" for page in references(data)]
    if len(set(map(len, names))) > 1:
        raise Unreadable("The pages of a binary BMFont file must have names of one length.")
    blocks = _blocks(data) | {_PAGES: b"".join(names)}
    return _BINARY + b"".join(struct.pack("<BI", kind, len(block)) + block for kind, block in blocks.items())
