"""Tags and categories. Both ignore letter case."""

import json
import unicodedata
from collections.abc import Iterable

from assetkeep_daemon.store.database import IDS, Queries, listed
from assetkeep_daemon.store.store import Transaction


def key_of(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


def tag_spelling(queries: Queries, name: str) -> str:
    """A tag keeps the spelling that it already has."""
    return queries.value("SELECT name FROM asset_tags WHERE key = ? LIMIT 1", key_of(name)) or name


def add_tag(transaction: Transaction, name: str, asset_ids: Iterable[int]) -> set[int]:
    """Returns the ids of the assets that it changed, as `remove_tag` does."""
    lacking = set(asset_ids)
    lacking -= _having(transaction, name, lacking)
    transaction.run(
        "INSERT INTO asset_tags SELECT value, ?, ? FROM json_each(?)",
        key_of(name),
        name,
        listed(sorted(lacking)),
    )
    return lacking


def remove_tag(transaction: Transaction, name: str, asset_ids: Iterable[int]) -> set[int]:
    having = _having(transaction, name, asset_ids)
    transaction.run(
        f"DELETE FROM asset_tags WHERE key = ? AND asset_id IN {IDS}", key_of(name), listed(having)
    )
    return having


def _having(queries: Queries, name: str, asset_ids: Iterable[int]) -> set[int]:
    sql = f"SELECT json_group_array(asset_id) FROM asset_tags WHERE key = ? AND asset_id IN {IDS}"
    return set(json.loads(queries.value(sql, key_of(name), listed(asset_ids))))


def categories(queries: Queries) -> dict[int, str]:
    """Their names, in order."""
    return dict(queries.rows("SELECT id, name FROM categories ORDER BY key"))


def category_named(queries: Queries, name: str) -> int | None:
    found: int | None = queries.value("SELECT id FROM categories WHERE key = ?", key_of(name))
    return found


def category_asset_count(queries: Queries, category_id: int) -> int:
    return int(queries.value("SELECT count(*) FROM live_assets WHERE category_id = ?", category_id))


def category_bundle_counts(queries: Queries) -> dict[int, int]:
    return dict(
        queries.rows(
            """SELECT category_id, count(*) FROM bundle_categories JOIN live_bundles ON id = bundle_id
            GROUP BY category_id"""
        )
    )


def categories_of_bundles(queries: Queries, bundle_ids: Iterable[int]) -> list[tuple[int, str]]:
    return queries.rows(
        f"""SELECT bundle_id, name FROM bundle_categories JOIN categories ON id = category_id
        WHERE bundle_id IN {IDS} ORDER BY key""",
        listed(bundle_ids),
    )


def add_category(transaction: Transaction, name: str) -> int:
    return int(
        transaction.value("INSERT INTO categories (name, key) VALUES (?, ?) RETURNING id", name, key_of(name))
    )


def rename_category(transaction: Transaction, category_id: int, name: str) -> int:
    return transaction.run(
        "UPDATE categories SET name = ?1, key = ?2 WHERE id = ?3 AND name != ?1",
        name,
        key_of(name),
        category_id,
    )


def delete_category(transaction: Transaction, category_id: int) -> None:
    """Removed assets and bundles may still have it."""
    transaction.run("UPDATE assets SET category_id = NULL WHERE category_id = ?", category_id)
    transaction.run("DELETE FROM bundle_categories WHERE category_id = ?", category_id)
    transaction.run("DELETE FROM categories WHERE id = ?", category_id)


def update_bundle_categories(
    transaction: Transaction, bundle_ids: list[int], add: list[int], remove: list[int]
) -> set[int]:
    """Returns the ids of the bundles that it changed."""
    removed = transaction.column(
        f"""DELETE FROM bundle_categories WHERE bundle_id IN {IDS} AND category_id IN {IDS}
        RETURNING bundle_id""",
        listed(bundle_ids),
        listed(remove),
    )
    added = transaction.column(
        """INSERT OR IGNORE INTO bundle_categories
        SELECT bundle.value, category.value FROM json_each(?) AS bundle, json_each(?) AS category
        RETURNING bundle_id""",
        listed(bundle_ids),
        listed(add),
    )
    return {*removed, *added}
