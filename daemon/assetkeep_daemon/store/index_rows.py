"""What the search index mirrors. Many rows come as a list for each column, in one step of SQLite."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from assetkeep_daemon.store.database import IDS, Queries, listed

_WITH_READINGS = "live_assets AS a LEFT JOIN inspections AS i ON i.asset_id = a.id"
_LICENCE = "coalesce(nullif(coalesce(a.license, i.license), 'none'), '')"
_CREDIT = "iif(a.license IS NULL AND i.license NOT NULL, credit, 0)"


class Files(NamedTuple):
    ids: list[int]
    names: list[str]
    folders: list[int]
    bundles: list[int]
    sizes: list[int]
    times: list[int]
    opened: list[int]


class Organisation(NamedTuple):
    ids: list[int]
    bundles: list[int]
    categories: list[int]
    notes: list[str]
    licences: list[str]
    credits: list[int]


class Tags(NamedTuple):
    ids: list[int]
    keys: list[str]
    names: list[str]


class Readings(NamedTuple):
    """`file_types` is empty for a file that has not been read, and a fact that it lacks is None."""

    ids: list[int]
    file_types: list[str]
    either_image: list[int]
    asset_classes: list[str]
    texts: list[str]
    colours: list[str]
    licences: list[str]
    credits: list[int]
    digests: list[int]
    looks: list[str]
    triangles: list[float | None]
    pixels: list[float | None]
    seconds: list[float | None]
    animated: list[int | None]


class Folder(NamedTuple):
    parent: int
    path: str
    imported: int
    pack: int
    ecosystem: str


class Bundle(NamedTuple):
    parent: int
    name: str


class Project(NamedTuple):
    name: str
    assets: list[int]
    bundles: list[int]


def last_id(queries: Queries, table: str) -> int:
    return queries.value(f"SELECT max(id) FROM {table}") or 0


def files(queries: Queries, ids: Iterable[int]) -> Files:
    wanted = ("id", "name", "folder_id", "coalesce(bundle_id, 0)", "size", "mtime_ns", "opened")
    return Files(*_columns(queries, wanted, "live_assets WHERE id", ids))


def organisation(queries: Queries, ids: Iterable[int]) -> Organisation:
    wanted = ("id", "coalesce(bundle_id, 0)", "coalesce(category_id, 0)", "notes", _LICENCE, _CREDIT)
    return Organisation(*_columns(queries, wanted, f"{_WITH_READINGS} WHERE id", ids))


def tags(queries: Queries, ids: Iterable[int]) -> Tags:
    return Tags(*_columns(queries, ("asset_id", "key", "name"), "asset_tags WHERE asset_id", ids))


def readings(queries: Queries, ids: Iterable[int]) -> Readings:
    wanted = (
        "id",
        "coalesce(file_type, '')",
        "coalesce(either_image, 0)",
        "coalesce(asset_class, '')",
        "coalesce(text, '')",
        "coalesce(colours, '')",
        _LICENCE,
        _CREDIT,
        "coalesce(digest, 0)",
        "hex(look)",
        _number("triangles"),
        f"max({_number('width')}, {_number('height')})",
        _number("seconds"),
        f"facts ->> 'animations' NOT IN ('[]', 0) OR {_number('frames')} > 1",
    )
    return Readings(*_columns(queries, wanted, f"{_WITH_READINGS} WHERE id", ids))


def folders(queries: Queries, ids: Iterable[int]) -> dict[int, Folder]:
    imported = "import_id IS NOT NULL OR package_id IS NOT NULL"
    wanted = ("id", "coalesce(parent_id, 0)", "path", imported, "pack_id", "ecosystem")
    found, *columns = _columns(queries, wanted, "folders WHERE id", ids)
    return dict(zip(found, map(Folder, *columns), strict=True))


def bundles(queries: Queries, ids: Iterable[int]) -> dict[int, Bundle]:
    found, *columns = _columns(
        queries, ("id", "coalesce(parent_id, 0)", "name"), "live_bundles WHERE id", ids
    )
    return dict(zip(found, map(Bundle, *columns), strict=True))


def projects(queries: Queries, ids: Iterable[int]) -> dict[int, Project]:
    members = "json((SELECT json_group_array({0}_id) FROM project_{0}s WHERE project_id = id))"
    wanted = ("id", "name", members.format("asset"), members.format("bundle"))
    found, *columns = _columns(queries, wanted, "projects WHERE id", ids)
    return dict(zip(found, map(Project, *columns), strict=True))


def previews(queries: Queries, ids: Iterable[int]) -> list[tuple[int, bytes]]:
    return queries.rows(f"SELECT asset_id, image FROM previews WHERE asset_id IN {IDS}", listed(ids))


def _number(fact: str) -> str:
    return f"CAST(facts ->> '{fact}' AS REAL)"


def _columns(queries: Queries, wanted: Iterable[str], source: str, ids: Iterable[int]) -> list[list[Any]]:
    arrays = ", ".join(f"json_group_array({column})" for column in wanted)
    return list(map(json.loads, queries.row(f"SELECT {arrays} FROM {source} IN {IDS}", listed(ids))))
