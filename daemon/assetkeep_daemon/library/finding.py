"""Searching and listing assets."""

from typing import TypeVar

from assetkeep_daemon.library.context import HANDLERS, Context, handles
from assetkeep_daemon.library.editing import tag_name
from assetkeep_daemon.library.licensing import licensed
from assetkeep_daemon.library.showing import (
    assets_fields,
    known_assets,
    known_bundle,
    known_categories,
    known_project,
    show_assets,
    show_bundles,
    show_project,
)
from assetkeep_daemon.licences.credits import canonical_id
from assetkeep_daemon.sources.naming import extension_of
from assetkeep_daemon.store import assets, bundles, projects, readings
from assetkeep_daemon.store.database import Queries
from assetkeep_shared.operations.finding import (
    AssetPage,
    Filters,
    Hit,
    ListAssets,
    Search,
    SearchAsYouType,
    SearchResult,
)
from assetkeep_shared.operations.shapes import Asset, Bundle, Variant

_MEASUREMENTS = ("size_metres", "triangles", "rigged", "width", "height", "frames", "seconds")
_EMPTY = "The library is empty; `assetkeep import FOLDER` adds assets to it."

Filtering = TypeVar("Filtering", bound=Filters)
Shown = TypeVar("Shown", bound=Asset)


@handles
def search(context: Context, request: Search) -> SearchResult:
    with context.store.reading() as queries:
        request = _checked(queries, request)
        if request.similar_to:
            context.reader.previews(known_assets(queries, [request.similar_to]))
        found = context.search.search(request)
        shown = assets_fields(context, queries, [hit.id for hit in found.hits])
        names = assets.names(queries, [other for hit in found.hits for other in hit.variant_ids])
        every_project = projects.every(queries) if found.project_ids else {}
        hits = [
            Hit(**shown[hit.id], match=hit.match, variants=show_variants(hit.variant_ids, names))
            for hit in found.hits
            if hit.id in shown
        ]
        return SearchResult(
            assets=_with_details(context, queries, hits) if request.details else hits,
            total_assets=found.total,
            offset=request.offset,
            bundles=[_placed(queries, one) for one in show_bundles(context, queries, found.bundle_ids)],
            projects=[
                show_project(context, every_project[one]) for one in found.project_ids if one in every_project
            ],
            facets=found.facets,
            hint=found.hint if context.search.asset_count else _EMPTY,
            pending=context.ingest.backlog.unfinished_files,
        )


HANDLERS[SearchAsYouType] = search


@handles
def list_assets(context: Context, request: ListAssets) -> AssetPage:
    with context.store.reading() as queries:
        request = _checked(queries, request)
        ids, total = context.search.listing(request)
        items = show_assets(context, queries, ids)
        return AssetPage(
            items=_with_details(context, queries, items) if request.details else items,
            total=total,
            offset=request.offset,
            pending=context.ingest.backlog.unfinished_files,
        )


def show_variants(ids: list[int], names: dict[int, str]) -> list[Variant]:
    return [Variant(id=other, extension=extension_of(names[other])) for other in ids if other in names]


def _with_details(context: Context, queries: Queries, shown: list[Shown]) -> list[Shown]:
    """From what has been read so far, so that a search never waits for a file."""
    ids = [asset.id for asset in shown]
    licences = {file.id: licence.id for file, licence in licensed(context, ids)}
    inspections = readings.inspections(queries, ids)
    for asset in shown:
        facts = inspections[asset.id].facts if asset.id in inspections else {}
        measured = {name: facts[name] for name in _MEASUREMENTS if facts.get(name)}
        asset.details = {"license": licences.get(asset.id) or "none"} | measured
    return shown


def _placed(queries: Queries, bundle: Bundle) -> Bundle:
    bundle.inside = "/".join(above.name for above in reversed(bundles.ancestry(queries, bundle.parent_id)))
    return bundle


def _checked(queries: Queries, filters: Filtering) -> Filtering:
    """A mistaken value, or a spelling that an edit would accept, must not pass for an empty result."""
    if filters.bundle_id:
        known_bundle(queries, filters.bundle_id)
    if filters.project_id:
        known_project(queries, filters.project_id)
    if category_ids := [*filters.category_ids, *filter(None, [filters.category_id])]:
        known_categories(queries, category_ids)
    spelled: dict[str, object] = {
        name: list(map(tag_name, tags)) for name in ("tags", "any_tags") if (tags := getattr(filters, name))
    }
    if filters.license:
        spelled["license"] = canonical_id(filters.license)
    return filters.model_copy(update=spelled) if spelled else filters
