"""Searching and listing assets."""

from assetkeep_daemon.library.context import HANDLERS, Context, handles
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
from assetkeep_daemon.sources.naming import extension_of
from assetkeep_daemon.store import assets, projects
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
from assetkeep_shared.operations.shapes import Variant


@handles
def search(context: Context, request: Search) -> SearchResult:
    with context.store.reading() as queries:
        _check_filters(queries, request)
        if request.similar_to:
            context.reader.previews(known_assets(queries, [request.similar_to]))
        found = context.search.search(request)
        shown = assets_fields(context, queries, [hit.id for hit in found.hits])
        names = assets.names(queries, [other for hit in found.hits for other in hit.variant_ids])
        every_project = projects.every(queries) if found.project_ids else {}
        return SearchResult(
            assets=[
                Hit(**shown[hit.id], match=hit.match, variants=show_variants(hit.variant_ids, names))
                for hit in found.hits
                if hit.id in shown
            ],
            total_assets=found.total,
            offset=request.offset,
            bundles=show_bundles(context, queries, found.bundle_ids),
            projects=[
                show_project(context, every_project[one]) for one in found.project_ids if one in every_project
            ],
            facets=found.facets,
            hint=found.hint,
            pending=context.ingest.backlog.unfinished_files,
        )


HANDLERS[SearchAsYouType] = search


@handles
def list_assets(context: Context, request: ListAssets) -> AssetPage:
    with context.store.reading() as queries:
        _check_filters(queries, request)
        ids, total = context.search.listing(request)
        return AssetPage(
            items=show_assets(context, queries, ids),
            total=total,
            offset=request.offset,
            pending=context.ingest.backlog.unfinished_files,
        )


def show_variants(ids: list[int], names: dict[int, str]) -> list[Variant]:
    return [Variant(id=other, extension=extension_of(names[other])) for other in ids if other in names]


def _check_filters(queries: Queries, filters: Filters) -> None:
    """A mistaken id must not pass for an empty result."""
    if filters.bundle_id:
        known_bundle(queries, filters.bundle_id)
    if filters.project_id:
        known_project(queries, filters.project_id)
    if category_ids := [*filters.category_ids, *filter(None, [filters.category_id])]:
        known_categories(queries, category_ids)
