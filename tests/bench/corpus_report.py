"""How much of the corpus has a real preview, by format, and why the rest has none."""

import io
from collections import defaultdict
from typing import NamedTuple

from PIL import Image

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.registry import format_of
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.browsing import GetAsset, GetThumbnail
from assetkeep_shared.operations.finding import ListAssets
from assetkeep_shared.operations.shapes import Asset
from tests.bench.figures import Figure

LEAST_PERCENT = 98
FILE_TYPES = ("model", "image", "audio", "font")


class Outcome(NamedTuple):
    asset: Asset
    failure: str
    """Empty where there is a real preview."""


def run(bench):
    with bench.corpus_daemon() as daemon:
        results = outcomes(daemon)
    yield Figure(
        "Models, images, sounds and fonts with a real preview",
        percent_drawn(results),
        "%",
        at_least=LEAST_PERCENT,
        beside=f"{len(results):,} files",
    )
    by_format = defaultdict(list)
    for outcome in results:
        by_format[outcome.asset.extension].append(outcome)
    for extension, group in sorted(by_format.items()):
        by_reason = defaultdict(list)
        for asset, failure in group:
            if failure:
                by_reason[failure].append(asset.name)
        failures = "".join(f"<br>{', '.join(names)}: {reason}" for reason, names in by_reason.items())
        drawn = sum(not outcome.failure for outcome in group)
        yield Figure(
            f"`.{extension}` files drawn", drawn, f"of {len(group):,}", beside=failures.removeprefix("<br>")
        )


def every_asset(daemon, **filters):
    offset = 0
    while items := daemon.call(ListAssets(offset=offset, limit=200, **filters)).items:
        yield from items
        offset += len(items)


def outcomes(daemon):
    assets = [asset for file_type in FILE_TYPES for asset in every_asset(daemon, file_type=file_type)]
    return [Outcome(asset, _failure(daemon, asset)) for asset in assets]


def percent_drawn(results):
    return 100 * sum(not outcome.failure for outcome in results) / len(results)


def _failure(daemon, asset):
    try:
        picture = Image.open(io.BytesIO(daemon.call(GetThumbnail(id=asset.id)).png))
    except AssetkeepError:
        if Trait.PREVIEW not in format_of(asset.name).traits:
            return "This format is listed without a preview."
        return daemon.call(GetAsset(id=asset.id)).problem or "It holds nothing to show."
    # Only an image can truly be one flat colour.
    blank = asset.file_type not in ("texture", "sprite") and picture.getcolors(1)
    return "Its preview is blank." if blank else ""
