"""The licence in force for an asset: the user's word, or else what it inherits."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.library.context import Context
from assetkeep_daemon.licences.credits import credits_markdown, overridden
from assetkeep_daemon.licences.licence import Licence
from assetkeep_daemon.sources.naming import shown_path
from assetkeep_daemon.store import assets


def licensed(context: Context, ids: Sequence[int]) -> list[tuple[LibraryFile, Licence]]:
    files = context.reader.files.by_id(ids)
    with context.store.reading() as queries:
        overrides = assets.licence_overrides(queries, ids)
    inherited = ((file, context.reader.licences.of(file)) for one in ids if (file := files.get(one)))
    return [
        (file, overridden(licence, overrides[file.id]) if file.id in overrides else licence)
        for file, licence in inherited
    ]


def licence_fields(everything: Sequence[tuple[LibraryFile, Licence]]) -> dict[str, Any]:
    counts = Counter(licence.id for _, licence in everything)
    return {
        "licenses": {licence: count for licence, count in counts.most_common() if licence},
        "unlicensed": counts[None],
        "credits": credits_markdown(everything),
    }


def source_of(licence: Licence) -> str | None:
    return shown_path(licence.source) if licence.source else None
