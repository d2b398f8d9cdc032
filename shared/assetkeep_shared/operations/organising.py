"""Edits to the library, and taking them back."""

from pydantic import Field

from assetkeep_shared.operations.base import (
    Access,
    Id,
    Ids,
    Model,
    Name,
    Operation,
    Prose,
    unless_empty,
)


class Skipped(Model):
    kind: str
    id: int
    reason: str


class Edited(Model):
    summary: str
    changed: int
    id: int | None = unless_empty()
    link: str | None = unless_empty()
    skipped: list[Skipped] = []


class Edit(Operation[Edited]):
    """One transaction and, if it changes anything, one undo entry."""

    access = Access.WRITE


class Selection(Model):
    asset_ids: Ids = Field([], description="Asset ids.")
    bundle_ids: Ids = Field([], description="Bundle ids.")


class CreateBundle(Edit):
    """Create an empty bundle. Nothing is made on disk."""

    name: Name = Field(description="The bundle's name.")
    parent_bundle_id: Id | None = Field(None, description="Omit for the top level.")


class RenameBundle(Edit):
    """Rename a bundle. The folder on disk keeps its name."""

    id: Id = Field(description="A bundle id.")
    name: Name = Field(description="The new name.")


class MoveToBundle(Selection, Edit):
    """Move assets (with all their formats) and bundles into a bundle. No file moves on disk.

    What cannot move, such as a file inside a package, is listed in `skipped`.
    """

    target_bundle_id: Id | None = Field(None, description="Where they go.")
    top_level: bool = Field(False, description="True, in place of a target, moves them to the top level.")


class AddTag(Edit):
    """Tag assets, in all their formats. Tags ignore letter case, and a new one needs no creating."""

    tag: Name = Field(description="The tag.")
    asset_ids: Ids = Field(min_length=1, description="Asset ids.")


class RemoveTag(Edit):
    """Take a tag off assets, in all their formats."""

    tag: Name = Field(description="The tag.")
    asset_ids: Ids = Field(min_length=1, description="Asset ids.")


class SetCategory(Edit):
    """Put assets, in all their formats, in a category, in place of the one that they had."""

    asset_ids: Ids = Field(min_length=1, description="Asset ids.")
    category_id: Id | None = Field(None, description="From list_categories or create_category.")
    clear: bool = Field(False, description="True, in place of a category, leaves them with none.")


class CreateCategory(Edit):
    """Create a category. Look in list_categories first: names must differ by more than letter case."""

    name: Name = Field(description="The category's name.")


class RenameCategory(Edit):
    """Rename a category."""

    id: Id = Field(description="A category id.")
    name: Name = Field(description="The new name.")


class DeleteCategory(Edit):
    """Delete a category that no asset or bundle uses."""

    id: Id = Field(description="A category id.")


class UpdateBundleCategories(Edit):
    """Add categories to bundles, or take them off."""

    bundle_ids: Ids = Field(min_length=1, description="Bundle ids.")
    add_category_ids: list[Id] = Field([], max_length=100, description="Categories to add.")
    remove_category_ids: list[Id] = Field([], max_length=100, description="Categories to take off.")


class CreateProject(Edit):
    """Create a project: the assets and bundles that a game uses, for filters, export and credits."""

    name: Name = Field(description="The project's name.")
    description: Prose = Field("", description="What it is.")


class UpdateProject(Edit):
    """Change a project's name or description. What is omitted stays as it is."""

    id: Id = Field(description="A project id.")
    name: Name | None = Field(None, description="The new name.")
    description: Prose | None = Field(None, description="The new description.")


class DeleteProject(Edit):
    """Delete an empty project."""

    id: Id = Field(description="A project id.")


class AddToProject(Selection, Edit):
    """Add assets and bundles to a project. A bundle brings all that is beneath it."""

    project_id: Id = Field(description="A project id.")


class RemoveFromProject(Selection, Edit):
    """Take assets and bundles out of a project. They stay in the library."""

    project_id: Id = Field(description="A project id.")


class UpdateAssets(Selection, Edit):
    """Set the notes or the licence of assets, and of every asset beneath the given bundles.

    Notes are searchable. What is omitted stays as it is. Set a licence only from a source, never a guess.
    """

    notes: Prose | None = Field(None, description="Replaces the notes.")
    license: str | None = Field(
        None, max_length=200, description="An SPDX id, custom or none; auto goes back to the pack's own."
    )


class Remove(Selection, Edit):
    """Take assets, and bundles with all that is beneath them, out of the library. No file is touched."""

    access = Access.USER


class HistoryEntry(Model):
    id: int
    label: str
    undone: bool


class Reverted(Model):
    summary: str
    entry: HistoryEntry


class Undo(Operation[Reverted]):
    """Take back the newest change to the library, if an assistant made it. Call again to go further back."""

    access = Access.WRITE


class UndoEntry(Operation[Reverted]):
    """Take back one given entry, provided that no later one builds on it."""

    id: Id


class Redo(Operation[Reverted]):
    """Bring back what was undone last."""


class History(Model):
    items: list[HistoryEntry]


class ListHistory(Operation[History]):
    """The undo history, newest first."""


class AuditEntry(Model):
    time: str
    client: str
    action: str


class Audit(Model):
    items: list[AuditEntry]


class ListAudit(Operation[Audit]):
    """Who changed what, newest first. Unlike the history, it keeps what was undone."""

    limit: int = Field(200, ge=1, le=100_000)
