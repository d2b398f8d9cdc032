"""The tree of bundles."""

from collections.abc import Iterable
from typing import NamedTuple

from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.store import Transaction


class BundleRow(NamedTuple):
    id: int
    parent_id: int | None
    name: str
    in_package: bool


def by_id(queries: Queries, ids: Iterable[int]) -> dict[int, BundleRow]:
    rows = queries.rows(
        f"SELECT id, parent_id, name, in_package FROM live_bundles WHERE id IN {IDS}", listed(ids)
    )
    return {row[0]: BundleRow(*row) for row in rows}


def child_ids(queries: Queries, parent_id: int | None, offset: int = 0, limit: int = -1) -> list[int]:
    return queries.column(
        "SELECT id FROM live_bundles WHERE parent_id IS ? ORDER BY name COLLATE NOCASE, id LIMIT ? OFFSET ?",
        parent_id,
        limit,
        offset,
    )


def child_count(queries: Queries, parent_id: int | None) -> int:
    return int(queries.value("SELECT count(*) FROM live_bundles WHERE parent_id IS ?", parent_id))


def ancestry(queries: Queries, bundle_id: int | None) -> list[BundleRow]:
    """The bundle, its parent, and so on up to the top level."""
    rows = queries.rows(
        """WITH RECURSIVE line AS (
            SELECT id, parent_id, name, in_package FROM bundles WHERE id = ?
            UNION
            SELECT bundles.id, bundles.parent_id, bundles.name, bundles.in_package
            FROM bundles JOIN line ON bundles.id = line.parent_id
        ) SELECT * FROM line""",
        bundle_id,
    )
    return list(map(BundleRow._make, rows))


def subtrees(queries: Queries, ids: Iterable[int]) -> list[BundleRow]:
    """The bundles and all beneath them, parents first."""
    rows = queries.rows(
        f"""WITH RECURSIVE tree AS (
            SELECT id, parent_id, name, in_package FROM live_bundles WHERE id IN {IDS}
            UNION
            SELECT child.id, child.parent_id, child.name, child.in_package
            FROM live_bundles AS child JOIN tree ON child.parent_id = tree.id
        ) SELECT * FROM tree""",
        listed(ids),
    )
    return list(map(BundleRow._make, rows))


def add(
    transaction: Transaction,
    name: str,
    parent_id: int | None,
    import_id: int | None = None,
    in_package: bool = False,
) -> int:
    transaction.run(
        "INSERT INTO bundles (name, parent_id, import_id, in_package) VALUES (?, ?, ?, ?)",
        name,
        parent_id,
        import_id,
        in_package,
    )
    bundle_id = transaction.connection.last_insert_rowid()
    transaction.changes.bundles.add(bundle_id)
    return bundle_id


def rename(transaction: Transaction, bundle_id: int, name: str) -> int:
    transaction.changes.bundles.add(bundle_id)
    return transaction.run("UPDATE bundles SET name = ?1 WHERE id = ?2 AND name != ?1", name, bundle_id)


def can_move(queries: Queries, bundle_id: int, parent_id: int | None) -> bool:
    return all(above.id != bundle_id for above in ancestry(queries, parent_id))


def move(transaction: Transaction, bundle_id: int, parent_id: int | None) -> int:
    transaction.changes.bundles.add(bundle_id)
    return transaction.run(
        "UPDATE bundles SET parent_id = ?1 WHERE id = ?2 AND parent_id IS NOT ?1", parent_id, bundle_id
    )


def remove(transaction: Transaction, ids: Iterable[int]) -> int:
    return transaction.run(f"UPDATE bundles SET removed = 1 WHERE id IN {IDS}", listed(ids))


def revive(transaction: Transaction, bundle_id: int | None) -> None:
    """Shows again a bundle that was hidden only because its folder had gone, and the bundles above it."""
    line = listed(bundle.id for bundle in ancestry(transaction, bundle_id))
    transaction.changes.bundles.update(
        transaction.column(
            f"UPDATE bundles SET removed = 0 WHERE removed = 2 AND id IN {IDS} RETURNING id", line
        )
    )


def hide_emptied(transaction: Transaction) -> None:
    """Hides the bundles of folders that are gone, once they hold nothing and nothing refers to them."""
    while emptied := transaction.column(
        """WITH bare AS MATERIALIZED (
            SELECT bundles.id FROM folders JOIN bundles ON bundles.id = bundle_id
            WHERE missing AND NOT removed
            AND NOT EXISTS (SELECT 1 FROM live_assets WHERE folder_id = folders.id AND bundle_id = bundles.id)
            AND NOT EXISTS (SELECT 1 FROM live_bundles AS child WHERE child.parent_id = bundles.id)
            AND bundles.id NOT IN (SELECT bundle_id FROM project_bundles)
            AND bundles.id NOT IN (SELECT bundle_id FROM bundle_categories)
        ) UPDATE bundles SET removed = 2 WHERE id IN bare
        AND id NOT IN (SELECT bundle_id FROM live_assets WHERE bundle_id IN bare) RETURNING id"""
    ):
        transaction.changes.bundles.update(emptied)
