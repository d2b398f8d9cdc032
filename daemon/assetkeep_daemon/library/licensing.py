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
from assetkeep_shared.operations.finding import Filters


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


def licence_fields(context: Context, filters: Filters) -> dict[str, Any]:
    if context.ingest.backlog.licences_are_current:
        stands_for = context.search.one_for_each_credit(filters)
    else:
        stands_for = dict.fromkeys(context.search.select(filters), 1)
    found = licensed(context, list(stands_for))
    counts: Counter[str | None] = Counter()
    for file, licence in found:
        counts[licence.id] += stands_for[file.id]
    return {
        "licenses": {licence: count for licence, count in counts.most_common() if licence},
        "unlicensed": counts[None],
        "credits": credits_markdown(found, counts[None]),
    }


def source_of(licence: Licence) -> str | None:
    return shown_path(licence.source) if licence.source else None
