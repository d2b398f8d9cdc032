"""Credits to paste, the attribution that an export owes, and the user's own word on a licence."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.licences import known
from assetkeep_daemon.licences.licence import UNKNOWN, Credit, Licence
from assetkeep_daemon.licences.subjects import folder_title
from assetkeep_daemon.sources.naming import shown_path
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.text import counted, plain

MAX_CREDIT_LENGTH = 400
SET_BY_USER = "set by the user or their assistant"

_MARKDOWN = re.compile(r"[\\`*\[\]<>|~]|(?<!\w)_|_(?!\w)|&(?=\S)|^[#+-]")
_PLAIN_FOLDERS = ("assets", "licenses", "license", "documentation", "docs", "content", "source", "art")


def canonical_id(text: str) -> str:
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    text = text.strip()
    if text.lower() in (known.CUSTOM, known.MIXED, known.NONE):
        return text.lower()
    try:
        if " " not in (spdx := canonicalize_license_expression(text)):
            return spdx
    except InvalidLicenseExpression:
        named = known.named_in(text)
        if len(named) == 1 and named[0][:2] == (0, len(text)) and not known.is_vague(named[0].terms):
            with suppress(InvalidLicenseExpression):
                return canonicalize_license_expression(named[0].terms)
    raise AssetkeepError(
        f"'{plain(text, 60)}' is not a licence id; use an SPDX id such as CC-BY-4.0, custom or none."
    )


@lru_cache(maxsize=1024)
def overridden(licence: Licence, user_value: str) -> Licence:
    """The user's word settles the terms. The authors that the sources name are kept."""
    if user_value == known.NONE:
        return UNKNOWN
    kept = [credit for credit in licence.credits if credit.certain or user_value in credit.terms]
    credits = (credit._replace(terms=(user_value,), certain=True) for credit in kept or [Credit("", ())])
    return Licence(user_value, SET_BY_USER, tuple(credits))


def _title(folder: str) -> str:
    names = [name for name in folder.split("/") if name.lower() not in _PLAIN_FOLDERS]
    return folder_title(names[-1]) if names else ""


def _gathered(items: Iterable[tuple[LibraryFile, Licence]]) -> list[tuple[str, Credit]]:
    """One credit, with a title, for each work and licence."""
    merged: dict[tuple[str, tuple[str, ...], bool], Credit] = {}
    for licence, pack in dict.fromkeys((licence, file.pack) for file, licence in items):
        for credit in licence.credits:
            title = credit.work or _title(credit.source.rpartition("/")[0] or pack)
            first = merged.setdefault((title, credit.terms, credit.certain), credit)
            authors = dict.fromkeys(first.authors + credit.authors)
            merged[title, credit.terms, credit.certain] = first._replace(authors=tuple(authors))
    titled = [
        (title, credit)
        for (title, terms, certain), credit in merged.items()
        if certain or (title, terms, True) not in merged
    ]
    return sorted(titled, key=lambda entry: (entry[0].casefold(), entry[1]))


def _wording(title: str, credit: Credit) -> str:
    title = plain(re.sub(r"[`*]", "", title), MAX_CREDIT_LENGTH)
    unnamed = [name for name in credit.authors if name not in title or not credit.work]
    fullest = [name for name in unnamed if not any(name in other and name != other for other in unnamed)]
    return f"{title} by {plain(', '.join(fullest), MAX_CREDIT_LENGTH)}" if fullest else title


def _asks_credit(credit: Credit) -> bool:
    return any(map(known.asks_credit, credit.terms))


def _terms_in_markdown(credit: Credit) -> Iterator[str]:
    for terms in credit.terms:
        address = known.address_of(terms)
        yield f"[{terms}]({address})" if address else "its own terms" if terms == known.CUSTOM else terms


def credits_markdown(items: Iterable[tuple[LibraryFile, Licence]], unlicensed: int = 0) -> str:
    lines: dict[bool, list[str]] = {True: [], False: []}
    for title, credit in _gathered(items):
        if credit.certain or _asks_credit(credit):
            inert = _MARKDOWN.sub(r"\\\g<0>", _wording(title, credit))
            lines[credit.certain].append(f"- {inert}: {', '.join(_terms_in_markdown(credit))}")
    parts = ["\n".join(lines[True])]
    if lines[False]:
        parts += ["May also include:", "\n".join(lines[False])]
    if unlicensed:
        parts.append(f"<!-- No licence is known for {counted(unlicensed, 'asset')}. -->")
    return "\n\n".join(["## Credits", *filter(None, parts)]) + "\n" if any(parts) else ""


def attribution_owed(items: Iterable[tuple[LibraryFile, Licence]]) -> list[str]:
    lines = []
    for title, credit in _gathered(items):
        if _asks_credit(credit):
            terms = ", ".join(credit.terms).replace(known.CUSTOM, "its own terms, which may ask for credit")
            source = f" (see {plain(shown_path(credit.source))})" if credit.source else ""
            doubt = "" if credit.certain else "Perhaps also "
            lines.append(f"{doubt}{_wording(title, credit)}: {terms}{source}")
    return lines
