"""Edits to tags, categories, notes and licences."""

from assetkeep_daemon.library.context import Context
from assetkeep_daemon.library.editing import (
    Groups,
    bundles_beneath,
    clean_name,
    edits,
    require_selection,
    tag_name,
    things,
)
from assetkeep_daemon.library.showing import known_bundles, known_categories
from assetkeep_daemon.licences.credits import canonical_id
from assetkeep_daemon.store import assets, labels
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.finding import Filters
from assetkeep_shared.operations.organising import (
    AddTag,
    CreateCategory,
    DeleteCategory,
    Edited,
    RemoveTag,
    RenameCategory,
    SetCategory,
    UpdateAssets,
    UpdateBundleCategories,
)
from assetkeep_shared.text import counted


@edits
def add_tag(context: Context, transaction: Transaction, request: AddTag) -> Edited:
    tag, groups = _tag(transaction, request.tag), Groups(context, transaction, request.asset_ids)
    changed = groups.count(labels.add_tag(transaction, tag, groups.ids))
    return Edited(summary=f"Tagged {counted(changed, 'asset')} '{tag}'", changed=changed)


@edits
def remove_tag(context: Context, transaction: Transaction, request: RemoveTag) -> Edited:
    tag, groups = _tag(transaction, request.tag), Groups(context, transaction, request.asset_ids)
    changed = groups.count(labels.remove_tag(transaction, tag, groups.ids))
    return Edited(summary=f"Took the tag '{tag}' off {counted(changed, 'asset')}", changed=changed)


@edits
def set_category(context: Context, transaction: Transaction, request: SetCategory) -> Edited:
    if request.clear == (request.category_id is not None):
        raise AssetkeepError("Give either category_id or clear: true.")
    name = known_categories(transaction, [request.category_id])[0] if request.category_id else None
    groups = Groups(context, transaction, request.asset_ids)
    changed = groups.count(assets.assign(transaction, groups.ids, "category_id", request.category_id))
    some = counted(changed, "asset")
    return Edited(
        summary=f"Put {some} in category '{name}'" if name else f"Cleared the category of {some}",
        changed=changed,
    )


@edits
def create_category(context: Context, transaction: Transaction, request: CreateCategory) -> Edited:
    name = _free_name(transaction, request.name)
    return Edited(summary=f"Created category '{name}'", changed=1, id=labels.add_category(transaction, name))


@edits
def rename_category(context: Context, transaction: Transaction, request: RenameCategory) -> Edited:
    [old], new = (
        known_categories(transaction, [request.id]),
        _free_name(transaction, request.name, request.id),
    )
    return Edited(
        summary=f"Renamed category '{old}' to '{new}'",
        changed=labels.rename_category(transaction, request.id, new),
    )


@edits
def delete_category(context: Context, transaction: Transaction, request: DeleteCategory) -> Edited:
    [name] = known_categories(transaction, [request.id])
    in_assets = labels.category_asset_count(transaction, request.id)
    in_bundles = labels.category_bundle_counts(transaction).get(request.id, 0)
    if in_assets or in_bundles:
        raise AssetkeepError(
            f"Category '{name}' is used by {things(in_assets, in_bundles)}; only an unused one can go."
        )
    labels.delete_category(transaction, request.id)
    return Edited(summary=f"Deleted category '{name}'", changed=1)


@edits
def update_bundle_categories(
    context: Context, transaction: Transaction, request: UpdateBundleCategories
) -> Edited:
    add, remove = request.add_category_ids, request.remove_category_ids
    if not (add or remove) or set(add) & set(remove):
        raise AssetkeepError("Give add_category_ids, remove_category_ids or both, with no category in both.")
    known_bundles(transaction, request.bundle_ids)
    known_categories(transaction, add + remove)
    changed = len(labels.update_bundle_categories(transaction, request.bundle_ids, add, remove))
    return Edited(summary=f"Changed the categories of {counted(changed, 'bundle')}", changed=changed)


@edits
def update_assets(context: Context, transaction: Transaction, request: UpdateAssets) -> Edited:
    require_selection(request)
    if request.notes is None and not request.license:
        raise AssetkeepError("Give notes, license or both.")
    held = context.search.held_by(bundles_beneath(transaction, request.bundle_ids))
    # Support files are changed too, but not counted, as no list shows them.
    listed = [one for top in request.bundle_ids for one in context.search.select(Filters(bundle_id=top))]
    groups = Groups(context, transaction, request.asset_ids + listed)
    ids = groups.ids.union(held)
    changed, fields = set(), []
    if request.notes is not None:
        changed |= assets.assign(transaction, ids, "notes", request.notes)
        fields.append("notes")
    if request.license:
        changed |= assets.assign(transaction, ids, "license", _override(request.license))
        fields.append("licence")
    count = groups.count(changed)
    return Edited(summary=f"Set the {' and '.join(fields)} of {counted(count, 'asset')}", changed=count)


def _tag(transaction: Transaction, given: str) -> str:
    return labels.tag_spelling(transaction, tag_name(given))


def _free_name(transaction: Transaction, given: str, own_id: int | None = None) -> str:
    name = clean_name(given, "category")
    taken_by = labels.category_named(transaction, name)
    if taken_by and taken_by != own_id:
        [existing] = known_categories(transaction, [taken_by])
        raise AssetkeepError(f"Category '{existing}' already exists, with id {taken_by}; use that one.")
    return name


def _override(given: str) -> str | None:
    if given.strip().lower() == "auto":
        return None
    if (licence := canonical_id(given)) == "mixed":
        raise AssetkeepError("'mixed' only reports that sources disagree; give an SPDX id, custom or none.")
    return licence
