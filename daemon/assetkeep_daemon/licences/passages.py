"""Cutting a readme or a credits file into the passages that each say one thing."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from assetkeep_daemon.licences import subjects
from assetkeep_daemon.licences.known import named_in, refines
from assetkeep_daemon.licences.legal_texts import abridged
from assetkeep_daemon.licences.markup import plain_lines

MAX_PASSAGE_LENGTH = 4000

LICENCE_FIELD = re.compile(r"^\W*+licen[cs]e[\w ()]{0,8}:", re.IGNORECASE | re.MULTILINE)

_HEADING = re.compile(
    r"#{1,6} ++([^#].*)|[=\[-]++ ?(\w[\w &/-]{0,40}?) ?[=\]-]++|= (\w.*)|(\w[\w &/-]{0,40}):"
)
_LEAD_IN = re.compile(
    r"(?:for (?:more|further)|see|you are free to|under the following)\b.*:$", re.IGNORECASE
)
_RULE = re.compile(r"[-=_*#~+ ]{3,}")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s++")
_FIELD = re.compile(
    r"(?:original )?(?:licen[cs]e|author|artist|creator|source|url|link|title|requirement|file|note|used"
    r"|attribution|copyright)[\w ()]{0,8}:",
    re.IGNORECASE,
)
_TITLE = re.compile(r"^(?=[ \t*-]*+(?:title|name|asset|file(?:name)?)[ \t]*+:)", re.IGNORECASE | re.MULTILINE)
_CLAUSE_END = re.compile(r"(?<=[\w)\]]{2}[.;])\s+|(?<=\d[.;])\s+|,?\s(?=(?:while|whereas|but|except)\b)|\n")
_WEAK_END = re.compile(r",\s+|\sand\s+")


class Passage(NamedTuple):
    text: str
    heading: str = ""
    section: int = -1
    listed: bool = False
    """An item of a list."""
    is_record: bool = False
    """All that a file says of one of several works."""


def _blocks(text: str) -> Iterator[Passage]:
    heading, section, listed, depth = "", 0, False, 0
    lines: list[str] = []
    for raw in [*text.split("\n"), ""]:
        line, indent = raw.strip()[:MAX_PASSAGE_LENGTH], len(raw) - len(raw.lstrip())
        rule, bullet = _RULE.fullmatch(line), _BULLET.match(line)
        title = None if bullet or _FIELD.match(line) or _LEAD_IN.match(line) else _HEADING.fullmatch(line)
        if bullet:
            line = line[bullet.end() :]
            # A field or a sub-item belongs to what stands above it.
            bullet = None if _FIELD.match(line) or (listed and indent > depth) else bullet
        if rule and len(lines) == 1 and len(lines[0]) < 40 and not listed:
            heading, section = lines[0], section + 1
        if lines and (not line or rule or bullet or title):
            yield Passage("\n".join(lines)[:MAX_PASSAGE_LENGTH], heading, section, listed)
            lines, listed = [], False
        if title:
            heading, section = title[title.lastindex or 0].strip("#= "), section + 1
            yield Passage(heading, "", section)
        elif line and not rule:
            listed, depth = (True, indent) if bullet else (listed, depth)
            lines.append(line)


def _with_lists_of_paths(passages: Iterable[Passage]) -> list[Passage]:
    joined: list[Passage] = []
    for passage in passages:
        follows = (
            joined and joined[-1].section == passage.section and len(joined[-1].text) < MAX_PASSAGE_LENGTH
        )
        if follows and all(map(subjects.is_path, passage.text.split("\n"))) and not named_in(passage.text):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text}\n{passage.text}")
        else:
            joined.append(passage)
    return joined


def _terms_in(text: str) -> frozenset[str]:
    terms = {named.terms for named in named_in(text)}
    return frozenset(one for one in terms if not any(refines(other, one) for other in terms))


def _divided(passage: Passage, ends: tuple[re.Pattern[str], ...]) -> Iterator[Passage]:
    """Where a paragraph gives several licences, each clause goes with its own."""
    lines = passage.text.split("\n")
    if len(lines) > 1 and all(subjects.FILE_NAME.search(line) and named_in(line) for line in lines):
        yield from (passage._replace(text=line, listed=True) for line in lines)
    elif passage.listed or passage.is_record or not ends or len(_terms_in(passage.text)) < 2:
        yield passage
    else:
        pending = ""
        for clause in ends[0].split(passage.text):
            pending = f"{pending}\n{clause}".strip()
            if named_in(clause):
                yield from _divided(passage._replace(text=pending), ends[1:])
                pending = ""
        yield passage._replace(text=pending)


def _with_records(passages: list[Passage]) -> Iterator[Passage]:
    """Where several titled sections each give a licence, each is about one work."""
    sections = [list(group) for _, group in groupby(passages, key=lambda passage: passage.section)]
    records = {}
    for section in sections:
        text, heading = "\n".join(passage.text for passage in section), section[-1].heading
        is_one_work = sum(passage.listed and bool(named_in(passage.text)) for passage in section) < 2
        if is_one_work and subjects.telling_words(heading) and (LICENCE_FIELD.search(text) or named_in(text)):
            records[section[0].section] = Passage(text[:MAX_PASSAGE_LENGTH], heading, is_record=True)
    differ = len({_terms_in(record.text) for record in records.values()}) > 1
    if not differ and sum(bool(LICENCE_FIELD.search(record.text)) for record in records.values()) < 2:
        records = {}
    for section in sections:
        yield from [records[section[0].section]] if section[0].section in records else section


def _with_cards(passages: list[Passage]) -> list[Passage]:
    """Several paragraphs, each a bare title above fields that give its licence, are each about one work."""

    def is_card(passage: Passage) -> bool:
        title, _, fields = passage.text.partition("\n")
        is_titled = not _FIELD.match(title) and not named_in(title) and subjects.telling_words(title)
        return bool(_FIELD.match(fields) and LICENCE_FIELD.search(fields) and is_titled)

    cards = set(filter(is_card, passages))
    if len(cards) < 2:
        return passages
    return [Passage(one.text, is_record=True) if one in cards else one for one in passages]


def passages_of(text: str) -> Iterator[Passage]:
    text = plain_lines(abridged(text))
    preamble, *records = _TITLE.split(text)
    if len(records) < 2:
        preamble, records = text, []
    for passage in _with_records(_with_cards(_with_lists_of_paths(_blocks(preamble)))):
        yield from _divided(passage, (_CLAUSE_END, _WEAK_END))
    for record in records:
        lines = (line.strip(" \t*-") for line in record[:MAX_PASSAGE_LENGTH].split("\n"))
        yield Passage("\n".join(filter(None, lines)), is_record=True)
