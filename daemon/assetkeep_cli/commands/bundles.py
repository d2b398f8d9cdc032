"""The library's tree."""

from typing import Any

import click

from assetkeep_cli.asking import ask, every_item
from assetkeep_cli.editing import edit
from assetkeep_cli.listings import BUNDLE_HEADINGS, bundle_row, print_assets
from assetkeep_cli.output import json_option, print_json, report_list, say, table
from assetkeep_cli.parameters import BUNDLE, CATEGORY, paging, selection
from assetkeep_shared.operations import organising
from assetkeep_shared.operations.browsing import GetBundleContents, ListBundles

bundle_argument = click.argument("id", metavar="BUNDLE", type=BUNDLE)


@click.group()
def bundle() -> None:
    """Arrange bundles, the library's folders, moving no file."""


@bundle.command("list")
@click.argument("parent_id", metavar="[PARENT]", type=BUNDLE, required=False)
@json_option
def list_bundles(parent_id: int | None, as_json: bool) -> None:
    """List the bundles at the top level, or in another."""
    bundles = every_item(ListBundles, parent_id=parent_id)
    report_list(bundles, as_json, BUNDLE_HEADINGS, bundle_row, "There are no bundles here.")


@bundle.command("show")
@bundle_argument
@paging
@json_option
def show_bundle(id: int, offset: int, limit: int, as_json: bool) -> None:
    """Show what is directly in a bundle."""
    contents = ask(GetBundleContents, id=id, offset=offset, limit=limit)
    if as_json:
        print_json(contents)
        return
    say(" / ".join(each.name for each in [*contents.ancestors, contents.bundle]))
    if contents.bundles:
        table(map(bundle_row, contents.bundles), BUNDLE_HEADINGS)
    if len(contents.bundles) < contents.bundle.child_bundle_count:
        say(f"`assetkeep bundle list {id}` shows all {contents.bundle.child_bundle_count:,} sub-bundles.")
    if contents.total_assets or not contents.bundles:
        print_assets(contents.assets, offset, contents.total_assets)


@bundle.command("create")
@click.argument("name")
@click.option("--in", "parent_bundle_id", type=BUNDLE, help="Its parent; else the top level.")
@json_option
def create_bundle(**given: Any) -> None:
    """Create an empty bundle."""
    edit(organising.CreateBundle, **given)


@bundle.command("rename")
@bundle_argument
@click.argument("name")
@json_option
def rename_bundle(**given: Any) -> None:
    """Rename a bundle."""
    edit(organising.RenameBundle, **given)


@bundle.command("move")
@selection
@click.option("--to", "target_bundle_id", type=BUNDLE, help="The bundle that they go into.")
@click.option("--top-level", is_flag=True, help="Move them to the top level.")
@json_option
def move_to_bundle(**given: Any) -> None:
    """Move assets, in all their formats, and bundles."""
    if (given["target_bundle_id"] is not None) == given["top_level"]:
        raise click.UsageError("Give either --to or --top-level")
    edit(organising.MoveToBundle, **given)


@bundle.command("categorise")
@click.argument("bundle_ids", metavar="BUNDLE...", type=BUNDLE, nargs=-1, required=True)
@click.option("--add", "add_category_ids", type=CATEGORY, multiple=True, help="A category to add.")
@click.option("--remove", "remove_category_ids", type=CATEGORY, multiple=True, help="One to take off.")
@json_option
def categorise_bundles(**given: Any) -> None:
    """Add categories to bundles, or take them off."""
    edit(organising.UpdateBundleCategories, **given)


@click.command()
@selection
@json_option
def remove(**given: Any) -> None:
    """Take assets or bundles out of the library.

    No file is touched, and `assetkeep undo` brings them back.
    """
    edit(organising.Remove, **given)
