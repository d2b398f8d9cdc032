"""The kinds of argument that several commands take."""

import os
from functools import wraps
from pathlib import Path
from typing import Any

import click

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


class AbsolutePath(click.Path):
    """The daemon has another current folder than this command."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not value:
            self.fail("the path is empty", param, ctx)
        return str(Path(os.fsdecode(super().convert(os.path.expanduser(value), param, ctx))).absolute())


ASSET, BUNDLE, PROJECT = ItemId("asset"), ItemId("bundle"), ItemId("project")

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
