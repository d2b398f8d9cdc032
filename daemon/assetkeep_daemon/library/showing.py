"""Turning ids into the shapes that results show, or into a sentence that says there is no such thing."""

from collections.abc import Iterable, Sequence
from typing import Any

from assetkeep_daemon.library.context import Context
from assetkeep_daemon.sources.naming import extension_of, shown_path
from assetkeep_daemon.store import assets, bundles, labels, projects
from assetkeep_daemon.store.assets import AssetRow
from assetkeep_daemon.store.bundles import BundleRow
from assetkeep_daemon.store.database import Queries
from assetkeep_daemon.store.projects import ProjectRow
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.links import Link
from assetkeep_shared.operations.shapes import Asset, Bundle, FileType, Project

_LISTED_BY = {
    "asset": ("search", "search"),
    "bundle": ("list_bundles", "bundle list"),
    "category": ("list_categories", "category list"),
    "project": ("list_projects", "project list"),
}


class UnknownId(AssetkeepError):
    """Worded for an assistant, who has tools, and in `for_user` for one who has commands."""

    def __init__(self, kind: str, ids: str) -> None:
        tool, command = _LISTED_BY[kind]
        super().__init__(f"There is no {kind} with id {ids}; get ids from {tool}.")
        self.for_user = f"There is no {kind} with id {ids}; get ids from `assetkeep {command}`."


def refuse_unknown(kind: str, ids: Iterable[int]) -> None:
    if unknown := sorted(set(ids)):
        named = ", ".join(map(str, unknown[:10])) + (
            f" and {len(unknown) - 10:,} more" if len(unknown) > 10 else ""
        )
        raise UnknownId(kind, named)


def known_assets(queries: Queries, ids: Sequence[int]) -> list[int]:
    refuse_unknown("asset", assets.unknown(queries, ids))
    return list(dict.fromkeys(ids))


def known_asset(queries: Queries, asset_id: int) -> AssetRow:
    rows = assets.by_id(queries, [asset_id])
    refuse_unknown("asset", {asset_id} - rows.keys())
    return rows[asset_id]


def known_bundles(queries: Queries, ids: Sequence[int]) -> list[BundleRow]:
    rows = bundles.by_id(queries, ids)
    refuse_unknown("bundle", set(ids) - rows.keys())
    return [rows[bundle_id] for bundle_id in dict.fromkeys(ids)]


def known_bundle(queries: Queries, bundle_id: int) -> BundleRow:
    return known_bundles(queries, [bundle_id])[0]


def known_categories(queries: Queries, ids: Sequence[int]) -> list[str]:
    names = labels.categories(queries)
    refuse_unknown("category", set(ids) - names.keys())
    return [names[category_id] for category_id in ids]


def known_project(queries: Queries, project_id: int) -> ProjectRow:
    rows = projects.every(queries)
    refuse_unknown("project", {project_id} - rows.keys())
    return rows[project_id]


def asset_fields(row: AssetRow, file_type: FileType) -> dict[str, Any]:
    return {
        "id": row.id,
        "name": row.name,
        "file_type": file_type,
        "extension": extension_of(row.name),
        "path": shown_path(row.path),
        "in_package": row.package is not None,
        "size": row.size,
        "tags": row.tags,
        "link": str(Link("asset", row.id)),
        "availability": "missing" if row.missing else "offline" if row.offline else None,
    }


def assets_fields(context: Context, queries: Queries, ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    """In the order asked for. One that has just been removed is left out."""
    rows = assets.by_id(queries, ids)
    types = zip(ids, context.search.file_types(ids), strict=True)
    return {
        asset_id: asset_fields(rows[asset_id], file_type) for asset_id, file_type in types if asset_id in rows
    }


def show_assets(context: Context, queries: Queries, ids: Sequence[int]) -> list[Asset]:
    return [Asset(**fields) for fields in assets_fields(context, queries, ids).values()]


def show_bundles(context: Context, queries: Queries, ids: Sequence[int]) -> list[Bundle]:
    if not ids:
        return []
    rows = bundles.by_id(queries, ids)
    categories = labels.categories_of_bundles(queries, ids)
    return [
        Bundle(
            **row._asdict(),
            asset_count=direct,
            child_bundle_count=children,
            total_asset_count=total,
            link=str(Link("bundle", row.id)),
            categories=[name for owner, name in categories if owner == row.id],
        )
        for bundle_id, (direct, children, total) in zip(ids, context.search.bundle_counts(ids), strict=True)
        if (row := rows.get(bundle_id))
    ]


def show_project(context: Context, row: ProjectRow) -> Project:
    return Project(
        **row._asdict(), asset_count=context.search.project_count(row.id), link=str(Link("project", row.id))
    )
