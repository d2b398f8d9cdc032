"""Listing bundles, tags and categories."""

from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.library.licensing import licence_fields
from assetkeep_daemon.library.showing import known_bundle, show_assets, show_bundles
from assetkeep_daemon.store import bundles, labels
from assetkeep_shared.operations.browsing import (
    BundleContents,
    BundlePage,
    CategoryPage,
    GetBundleContents,
    ListBundles,
    ListCategories,
    ListTags,
    TagPage,
)
from assetkeep_shared.operations.finding import Filters
from assetkeep_shared.operations.shapes import Category, Named, Tag


@handles
def list_bundles(context: Context, request: ListBundles) -> BundlePage:
    with context.store.reading() as queries:
        if request.parent_id:
            known_bundle(queries, request.parent_id)
        ids = bundles.child_ids(queries, request.parent_id, request.offset, request.limit)
        return BundlePage(
            items=show_bundles(context, queries, ids), total=bundles.child_count(queries, request.parent_id)
        )


@handles
def get_bundle_contents(context: Context, request: GetBundleContents) -> BundleContents:
    with context.store.reading() as queries:
        parent_id = known_bundle(queries, request.id).parent_id
        children = bundles.child_ids(queries, request.id, request.offset, request.limit)
        ids, total = context.search.bundle_assets(request.id, request.offset, request.limit)
        itself, *shown = show_bundles(context, queries, [request.id, *children])
        return BundleContents(
            bundle=itself,
            ancestors=[
                Named(id=row.id, name=row.name) for row in reversed(bundles.ancestry(queries, parent_id))
            ],
            bundles=shown,
            assets=show_assets(context, queries, ids),
            total_assets=total,
            **(licence_fields(context, Filters(bundle_id=request.id)) if request.with_licenses else {}),
        )


@handles
def list_tags(context: Context, request: ListTags) -> TagPage:
    counts = context.search.tag_counts()
    page = counts[request.offset :][: request.limit]
    return TagPage(items=[Tag(name=name, asset_count=count) for name, count in page], total=len(counts))


@handles
def list_categories(context: Context, request: ListCategories) -> CategoryPage:
    with context.store.reading() as queries:
        names, of_bundles = labels.categories(queries), labels.category_bundle_counts(queries)
    of_assets = context.search.category_counts()
    return CategoryPage(
        items=[
            Category(
                id=one,
                name=names[one],
                asset_count=of_assets.get(one, 0),
                bundle_count=of_bundles.get(one, 0),
            )
            for one in list(names)[request.offset :][: request.limit]
        ],
        total=len(names),
    )
