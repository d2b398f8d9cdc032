"""The licence in force for an asset: the user's word, or else what it inherits."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.library.context import Context
from assetkeep_daemon.licences.credits import credits_markdown, overridden
from assetkeep_daemon.licences.licence import Credit, Licence
from assetkeep_daemon.sources.naming import shown_path
from assetkeep_daemon.store import assets


def licensed(context: Context, ids: Sequence[int]) -> list[tuple[LibraryFile, Licence]]:
    files = context.reader.files.by_id(ids)
    licences = {one: context.reader.licences.of(files[one]) for one in ids if one in files}
    unknown = [one for one, licence in licences.items() if licence.id is None]
    with context.store.reading() as queries:
        licences |= {one: _remembered(terms) for one, terms in assets.last_licences(queries, unknown).items()}
        for one, terms in assets.licence_overrides(queries, licences).items():
            licences[one] = overridden(licences[one], terms)
    return [(files[one], licence) for one, licence in licences.items()]


@cache
def _remembered(terms: str) -> Licence:
    """An unplugged drive takes the licence file with it, but not what is owed."""
    return Licence(terms, "the pack's own files, when they could last be read", (Credit("", (terms,)),))


def licence_fields(everything: Sequence[tuple[LibraryFile, Licence]]) -> dict[str, Any]:
    counts = Counter(licence.id for _, licence in everything)
    return {
        "licenses": {licence: count for licence, count in counts.most_common() if licence},
        "unlicensed": counts[None],
        "credits": credits_markdown(everything),
    }


def source_of(licence: Licence) -> str | None:
    return shown_path(licence.source) if licence.source else None
