"""What one licence, readme or credits file says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assetkeep_daemon.formats.pack_marks import is_licence_file
from assetkeep_daemon.licences import known, subjects
from assetkeep_daemon.licences.authors import authors_in
from assetkeep_daemon.licences.passages import ADDRESS, Passage, passages_of
from assetkeep_daemon.sources.naming import extension_of

_CHOICE = re.compile(
    r"choose whichever|at your (?:option|choice)|dual[ -]licen|(?-i: OR )|license\(s\)", re.I
)
_RESTRICTION = re.compile(
    r"(?:\bnot|n['’]t|\bcannot|\bno)\s+(?:(?:be|allowed|permitted|to)\s+)*(?:re-?(?:sell|sold|sale|distribut)|sell\b)"
    r"|(?:personal|non-?commercial)\s+(?:\w+\s+)?only|\b(?:not|no)\s+(?:\w+\s+){0,3}commercial|commons clause",
    re.IGNORECASE,
)
_OWN_TERMS = re.compile(
    r"royalty[ -]free|all rights reserved|licen[cs]e agreement|\beula\b|free (?:to use|for (?:\w+ ){0,3}use)"
    r"|\bcommercial(?:ly| (?:use|projects?|games?|purposes))|(?:credit|attribution) is (?:not )?(?:required|nec)",
    re.IGNORECASE,
)
_THIRD_PARTY = re.compile(r"(?:third|3rd)[ _-]?party", re.IGNORECASE)


class Statement(NamedTuple):
    terms: tuple[str, ...]
    """Empty where it only names authors."""
    authors: tuple[str, ...] = ()
    kinds: frozenset[str] = frozenset()
    """The file types that it is about; empty for all."""
    work: str = ""
    """The passage, where it is about particular works."""
    paths: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    listed: bool = False

    def covers(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


def _exact(terms: Sequence[str], context: Sequence[str]) -> tuple[str, ...]:
    """A text may say "CC BY" in one place and give the version in another."""
    exact = (next((other for other in (*terms, *context) if known.refines(other, one)), one) for one in terms)
    return tuple(dict.fromkeys(exact))


def _subject(text: str, named: Sequence[known.Named], authors: Sequence[str]) -> str:
    """The sentence that names the licence, without licence, authors or addresses."""
    if named:
        start = max(text.rfind(". ", 0, named[0].start), 0)
        for found in named:
            text = text[: found.start] + "|" * (found.end - found.start) + text[found.end :]
        text = text[start:].partition("|")[0] + re.split(r"\.\s|\n", text[named[0].start :])[0]
    for author in authors:
        text = text.replace(author, "|")
    return re.sub(r"\S*\|\S*", "|", ADDRESS.sub("|", text))


def _statement(passage: Passage, named: Sequence[known.Named], terms: tuple[str, ...]) -> Statement:
    authors = authors_in(passage.text)
    subject = _subject(passage.text, named, authors)
    kinds = subjects.kinds_in(subject) or subjects.kinds_in(_bare(passage.heading))
    if terms and all(one.startswith("OFL") for one in terms):
        kinds = frozenset(["font"])
    paths = frozenset(
        filter(None, map(subjects.key_of, subjects.paths_in(f"{passage.heading}\n{passage.text}")))
    )
    particular = bool(subjects.telling_words(subject))
    listed = (passage.listed and (particular or bool(authors))) or bool(_THIRD_PARTY.search(passage.heading))
    titles = subjects.titles_in(f"{passage.text if listed else ''}\n{passage.heading}")
    work = " ".join(passage.text.split()) if listed or paths or (kinds and particular) else ""
    keys = frozenset(map(subjects.key_of, titles))
    return Statement(terms, tuple(authors), kinds, work, paths, keys, listed)


def _bare(heading: str) -> str:
    """A heading such as "Music" says what follows; one such as "Space Music Pack" is only a title."""
    return "" if subjects.telling_words(heading) else heading


def _recognised(passages: Sequence[Passage]) -> Iterator[Statement]:
    names = [known.named_in(passage.text) for passage in passages]
    everywhere = list(dict.fromkeys(found.terms for named in names for found in named))
    in_section: dict[int, set[str]] = defaultdict(set)
    makers: dict[int, list[str]] = defaultdict(list)
    statements = []
    for passage, named in zip(passages, names, strict=True):
        terms = _exact([found.terms for found in named], everywhere)
        statement = _statement(passage, named, terms[:1] if _CHOICE.search(passage.text) else terms)
        statements.append(statement)
        if not statement.listed and not statement.paths:
            in_section[passage.section].update(terms)
            makers[passage.section] += statement.authors
    for passage, statement in zip(passages, statements, strict=True):
        shared = in_section[passage.section]
        if statement.terms and not statement.listed:
            yield statement._replace(authors=statement.authors or tuple(makers[passage.section][:8]))
        elif not statement.terms and statement.authors and statement.listed and len(shared) == 1:
            yield statement._replace(terms=tuple(shared))
        elif statement.terms or statement.authors:
            yield statement


def _has_own_terms(name: str, passages: Sequence[Passage], terms: set[str]) -> bool:
    prose = "\n".join(passage.text for passage in passages if not terms or not passage.listed)
    if _RESTRICTION.search(prose):
        return not any("-NC" in one or "-ND" in one or one.startswith("OFL") for one in terms)
    return not terms and bool(_OWN_TERMS.search(prose) or (is_licence_file(name) and prose.strip()))


def statements_of(name: str, text: str) -> list[Statement]:
    passages = list(passages_of(text, extension_of(name)))
    statements = list(_recognised(passages))
    whole = [statement for statement in statements if statement.terms and not statement.work]
    if whole and any(_CHOICE.search(passage.text) and not passage.listed for passage in passages):
        others = [statement for statement in whole if statement.kinds == whole[0].kinds][1:]
        statements = [
            statement for statement in statements if statement not in others or statement == whole[0]
        ]
    if _has_own_terms(name, passages, {one for statement in statements for one in statement.terms}):
        statements.append(Statement((known.CUSTOM,)))
    kinds = subjects.kinds_in(_bare(re.sub(r"[_.-]", " ", name)))
    listed = bool(_THIRD_PARTY.search(name))
    return [one._replace(kinds=one.kinds or kinds, listed=one.listed or listed) for one in statements]
