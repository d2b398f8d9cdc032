"""The kinds of argument that several commands take."""

import os
from functools import wraps
from pathlib import Path
from typing import Any, Literal

import click

from assetkeep_cli.asking import every_item
from assetkeep_shared.links import Link, LinkKind


class ItemId(click.ParamType[int]):
    """An id, or the item's link."""

    name = "id"

    def __init__(self, kind: LinkKind) -> None:
        self._kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if "://" not in str(value):
            return click.INT.convert(value, param, ctx)
        link = Link.parse(value)
        if link.kind != self._kind:
            self.fail(f"{link} leads to no {self._kind}", param, ctx)
        return link.id


class NameOrId(click.ParamType[int]):
    """A category or a project, which people know by name. A number is always an id."""

    def __init__(self, kind: Literal["category", "project"]) -> None:
        self.name = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from assetkeep_shared.operations.browsing import ListCategories, ListProjects

        is_project = self.name == "project"
        if str(value).isdecimal() or (is_project and "://" in value):
            return ItemId("project").convert(value, param, ctx) if is_project else int(value)
        everything = every_item(ListProjects if is_project else ListCategories)
        found: list[int] = [item.id for item in everything if item.name.casefold() == value.casefold()]
        if len(found) != 1:
            how_many = "more than one" if found else "no"
            self.fail(
                f"{how_many} {self.name} has that name; `assetkeep {self.name} list` gives ids", param, ctx
            )
        return found[0]


class AbsolutePath(click.Path):
    """The daemon has another current folder than this command."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not value:
            self.fail("the path is empty", param, ctx)
        return str(Path(os.fsdecode(super().convert(os.path.expanduser(value), param, ctx))).absolute())


ASSET, BUNDLE = ItemId("asset"), ItemId("bundle")
CATEGORY, PROJECT = NameOrId("category"), NameOrId("project")

assets_argument = click.argument("asset_ids", metavar="ASSET...", type=ASSET, nargs=-1, required=True)


def selection(command: Any) -> Any:
    """Assets as arguments, and bundles as options. Something must be chosen."""

    @wraps(command)
    def checked(**given: Any) -> None:
        if not any(given.get(name) for name in ("asset_ids", "bundle_ids", "whole_project")):
            raise click.UsageError("Give the id of an asset, or --bundle")
        command(**given)

    bundles = click.option("--bundle", "bundle_ids", type=BUNDLE, multiple=True, help="A bundle; repeatable.")
    return click.argument("asset_ids", metavar="[ASSET]...", type=ASSET, nargs=-1)(bundles(checked))


def paging(command: Any) -> Any:
    limit = click.option("--limit", type=int, default=20, help="How many to show, up to 200.")
    return limit(click.option("--offset", type=int, default=0, help="How many to skip.")(command))
