"""Cutting a readme or a credits file into the passages that each say one thing."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from assetkeep_daemon.licences.known import named_in, refines
from assetkeep_daemon.licences.legal_texts import abridged

MAX_PASSAGE_LENGTH = 2000

FILE_NAME = re.compile(
    r"(?<![\w.-])[\w*-][\w.*-]*\.(?:png|jpe?g|webp|gif|bmp|tga|svg|psd|exr|hdr|dds|ase\w*|wav|ogg|mp3|flac|opus|aiff?"
    r"|mid|gl[bt]f?|fbx|obj|dae|stl|ply|vox|blend|usd[az]?|[to]tf|woff2?|fnt|mp4|webm|zip|tscn|tres|tmx)\b",
    re.IGNORECASE,
)
ADDRESS = re.compile(r"\(?(?:https?://|www\.)[^\s)]*+\)?")

_HEADING = re.compile(
    r"#{1,6}\s+([^#].*)|[=*_\[-]{1,}+\s?(\w[\w &/-]{0,40}?)\s?[=*_\]-]++|(\w[\w &/-]{0,40}):"
)
_RULE = re.compile(r"[-=_*#~+|: ]{3,}")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+|\|")
_FIELD = re.compile(
    r"(?:licen[cs]e|author|artist|creator|source|url|link|title|requirements)[\w ()]{0,8}:", re.I
)
_TITLE = re.compile(
    r"^(?=[ \t*-]*+(?:title|name|asset|file(?:name)?)[ \t*]*+:)", re.IGNORECASE | re.MULTILINE
)
_CLAUSE_END = re.compile(r"(?<=[\w)\]]{2}[.;])\s+|(?<=\d[.;])\s+|,?\s+(?=(?:while|whereas|but|except)\b)|\n")
_WEAK_END = re.compile(r",\s+|\s+and\s+")


class Passage(NamedTuple):
    text: str
    heading: str
    section: int
    listed: bool
    """One of a list of works, rather than a statement about them all."""


def _without_markup(text: str, extension: str) -> str:
    if extension == "rtf":
        text = re.sub(r"\\(?:par|line)\b ?|\\\n", "\n", re.sub(r"(?<!\\)\n", "", text))
        text = re.sub(r"\{\\(?:\*|fonttbl|colortbl)(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+-?\d* ?|[{}]", "", text)
    text = re.sub(r"""<a\s[^<>]*?href=["']([^"'<>]*)[^<>]*>([^<]*)""", r"\2 (\1)", text)
    text = re.sub(r"<li\b[^<>]*>", "\n- ", re.sub(r"</(?:p|h\d|div|ul)>", "\n\n", text))
    text = re.sub(r"</?[a-z][a-z0-9]*+(?:\s[^<>]*)?/?>", " ", text)
    text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)|^\[[^\[\]]*\]: \S+$|^```.*", "", text, flags=re.MULTILINE)
    return html.unescape(re.sub(r"\[([^\[\]]*)\]\(([^()]*)\)", r"\1 (\2)", text))


def _blocks(text: str) -> Iterator[Passage]:
    heading, section, listed, is_under = "", 0, False, False
    lines: list[str] = []
    for raw in [*text.splitlines(), ""]:
        line = raw.strip()[:MAX_PASSAGE_LENGTH]
        rule, bullet = _RULE.fullmatch(line), _BULLET.match(line)
        title = None if bullet or _FIELD.match(line) else _HEADING.fullmatch(line)
        if rule and len(lines) == 1 and len(lines[0]) < 40 and not listed and "|" not in line:
            heading, section = lines[0], section + 1
        if bullet and (
            _FIELD.match(line, bullet.end()) or (listed and raw.startswith(("  ", "\t")) and is_under)
        ):
            line, bullet = line[bullet.end() :], None
        if lines and (not line or rule or bullet or title):
            yield Passage("\n".join(lines)[:MAX_PASSAGE_LENGTH], heading, section, listed)
            lines, listed = [], False
        if title:
            heading, section = title[title.lastindex or 0], section + 1
            yield Passage(heading, "", section, False)
        elif line and not rule:
            if bullet:
                listed, is_under = True, not raw.startswith(("  ", "\t"))
            lines.append(line[bullet.end() :] if bullet else line)


def _families(text: str) -> set[str]:
    terms = {named.terms for named in named_in(text)}
    return {one for one in terms if not any(refines(other, one) for other in terms)}


def _divided(passage: Passage, ends: tuple[re.Pattern[str], ...]) -> Iterator[Passage]:
    """Where a paragraph gives several licences, each clause goes with its own."""
    lines = passage.text.splitlines()
    if len(lines) > 1 and all(FILE_NAME.search(line) for line in lines[1:]) and FILE_NAME.search(lines[0]):
        yield from (passage._replace(text=line, listed=True) for line in lines)
    elif passage.listed or not ends or len(_families(passage.text)) < 2:
        yield passage
    else:
        pending = ""
        for clause in ends[0].split(passage.text):
            pending = f"{pending}\n{clause}".strip()
            if named_in(clause):
                yield from _divided(passage._replace(text=pending), ends[1:])
                pending = ""
        yield passage._replace(text=pending)


def passages_of(text: str, extension: str) -> Iterator[Passage]:
    text = abridged(_without_markup(text.replace("\r\n", "\n"), extension))
    preamble, *records = _TITLE.split(text)
    if len(records) < 2:
        preamble, records = text, []
    for passage in _blocks(preamble):
        yield from _divided(passage, (_CLAUSE_END, _WEAK_END))
    for record in records:
        lines = (line.strip(" \t*") for line in record[:MAX_PASSAGE_LENGTH].splitlines())
        yield Passage("\n".join(line for line in lines if line and not _RULE.fullmatch(line)), "", -1, True)
