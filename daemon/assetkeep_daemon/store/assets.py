"""Assets as the user organises them."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.operations.shapes import Ecosystem


class AssetRow(NamedTuple):
    id: int
    name: str
    path: str
    size: int
    missing: bool
    offline: bool
    package: str | None
    ecosystem: Ecosystem
    bundle_id: int | None
    category_id: int | None
    notes: str
    license: str | None
    tags: list[str]


def by_id(queries: Queries, ids: Iterable[int]) -> dict[int, AssetRow]:
    # One JSON value in place of many rows: each row would hand over the GIL.
    rows = queries.value(
        f"""SELECT json_group_array(json_array(
            asset.id, name, rtrim(folders.path, '/') || '/' || name, size, asset.missing, offline,
            (SELECT path FROM folders AS package WHERE package.id = folders.package_id),
            ecosystem, asset.bundle_id, category_id, notes, license,
            json((SELECT json_group_array(name) FROM asset_tags WHERE asset_id = asset.id))
        )) FROM live_assets AS asset JOIN folders ON folders.id = folder_id WHERE asset.id IN {IDS}""",
        listed(ids),
    )
    return {row[0]: AssetRow(*row) for row in json.loads(rows)}


def names(queries: Queries, ids: Iterable[int]) -> dict[int, str]:
    sql = f"SELECT json_group_array(json_array(id, name)) FROM assets WHERE id IN {IDS}"
    return dict(json.loads(queries.value(sql, listed(ids))))


def licence_overrides(queries: Queries, ids: Iterable[int]) -> dict[int, str]:
    return dict(
        queries.rows(f"SELECT id, license FROM assets WHERE id IN {IDS} AND license NOT NULL", listed(ids))
    )


def last_licences(queries: Queries, ids: Iterable[int]) -> dict[int, str]:
    """Of those that are missing or offline."""
    return dict(
        queries.rows(
            f"""SELECT assets.id, seen.license FROM assets JOIN folders ON folders.id = folder_id
            JOIN inspections AS seen ON asset_id = assets.id
            WHERE assets.id IN {IDS} AND (assets.missing OR offline) AND length(seen.license)""",
            listed(ids),
        )
    )


def unknown(queries: Queries, ids: Iterable[int]) -> list[int]:
    return queries.column(
        "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM live_assets WHERE id = value)",
        listed(ids),
    )


def in_packages(queries: Queries, ids: Iterable[int]) -> list[int]:
    return queries.column(
        f"""SELECT assets.id FROM assets JOIN folders ON folders.id = folder_id
        WHERE assets.id IN {IDS} AND package_id IS NOT NULL""",
        listed(ids),
    )


def assign(
    transaction: Transaction,
    ids: Iterable[int],
    column: Literal["bundle_id", "category_id", "notes", "license", "removed"],
    value: int | str | None,
) -> set[int]:
    """Returns the ids of the assets that it changed."""
    changed = transaction.value(
        f"SELECT json_group_array(id) FROM assets WHERE id IN {IDS} AND {column} IS NOT ?", listed(ids), value
    )
    transaction.run(f"UPDATE assets SET {column} = ? WHERE id IN {IDS}", value, changed)
    return set(json.loads(changed))


def package_files(queries: Queries, bundle_ids: Iterable[int]) -> list[int]:
    """The assets that are the files of these packages."""
    return queries.column(
        f"""SELECT assets.id FROM folders AS package
        JOIN folders ON folders.path = rtrim(rtrim(package.path, replace(package.path, '/', '')), '/')
        JOIN assets ON folder_id = folders.id AND folders.path || '/' || name = package.path
        WHERE package.package_id = package.id AND package.bundle_id IN {IDS}""",
        listed(bundle_ids),
    )
