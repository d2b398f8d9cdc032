"""Edits to the tree of bundles and to what is in it."""

from assetkeep_daemon.library.context import Context
from assetkeep_daemon.library.editing import (
    Groups,
    bundles_beneath,
    clean_name,
    edits,
    require_selection,
    things,
)
from assetkeep_daemon.library.showing import known_assets, known_bundle, known_bundles
from assetkeep_daemon.store import assets, bundles
from assetkeep_daemon.store.bundles import BundleRow
from assetkeep_daemon.store.database import Queries
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.links import Link
from assetkeep_shared.operations.organising import (
    CreateBundle,
    Edited,
    MoveToBundle,
    Remove,
    RenameBundle,
    Skipped,
)
from assetkeep_shared.text import plain

_OUT_OF_PACKAGE = "It is inside a package, and cannot leave it; tag it or add it to a project instead."
_INTO_PACKAGE = "The target is a package or inside one, and takes nothing new."
_CYCLE = "A bundle cannot go inside itself."


def open_bundle(queries: Queries, bundle_id: int | None) -> BundleRow | None:
    """A bundle that can take something new, or the top level."""
    bundle = known_bundle(queries, bundle_id) if bundle_id else None
    if bundle and bundle.in_package:
        raise AssetkeepError(
            f"{_named(bundle)} is a package or inside one, and takes nothing new; choose another bundle."
        )
    return bundle


@edits
def create_bundle(context: Context, transaction: Transaction, request: CreateBundle) -> Edited:
    parent = open_bundle(transaction, request.parent_bundle_id)
    name = clean_name(request.name, "bundle")
    bundle_id = bundles.add(transaction, name, request.parent_bundle_id)
    summary = f"Created bundle '{name}'" + (f" in {_named(parent)}" if parent else "")
    return Edited(summary=summary, changed=1, id=bundle_id, link=str(Link("bundle", bundle_id)))


@edits
def rename_bundle(context: Context, transaction: Transaction, request: RenameBundle) -> Edited:
    bundle = known_bundle(transaction, request.id)
    if _is_inside_package(transaction, bundle):
        raise AssetkeepError(
            f"{_named(bundle)} is inside a package, whose structure cannot be edited; leave its name."
        )
    name = clean_name(request.name, "bundle")
    return Edited(
        summary=f"Renamed bundle {_named(bundle)} to '{name}'",
        changed=bundles.rename(transaction, bundle.id, name),
    )


@edits
def move_to_bundle(context: Context, transaction: Transaction, request: MoveToBundle) -> Edited:
    if request.top_level == (request.target_bundle_id is not None):
        raise AssetkeepError("Give either target_bundle_id or top_level: true.")
    require_selection(request)
    target = known_bundle(transaction, request.target_bundle_id) if request.target_bundle_id else None
    closed = _INTO_PACKAGE if target and target.in_package else None
    groups = Groups(context, transaction, request.asset_ids)
    stuck = groups.ids if closed else set(assets.in_packages(transaction, groups.ids))
    skipped = [
        Skipped(kind="asset", id=one, reason=closed or _OUT_OF_PACKAGE)
        for one in request.asset_ids
        if one in stuck
    ]
    moved_assets = groups.count(
        assets.assign(transaction, groups.ids - stuck, "bundle_id", request.target_bundle_id)
    )
    moved_bundles = 0
    for bundle in known_bundles(transaction, request.bundle_ids):
        if reason := closed or _why_stuck(transaction, bundle, request.target_bundle_id):
            skipped.append(Skipped(kind="bundle", id=bundle.id, reason=reason))
        else:
            moved_bundles += bundles.move(transaction, bundle.id, request.target_bundle_id)
    place = f"into {_named(target)}" if target else "to the top level"
    summary = f"Moved {things(moved_assets, moved_bundles)} {place}"
    return Edited(summary=summary, changed=moved_assets + moved_bundles, skipped=skipped)


@edits
def remove(context: Context, transaction: Transaction, request: Remove) -> Edited:
    require_selection(request)
    groups = Groups(context, transaction, known_assets(transaction, request.asset_ids))
    beneath = bundles_beneath(transaction, request.bundle_ids)
    held = [*context.search.held_by(beneath), *assets.package_files(transaction, beneath)]
    removed = groups.count(assets.assign(transaction, groups.ids.union(held), "removed", 1))
    bundles.remove(transaction, beneath)
    chosen = len(set(request.bundle_ids))
    return Edited(summary=f"Removed {things(removed, chosen)} from the library", changed=removed + chosen)


def _why_stuck(queries: Queries, bundle: BundleRow, target_id: int | None) -> str | None:
    if _is_inside_package(queries, bundle):
        return _OUT_OF_PACKAGE
    return None if bundles.can_move(queries, bundle.id, target_id) else _CYCLE


def _is_inside_package(queries: Queries, bundle: BundleRow) -> bool:
    """A package itself can be moved and renamed."""
    return bundle.in_package and any(
        above.in_package for above in bundles.ancestry(queries, bundle.parent_id)
    )


def _named(bundle: BundleRow) -> str:
    return f"'{plain(bundle.name, 200)}'"
