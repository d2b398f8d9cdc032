"""The window on a real screen: its first thumbnails, a key's results, scrolling, and its memory."""

import json
import subprocess
import sys
import time

from tests.bench import generator
from tests.bench.figures import Figure, median, p95
from tests.harness.desktop import Desktop

LAUNCHES = 5
QUERIES = 30


def run(bench):
    with Desktop(bench.scratch, "1920x1080") as desktop:
        for size in bench.sizes:
            with bench.daemon(size, semantic=True) as daemon:
                yield from figures(desktop, daemon, f"{size:,} assets", bench.seed)
        with bench.corpus_daemon(semantic=True) as daemon:
            yield from figures(desktop, daemon, "the corpus", bench.seed)


def figures(desktop, daemon, library, seed):
    def probe(*queries):
        environment = {**daemon.environment, "PROBE": json.dumps([time.time(), queries])}
        command = sys.executable, "-m", "tests.bench.window_probe"
        return json.loads(desktop.run(*command, env=environment, stdout=subprocess.PIPE).stdout.read())

    launches = [probe()["launch"] for _ in range(LAUNCHES)]
    beside = f"slowest of {LAUNCHES}: {max(launches):.2f} s"
    yield Figure(f"Window: launch to first thumbnails, {library}", median(launches), "s", 1.5, beside=beside)
    taken = probe(*generator.queries(seed, QUERIES))
    keys, (turns, work) = taken["keys"], zip(*taken["turns"], strict=True)
    beside = f"median {median(keys):.0f} ms of {len(keys)} keys"
    yield Figure(f"Window: a key to its results drawn, p95, {library}", p95(keys), "ms", 100, beside=beside)
    beside = f"median {median(turns):.1f} ms of {len(turns):,} frames; most CPU in one {max(work):.0f} ms"
    yield Figure(f"Window: longest stall while scrolling, {library}", max(turns), "ms", 50, beside=beside)
    yield Figure(f"Window: most memory, {library}", taken["memory"], "MB", 250)
