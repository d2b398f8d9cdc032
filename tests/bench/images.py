"""Image previews beside pyvips, pictures over MCP, and the time to process the whole corpus."""

import os
import random
import time

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.images import pictures
from assetkeep_daemon.render.thumbnail import SIDE, as_stored, miniature
from assetkeep_daemon.sources.naming import library_path
from assetkeep_shared.operations.running import GetStatus
from tests.bench.corpus_report import outcomes
from tests.bench.figures import Figure, median, milliseconds, p95
from tests.harness.assistant import Assistant

SHARED_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def run(bench):
    yield from _previews(bench.corpus)
    with bench.empty_daemon() as daemon:
        seconds = milliseconds(daemon.add, bench.corpus) / 1000
        beside = f"{daemon.call(GetStatus()).assets:,} assets, {os.cpu_count()} cores"
        yield Figure("The whole corpus imported, read and drawn", seconds, "s", at_most=25, beside=beside)
        ids = [asset.id for asset, failure in outcomes(daemon) if not failure]
        with Assistant(*daemon.serve_mcp()) as assistant:
            yield from _pictures(assistant, ids, random.Random(bench.seed))


def _previews(corpus):
    """Both make a WebP of the same size with the least effort."""
    import pyvips

    def ours(file):
        return as_stored(miniature(pictures.preview(Source(library_path(file)))))

    def with_colours_and_look(file):
        return reading.draw(Source(library_path(file)))

    def peers(file):
        return pyvips.Image.thumbnail(str(file), SIDE, size="down").webpsave_buffer(
            Q=85, effort=0, keep="none"
        )

    files = sorted(file for file in corpus.rglob("*") if file.suffix.lower() in SHARED_SUFFIXES)
    pyvips.cache_set_max(0)
    # Workers keep every core busy, so what counts is processor time, over all of a library's threads.
    seconds = {ours: 0, with_colours_and_look: 0, peers: 0}
    for draw in seconds:
        draw(files[0])
    for start in range(0, len(files), 100):
        for draw in seconds:
            started = time.process_time()
            assert all(map(draw, files[start : start + 100]))
            seconds[draw] += time.process_time() - started
    mine, whole, theirs = seconds.values()
    beside = f"{len(files):,} images in {mine:.2f} s of processor time; pyvips {theirs:.2f} s"
    yield Figure("Image previews", theirs / mine, "× as fast as pyvips", at_least=2, beside=beside)
    yield Figure(
        "The same, also finding colours and look", theirs / whole, "× as fast", beside=f"{whole:.2f} s"
    )


def _pictures(assistant, ids, chance):
    def call(tool, arguments):
        assert (
            assistant.request("tools/call", name=tool, arguments=arguments)["content"][0]["type"] == "image"
        )

    times = [milliseconds(call, "get_thumbnail", {"id": asset}) for asset in chance.choices(ids, k=500)]
    yield Figure(
        "A cached get_thumbnail, median", median(times), "ms", at_most=5, beside=f"p95 {p95(times):.1f} ms"
    )
    times = [
        milliseconds(call, "get_contact_sheet", {"asset_ids": chance.sample(ids, 24)}) for _ in range(50)
    ]
    yield Figure(
        "A contact sheet of 24, median", median(times), "ms", at_most=60, beside=f"p95 {p95(times):.0f} ms"
    )
