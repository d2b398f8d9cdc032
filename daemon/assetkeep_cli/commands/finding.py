"""Searching, listing and looking."""

import json
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, get_args

import click

from assetkeep_cli.asking import ask
from assetkeep_cli.listings import place, print_assets, print_count
from assetkeep_cli.output import Row, facts, json_option, print_json, say, table
from assetkeep_cli.parameters import ASSET, BUNDLE, CATEGORY, PROJECT, paging
from assetkeep_shared.operations.finding import Filters, Hit, ListAssets, Search, SearchResult, Sort
from assetkeep_shared.operations.shapes import Asset, Colour, Ecosystem, FileType, Named
from assetkeep_shared.text import byte_size, counted

if TYPE_CHECKING:
    from assetkeep_shared.operations.browsing import AssetDetails

_FILTERS: dict[str, tuple[str, dict[str, Any]]] = {
    "file_type": ("--type", {"type": click.Choice([*get_args(FileType), "image"])}),
    "asset_class": ("--class", {}),
    "ecosystem": ("--ecosystem", {"type": click.Choice(get_args(Ecosystem))}),
    "extension": ("--extension", {}),
    "tags": ("--tag", {"multiple": True}),
    "any_tags": ("--any-tag", {"multiple": True}),
    "untagged": ("--untagged", {"is_flag": True}),
    "category_ids": ("--category", {"type": CATEGORY, "multiple": True}),
    "bundle_id": ("--bundle", {"type": BUNDLE}),
    "project_id": ("--project", {"type": PROJECT}),
    "license": ("--license", {}),
    "max_triangles": ("--max-triangles", {"type": int}),
    "animated": ("--animated/--still", {"default": None}),
    "min_pixels": ("--min-pixels", {"type": int}),
    "max_pixels": ("--max-pixels", {"type": int}),
    "min_seconds": ("--min-seconds", {"type": float}),
    "max_seconds": ("--max-seconds", {"type": float}),
    "color": ("--color", {"type": click.Choice(get_args(Colour))}),
}

ids_option = click.option("--ids", is_flag=True, help="Print the ids alone, to hand to another command.")


def filters(command: Any) -> Any:
    for name, (flag, details) in reversed(_FILTERS.items()):
        command = click.option(flag, name, help=Filters.model_fields[name].description, **details)(command)
    return command


@click.command()
@click.argument("words", nargs=-1)
@click.option("--similar-to", type=ASSET, help="Find more like this asset.")
@click.option("--mode", type=click.Choice(["auto", "text", "semantic"]), help="By words, by meaning or both.")
@filters
@paging
@ids_option
@json_option
def search(words: tuple[str, ...], ids: bool, as_json: bool, **options: Any) -> None:
    """Find assets by name, folder, #tag, notes or meaning.

    With --ids, hits by meaning are left out unless --mode asks for them, as nobody will look them over.
    """
    if ids and not options["similar_to"]:
        options["mode"] = options["mode"] or "text"
    found = ask(Search, query=" ".join(words), **options)
    if as_json:
        print_json(found)
    elif ids:
        _print_ids(found.assets, found.offset, found.total_assets)
    else:
        _print_hits(found)


@click.command("list")
@click.argument("name_contains", metavar="[PART_OF_NAME]", required=False)
@click.option("--sort", type=click.Choice(get_args(Sort)), help="A minus reverses it.")
@filters
@paging
@ids_option
@json_option
def list_assets(ids: bool, as_json: bool, **options: Any) -> None:
    """List every file that passes the filters."""
    page = ask(ListAssets, **options)
    if as_json:
        print_json(page)
    elif ids:
        _print_ids(page.items, page.offset, page.total)
    else:
        print_assets(page.items, page.offset, page.total)
        _print_pending(page.pending)


@click.command()
@click.argument("id", metavar="ASSET", type=ASSET)
@click.option(
    "--preview", type=click.Path(dir_okay=False, path_type=Path), help="Save its preview as a new PNG file."
)
@json_option
def show(id: int, preview: Path | None, as_json: bool) -> None:
    """Show all that is known about an asset."""
    from assetkeep_shared.operations.browsing import GetAsset, GetThumbnail

    (print_json if as_json else _print_details)(ask(GetAsset, id=id, limit=200))
    if preview:
        picture = ask(GetThumbnail, id=id)
        with preview.open("xb") as file:
            file.write(picture.png)


def _print_ids(assets: Sequence[Asset], offset: int, total: int) -> None:
    for asset in assets:
        say(str(asset.id))
    if offset + len(assets) < total:
        say(f"These are only {len(assets):,} of {total:,}; see --limit and --offset.", aside=True)


def _print_hits(found: SearchResult) -> None:
    def row(hit: Hit) -> Row:
        formats = " ".join(variant.extension for variant in hit.variants)
        folder = "/".join(PurePath(hit.path).parent.parts[1:][-3:])
        return hit.id, hit.name, hit.file_type, formats, hit.availability or hit.match, folder

    if found.assets:
        table(map(row, found.assets), "ID>, NAME, TYPE, ALSO AS, MATCH, FOLDER")
    print_count(len(found.assets), found.offset, found.total_assets)
    facts(
        {"Bundles": ", ".join(map(_named, found.bundles)), "Projects": ", ".join(map(_named, found.projects))}
    )
    if found.hint:
        say(found.hint)
    _print_pending(found.pending)


def _print_pending(pending: int) -> None:
    if pending:
        say(f"{counted(pending, 'file')} still to be read, so there may be more after `assetkeep wait`.")


def _print_details(asset: "AssetDetails") -> None:
    def whole(name: str, shown: list[str]) -> list[str]:
        unseen = asset.totals.get(name, 0) - len(shown)
        return [*shown, f"and {unseen:,} more"] if unseen > 0 else shown

    source = f", from {asset.license_source}" if asset.license_source else ""
    measured = {
        name.replace("_", " ").capitalize(): _measurement(value) for name, value in asset.metadata.items()
    }
    described: dict[str, object] = {
        "Name": asset.name,
        "Link": asset.link,
        "Kind": ", ".join(filter(None, [asset.file_type, asset.asset_class, asset.ecosystem])),
        "Path": place(asset),
        "File size": byte_size(asset.size),
        "Bundle": asset.bundle and _named(asset.bundle),
        "Category": asset.category and _named(asset.category),
        "Tags": ", ".join(asset.tags),
        "Projects": list(map(_named, asset.projects)),
        "Licence": f"{asset.license}{source}" if asset.license else "not known",
        "Notes": asset.notes.splitlines(),
        "Problem": asset.problem,
    }
    related = {
        "Also as": ", ".join(f"{variant.extension} ({variant.id})" for variant in asset.variants),
        "Needs": whole("dependencies", list(map(_named, asset.dependencies))),
        "Missing": whole("missing_dependencies", asset.missing_dependencies),
        "Used by": whole("used_by", list(map(_named, asset.used_by))),
    }
    facts(described | {label: value for label, value in measured.items() if label not in described} | related)


def _measurement(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_measurement, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _named(item: Named) -> str:
    return f"{item.name} ({item.id})"
