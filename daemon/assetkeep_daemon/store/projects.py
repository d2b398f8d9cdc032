"""Projects: lists of references to assets and bundles."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.store import Transaction

Member = Literal["asset", "bundle"]


class ProjectRow(NamedTuple):
    id: int
    name: str
    description: str


def every(queries: Queries) -> dict[int, ProjectRow]:
    """In order of name."""
    rows = queries.rows("SELECT id, name, description FROM projects ORDER BY name COLLATE NOCASE, id")
    return {row[0]: ProjectRow(*row) for row in rows}


def members(queries: Queries, project_id: int, kind: Member) -> list[int]:
    return queries.column(
        f"SELECT id FROM project_{kind}s JOIN live_{kind}s ON id = {kind}_id WHERE project_id = ?", project_id
    )


def holding(queries: Queries, asset_ids: Iterable[int], bundle_ids: Iterable[int]) -> list[ProjectRow]:
    rows = queries.rows(
        f"""SELECT id, name, description FROM projects
        WHERE EXISTS (SELECT 1 FROM project_assets WHERE project_id = projects.id AND asset_id IN {IDS})
        OR EXISTS (SELECT 1 FROM project_bundles WHERE project_id = projects.id AND bundle_id IN {IDS})""",
        listed(asset_ids),
        listed(bundle_ids),
    )
    return list(map(ProjectRow._make, rows))


def add(transaction: Transaction, name: str, description: str) -> int:
    sql = "INSERT INTO projects (name, description) VALUES (?, ?) RETURNING id"
    return int(transaction.value(sql, name, description))


def update(transaction: Transaction, project: ProjectRow) -> None:
    transaction.run("UPDATE projects SET name = ?2, description = ?3 WHERE id = ?1", *project)


def delete(transaction: Transaction, project_id: int) -> None:
    """It may still refer to assets and bundles that were removed."""
    transaction.run("DELETE FROM project_assets WHERE project_id = ?", project_id)
    transaction.run("DELETE FROM project_bundles WHERE project_id = ?", project_id)
    transaction.run("DELETE FROM projects WHERE id = ?", project_id)


def add_members(transaction: Transaction, project_id: int, kind: Member, ids: Iterable[int]) -> int:
    return transaction.run(
        f"INSERT OR IGNORE INTO project_{kind}s SELECT value, ? FROM json_each(?)", project_id, listed(ids)
    )


def remove_members(transaction: Transaction, project_id: int, kind: Member, ids: Iterable[int]) -> int:
    return transaction.run(
        f"DELETE FROM project_{kind}s WHERE project_id = ? AND {kind}_id IN {IDS}", project_id, listed(ids)
    )
