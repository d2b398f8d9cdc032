"""Tags, categories, notes and licences."""

from typing import Any

import click

from assetkeep_cli.asking import every_item
from assetkeep_cli.editing import edit
from assetkeep_cli.output import json_option, report_list
from assetkeep_cli.parameters import CATEGORY, assets_argument, selection
from assetkeep_shared.operations import organising
from assetkeep_shared.operations.browsing import ListCategories, ListTags

category_argument = click.argument("id", metavar="CATEGORY", type=CATEGORY)


@click.group()
def tag() -> None:
    """Tag assets, in all their formats."""


@tag.command("list")
@json_option
def list_tags(as_json: bool) -> None:
    """List the tags, commonest first."""
    tags = every_item(ListTags)
    report_list(
        tags, as_json, "ASSETS>, TAG", lambda each: (each.asset_count, each.name), "There are no tags."
    )


@tag.command("add")
@click.argument("tag")
@assets_argument
@json_option
def add_tag(**given: Any) -> None:
    """Put a tag on assets."""
    edit(organising.AddTag, **given)


@tag.command("remove")
@click.argument("tag")
@assets_argument
@json_option
def remove_tag(**given: Any) -> None:
    """Take a tag off assets."""
    edit(organising.RemoveTag, **given)


@click.group()
def category() -> None:
    """Sort assets into categories, one to an asset."""


@category.command("list")
@json_option
def list_categories(as_json: bool) -> None:
    """List the categories."""
    report_list(
        every_item(ListCategories),
        as_json,
        "ID>, CATEGORY, ASSETS>, BUNDLES>",
        lambda each: (each.id, each.name, each.asset_count, each.bundle_count),
        "There are no categories.",
    )


@category.command("create")
@click.argument("name")
@json_option
def create_category(**given: Any) -> None:
    """Create a category."""
    edit(organising.CreateCategory, **given)


@category.command("rename")
@category_argument
@click.argument("name")
@json_option
def rename_category(**given: Any) -> None:
    """Rename a category."""
    edit(organising.RenameCategory, **given)


@category.command("delete")
@category_argument
@json_option
def delete_category(**given: Any) -> None:
    """Delete a category that nothing uses."""
    edit(organising.DeleteCategory, **given)


@category.command("set")
@click.argument("category_id", metavar="CATEGORY", type=CATEGORY)
@assets_argument
@json_option
def set_category(**given: Any) -> None:
    """Put assets in a category, in place of the one that they had."""
    edit(organising.SetCategory, **given)


@category.command("clear")
@assets_argument
@json_option
def clear_category(**given: Any) -> None:
    """Leave assets with no category."""
    edit(organising.SetCategory, clear=True, **given)


@click.command()
@click.argument("notes", metavar="TEXT")
@selection
@json_option
def note(**given: Any) -> None:
    """Set the notes of assets, which search reads too."""
    edit(organising.UpdateAssets, **given)


@click.command("license")
@click.argument("license")
@selection
@json_option
def set_license(**given: Any) -> None:
    """Set the licence of assets.

    LICENSE is an SPDX id, custom or none; auto goes back to the pack's own.
    """
    edit(organising.UpdateAssets, **given)
