"""The assets and bundles that a game uses."""

from typing import Any

import click

from assetkeep_cli.asking import ask, every_item
from assetkeep_cli.editing import edit
from assetkeep_cli.listings import print_count
from assetkeep_cli.output import facts, json_option, print_json, report_list, say, table
from assetkeep_cli.parameters import PROJECT, paging, selection
from assetkeep_shared.operations import organising
from assetkeep_shared.operations.browsing import GetProject, ListProjects

project_argument = click.argument("id", metavar="PROJECT", type=PROJECT)
description_option = click.option("--description", help="What it is.")


@click.group()
def project() -> None:
    """Keep lists of what each game uses, with licences and credits."""


@project.command("list")
@json_option
def list_projects(as_json: bool) -> None:
    """List the projects."""
    report_list(
        every_item(ListProjects),
        as_json,
        "ID>, PROJECT, ASSETS>, DESCRIPTION",
        lambda each: (each.id, each.name, each.asset_count, each.description),
        "There are no projects.",
    )


@project.command("show")
@project_argument
@paging
@json_option
def show_project(id: int, offset: int, limit: int, as_json: bool) -> None:
    """Show a project's assets and their licences."""
    contents = ask(GetProject, id=id, offset=offset, limit=limit)
    if as_json:
        print_json(contents)
        return
    facts(
        {
            "Project": contents.project.name,
            "About": contents.project.description.splitlines(),
            "Bundles": [f"{each.name} ({each.id})" for each in contents.bundles],
            "Licences": [f"{name}: {count:,}" for name, count in contents.licenses.items()],
            "Unlicensed": contents.unlicensed or None,
        }
    )
    if contents.assets:
        table(((each.id, each.name, each.license) for each in contents.assets), "ID>, NAME, LICENCE")
    print_count(len(contents.assets), offset, contents.total_assets)


@project.command("credits")
@project_argument
@json_option
def print_credits(id: int, as_json: bool) -> None:
    """Print a project's credits as Markdown."""
    contents = ask(GetProject, id=id, limit=1)
    if as_json:
        print_json(contents.model_dump(include={"credits", "licenses", "unlicensed"}))
        return
    for line in contents.credits.splitlines():
        say(line)


@project.command("create")
@click.argument("name")
@description_option
@json_option
def create_project(**given: Any) -> None:
    """Create a project."""
    edit(organising.CreateProject, **given)


@project.command("update")
@project_argument
@click.option("--name", help="The new name.")
@description_option
@json_option
def update_project(**given: Any) -> None:
    """Change a project's name or description."""
    edit(organising.UpdateProject, **given)


@project.command("delete")
@project_argument
@json_option
def delete_project(**given: Any) -> None:
    """Delete an empty project."""
    edit(organising.DeleteProject, **given)


@project.command("add")
@click.argument("project_id", metavar="PROJECT", type=PROJECT)
@selection
@json_option
def add_to_project(**given: Any) -> None:
    """Add assets and bundles to a project."""
    edit(organising.AddToProject, **given)


@project.command("remove")
@click.argument("project_id", metavar="PROJECT", type=PROJECT)
@selection
@json_option
def remove_from_project(**given: Any) -> None:
    """Take assets and bundles out of a project."""
    edit(organising.RemoveFromProject, **given)
