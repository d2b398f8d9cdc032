"""A result as a model gets it: one image, or one short block of JSON with no control characters."""

import base64
import re
from bisect import bisect_left
from typing import Any

from pydantic_core import to_json

from assetkeep_shared.operations.base import Model, Operation
from assetkeep_shared.operations.browsing import AssetDetails, Picture
from assetkeep_shared.operations.exporting import ExportReport
from assetkeep_shared.operations.finding import SearchResult
from assetkeep_shared.text import plain

PAGE_BYTES = 9_900

_ESCAPED_CONTROL = re.compile(r"\\[unrtbf]")
_MAY_HAVE_LINES = ("notes", "description", "credits")
_ROOM_FOR_A_NOTE = 300
_MOST_CREDITS_BYTES = 8_000

Json = dict[str, Any]


def content_block(request: Operation[Any], result: Model) -> Json:
    if isinstance(result, Picture):
        return {"type": "image", "mimeType": "image/png", "data": base64.b64encode(result.png).decode()}
    text = result.model_dump_json()
    suspect = not text.isprintable() or _ESCAPED_CONTROL.search(text)
    too_long = len(text.encode()) > PAGE_BYTES and "limit" not in request.model_fields_set
    if suspect or too_long:
        fields = result.model_dump(mode="json")
        fields = _cleaned(fields) if suspect else fields
        text = to_json(_shortened(fields, request, result) if too_long else fields).decode()
    return {"type": "text", "text": text}


def _cleaned(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {_cleaned(name): _cleaned(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if not isinstance(value, str) or value.isprintable():
        return value
    lines = value.split("\n") if key in _MAY_HAVE_LINES else [value]
    return "\n".join(line if line.isprintable() else plain(line, len(line)) for line in lines)


def _shortened(fields: Json, request: Operation[Any], result: Model) -> Json:
    if isinstance(result, ExportReport):
        return _shortened_export(fields)
    offset = getattr(request, "offset", None)
    if offset is None:
        short = _cut(fields, ("skipped", "problems"), at_least=5)
        return _noting_cuts(short, fields)
    if len(to_json(fields.get("credits"))) > _MOST_CREDITS_BYTES:
        # Left out whole, because half of them could be taken for all that is owed.
        fields["credits"] = (
            "The credits are too long for a default page; call again with limit 1 to get them."
        )
    for project in fields["projects"] if isinstance(result, SearchResult) else ():
        # They come beside the hits and are not paged, so they must leave room for those.
        project["description"] = plain(project["description"], 200)
    if isinstance(result, AssetDetails):
        paged: tuple[str, ...] = ("dependencies", "missing_dependencies", "used_by")
    else:
        paged = ("assets",) if isinstance(result, SearchResult) else ("items", "bundles", "assets")
    short = _cut(fields, paged, at_least=1)
    if short == fields:
        return fields
    following = offset + max(len(short.get(name, ())) for name in paged)
    note = f"This page was cut to keep it short. Call again with offset {following}, or give a limit."
    return short | {"next_offset": following, "note": note}


def _shortened_export(fields: Json) -> Json:
    """Where each asset went and what failed matter more than the name of every file."""
    fields["skipped"].sort(key=lambda problem: problem["reason"] == "identical")
    short = _cut(fields, ("written", "skipped"), at_least=5)
    short = _cut(short, ("written", "skipped", "failed", "missing", "scripts", "assets", "warnings"), 1)
    return _noting_cuts(short, fields, " To see more, repeat it with fewer ids, which writes nothing twice.")


def _noting_cuts(short: Json, whole: Json, advice: str = "") -> Json:
    cuts = [
        f"{name} {len(kept)} of {len(whole[name])}" for name, kept in short.items() if kept != whole[name]
    ]
    return (
        short | {"note": f"Long lists were cut; shown here are {', '.join(cuts)}.{advice}"} if cuts else whole
    )


def _cut(fields: Json, names: tuple[str, ...], at_least: int) -> Json:
    """With the named lists cut to the greatest common length that fits."""
    lists = {name: fields[name] for name in names if name in fields}

    def to_length(length: int) -> Json:
        return fields | {name: items[:length] for name, items in lists.items()}

    def overflows(length: int) -> bool:
        return len(to_json(to_length(length))) > PAGE_BYTES - _ROOM_FOR_A_NOTE

    longest = min(max(map(len, lists.values()), default=0), PAGE_BYTES)
    return to_length(max(at_least, bisect_left(range(longest + 1), True, key=overflows) - 1))
