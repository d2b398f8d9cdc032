"""How assets and bundles are shown in a terminal."""

from collections.abc import Sequence

from assetkeep_cli.output import say, table
from assetkeep_shared.operations.shapes import Asset, Bundle
from assetkeep_shared.text import byte_size, counted

BUNDLE_HEADINGS = "ID>, BUNDLE, ASSETS>, SUB-BUNDLES>"


def bundle_row(bundle: Bundle) -> tuple[object, ...]:
    return bundle.id, bundle.name, f"{bundle.total_asset_count:,}", bundle.child_bundle_count


def print_assets(assets: Sequence[Asset], offset: int, total: int) -> None:
    if assets:
        rows = ((each.id, each.name, each.file_type, byte_size(each.size), place(each)) for each in assets)
        table(rows, "ID>, NAME, TYPE, SIZE>, PATH")
    print_count(len(assets), offset, total)


def print_count(shown: int, offset: int, total: int) -> None:
    everything = counted(total, "asset")
    if not total:
        say("No assets.")
    elif shown in (0, total):
        say(f"{everything} in all.")
    else:
        more = f"; --offset {offset + shown} shows more" if offset + shown < total else ""
        say(f"{offset + 1:,} to {offset + shown:,} of {everything}{more}.")


def place(asset: Asset) -> str:
    return f"{asset.path} ({asset.availability})" if asset.availability else asset.path
