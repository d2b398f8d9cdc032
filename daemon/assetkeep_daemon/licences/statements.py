"""What one licence, readme or credits file says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assetkeep_daemon.formats.pack_marks import is_licence_file
from assetkeep_daemon.licences import known, subjects
from assetkeep_daemon.licences.authors import authors_in
from assetkeep_daemon.licences.passages import LICENCE_FIELD, Passage, passages_of

MAX_AUTHORS = 20

_CHOICE = re.compile(r"(?i:choose which|at your (?:option|choice)|dual[ -]licen|license\(s\))| OR ")
_RESTRICTION = re.compile(
    r"(?:\bnot|n['’]t|\bcannot|\bno)\s+(?:(?:be|allowed|permitted|to)\s+){0,3}"
    r"(?:re-?(?:s[eoa]l|distribut)|sell\b)"
    r"|\bre-?(?:s[ea]l|distribut)[\w ]{0,60} (?:prohibited|forbidden|not (?:allow|permitt)ed)"
    r"|(?:personal|non-?commercial)\s+(?:\w+\s+)?only|commons clause"
    r"|\b(?:not|no)\s+(?:\w+\s+){0,3}commercial",
    re.IGNORECASE,
)
_OWN_TERMS = re.compile(
    r"royalty[ -]free|all rights reserved|licen[cs]e agreement|free (?:to use|for (?:\w+ ){0,3}use)"
    r"|\bcommercial(?:ly| (?:use|project|game|purpose))|(?:credit|attribution) is (?:not )?(?:required|nec)",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"(?:all|everything|this|these)\b", re.IGNORECASE)
_AGREEMENT = re.compile(r"\beula\b|end.user licen[cs]e", re.IGNORECASE)
_THIRD_PARTY = re.compile(r"(?:third|3rd)[ _-]?party", re.IGNORECASE)
_NO_ANSWER = re.compile(r"\W*+(?:unknown\b|\Z)|[^\w\n]++\n", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\.\s")
_FONTS = frozenset(["font"])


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
    """About one of several works, which a file may or may not be."""

    @property
    def is_broad(self) -> bool:
        return not self.listed and not self.paths

    def covers(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


def _terms(passage: Passage, named: Sequence[known.Named], everywhere: Sequence[str]) -> tuple[str, ...]:
    """A text may say "CC BY" in one place and give the version in another."""
    here = list(dict.fromkeys(found.terms for found in named))
    is_of_one_work = passage.is_record or passage.listed or subjects.FILE_NAME.search(passage.text)
    context = here if is_of_one_work else (*here, *everywhere)
    exact = (next((other for other in context if known.refines(other, one)), one) for one in here)
    terms = tuple(dict.fromkeys(exact))
    field = None if terms else LICENCE_FIELD.search(passage.text)
    if field and (passage.is_record or (passage.listed and subjects.FILE_NAME.search(passage.text))):
        return (known.UNTOLD if _NO_ANSWER.match(passage.text, field.end()) else known.CUSTOM,)
    if passage.is_record and _is_restricted(passage.text, terms):
        return (*terms, known.CUSTOM)
    return terms[:1] if _CHOICE.search(passage.text) else terms


def _is_restricted(text: str, terms: Sequence[str]) -> bool:
    """Whether it forbids something that these licences allow."""
    return bool(_RESTRICTION.search(text)) and not any(re.search("-NC|-ND|OFL", one) for one in terms)


def _subject(text: str, named: Sequence[known.Named], authors: Sequence[str]) -> str:
    """The sentence that names the licence, without licence, authors or addresses."""
    if named:
        for found in named:
            text = text[: found.start] + "|" * (found.end - found.start) + text[found.end :]
        before, after = text[: named[0].start], text[named[0].start :]
        text = before.rpartition(". ")[2] + re.split(r"\.\s|\n", after)[0]
    for author in authors:
        text = text.replace(author, "|")
    return " ".join(word for word in subjects.ADDRESS.sub(" ", text).split() if "|" not in word)


def _kinds_of_title(title: str) -> frozenset[str]:
    """A heading such as "Music" says what follows; one such as "Space Music Pack" is only a name."""
    return frozenset() if subjects.telling_words(title) else subjects.kinds_in(title)


def _statement(passage: Passage, named: Sequence[known.Named], terms: tuple[str, ...]) -> Statement:
    authors = authors_in(passage.text)
    subject = _subject(passage.text, named, authors)
    is_particular = bool(subjects.telling_words(subject))
    opening = subjects.ADDRESS.sub(" ", passage.text[: named[0].start]) if named else subject
    names_work = bool(subjects.telling_words(opening) or (authors and terms)) and not _WHOLE.match(opening)
    listed = passage.is_record or (passage.listed and names_work)
    listed = listed or bool(_THIRD_PARTY.search(passage.heading))
    own_kinds = subjects.kinds_in(subject) or subjects.kinds_in(passage.text.partition(" ")[0])
    kinds = (not passage.is_record and own_kinds) or _kinds_of_title(passage.heading)
    if terms and all(one.startswith("OFL") for one in terms):
        kinds = _FONTS
    paths = frozenset(subjects.paths_in(f"{passage.heading}\n{passage.text}"))
    titles = frozenset(subjects.titles_in(passage.text) if listed else ())
    work = passage.text if listed or paths or (kinds and is_particular) else ""
    if passage.is_record:
        work = re.sub(r"^\w+:\s*", "", work).partition("\n")[0]
    elif named and (stop := _SENTENCE_END.search(work, named[-1].end)):
        work = work[: stop.start()]
    return Statement(terms, tuple(authors), kinds, " ".join(work.split()), paths, titles, listed)


def _recognised(passages: Sequence[Passage]) -> Iterator[Statement]:
    """Within a section, a licence without authors takes those nearby, and a listed work its licence."""
    names = [known.named_in(passage.text) for passage in passages]
    everywhere = list(dict.fromkeys(found.terms for named in names for found in named))
    licences: dict[int, set[str]] = defaultdict(set)
    makers: dict[tuple[int, frozenset[str]], list[str]] = defaultdict(list)
    statements = []
    for passage, named in zip(passages, names, strict=True):
        statement = _statement(passage, named, _terms(passage, named, everywhere))
        statements.append(statement)
        if statement.is_broad:
            licences[passage.section].update(statement.terms)
        if statement.is_broad or not (statement.listed or statement.terms):
            makers[passage.section, statement.paths] += statement.authors
    for passage, statement in zip(passages, statements, strict=True):
        shared = licences[passage.section]
        if statement.terms and not statement.listed:
            nearby = makers[passage.section, statement.paths] or makers[passage.section, frozenset()]
            yield statement._replace(authors=statement.authors or tuple(nearby[:MAX_AUTHORS]))
        elif not statement.terms and statement.authors and not statement.is_broad and len(shared) == 1:
            yield statement._replace(terms=tuple(shared))
        elif statement.terms or statement.authors:
            yield statement


def _has_own_terms(name: str, passages: Sequence[Passage], terms: Sequence[str]) -> bool:
    prose = "\n".join(passage.text for passage in passages if not passage.is_record)
    if _is_restricted(prose, terms) or _AGREEMENT.search(prose):
        return True
    return not terms and bool(_OWN_TERMS.search(prose) or (is_licence_file(name) and prose.strip()))


def _is_for_one_kind(terms: str, passages: Sequence[Passage]) -> bool:
    is_of_code = any("source code" in passage.heading.lower() for passage in passages)
    return terms.startswith("OFL") or (is_of_code and known.is_for_software(terms))


def statements_of(name: str, text: str) -> list[Statement]:
    passages = list(passages_of(text))
    statements = list(_recognised(passages))
    broad = [one for one in statements if one.terms and one.is_broad]
    if any(
        _CHOICE.search(passage.text) for passage in passages if not passage.listed and not passage.is_record
    ):
        # Of licences to choose from, the first serves as well as any.
        declined = {one for one in broad if one.kinds == broad[0].kinds and one.terms != broad[0].terms}
        statements = [one for one in statements if one not in declined]
    terms = list({terms for one in statements for terms in one.terms})
    if is_licence_file(name) and len(terms) == 1 and not _is_for_one_kind(terms[0], passages):
        # A licence file is for the whole folder, even if it speaks of "these models".
        statements = [one._replace(kinds=frozenset(), work="") if one.is_broad else one for one in statements]
    if _has_own_terms(name, passages, terms):
        statements.append(Statement((known.CUSTOM,)))
    is_ofl = {terms for one in statements for terms in one.terms} == {"OFL-1.1"}
    is_of_fonts = "font" in name.lower() or (is_ofl and is_licence_file(name))
    kinds = _FONTS if is_of_fonts else _kinds_of_title(re.sub(r"[_.-]", " ", name))
    listed = bool(_THIRD_PARTY.search(name))
    return [one._replace(kinds=one.kinds or kinds, listed=one.listed or listed) for one in statements]
