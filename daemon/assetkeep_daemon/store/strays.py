"""Keeping the tree whole when bundles or categories disappear from under what they held."""

from assetkeep_daemon.store import bundles
from assetkeep_daemon.store.database import IDS, listed
from assetkeep_daemon.store.store import Transaction


def rehome(transaction: Transaction) -> bool:
    """Moves to the top level whatever the transaction left stranded. Returns whether there was any."""
    changes = transaction.changes
    touched = listed(changes.organised | changes.files)
    for holder in transaction.column(
        f"""SELECT id FROM bundles WHERE removed = 2 AND id IN (
            SELECT bundle_id FROM live_assets WHERE id IN {IDS}
            UNION SELECT parent_id FROM live_bundles WHERE id IN {IDS})""",
        touched,
        listed(changes.bundles),
    ):
        bundles.revive(transaction, holder)
    stranded = _release(transaction, "bundle_id", "live_bundles", changes.bundles, touched)
    stranded += _release(transaction, "category_id", "categories", changes.categories, touched)
    changes.organised.update(stranded)
    return bool(_lift_bundles(transaction) or stranded)


def _release(
    transaction: Transaction, column: str, holders: str, changed: set[int], touched: str
) -> list[int]:
    # The column has no index, so all assets are searched only when a holder has really gone.
    absent = f"NOT EXISTS (SELECT 1 FROM {holders} WHERE {holders}.id = {{}})"
    gone = transaction.column(
        f"SELECT value FROM json_each(?) WHERE {absent.format('value')}", listed(changed)
    )
    suspects = f"id IN {IDS} OR {column} IN {IDS}" if gone else f"id IN {IDS}"
    return transaction.column(
        f"""UPDATE assets SET {column} = NULL WHERE id IN (
            SELECT id FROM live_assets WHERE ({suspects}) AND {column} IS NOT NULL AND {absent.format(column)}
        ) RETURNING id""",
        *((touched, listed(gone)) if gone else (touched,)),
    )


def _lift_bundles(transaction: Transaction) -> bool:
    changed = listed(transaction.changes.bundles)
    orphans = transaction.column(
        f"""SELECT id FROM live_bundles AS child WHERE (id IN {IDS} OR parent_id IN {IDS})
        AND parent_id NOT NULL
        AND NOT EXISTS (SELECT 1 FROM live_bundles AS parent WHERE parent.id = child.parent_id)""",
        changed,
        changed,
    )
    lifted = sum(bundles.move(transaction, orphan, None) for orphan in orphans)
    for bundle in bundles.by_id(transaction, transaction.changes.bundles).values():
        if not bundles.can_move(transaction, bundle.id, bundle.parent_id):
            lifted += bundles.move(transaction, bundle.id, None)
    return bool(lifted)
