"""Commands as whole processes, start of Python included."""

from functools import partial

from tests.bench import generator
from tests.bench.figures import Figure, median, milliseconds

OTHERS = (
    "show 1",
    "list --type model",
    "bundle list",
    "tag list",
    "history",
    "activity",
    "config get",
    "token",
)


def run(bench):
    for count in bench.sizes:
        with bench.daemon(count) as daemon:
            seconds = partial(_seconds, daemon)
            searches = [["search", query] for query in generator.queries(bench.seed, 11)]
            yield Figure(
                f"`assetkeep status`, {count:,} assets", seconds([["status"]] * 11), "s", at_most=0.3
            )
            yield Figure(f"`assetkeep search`, {count:,} assets", seconds(searches), "s", at_most=0.3)
            slowest, name = max((seconds([other.split()] * 3), other) for other in OTHERS)
            yield Figure(f"The slowest other report, {count:,} assets", slowest, "s", beside=f"`{name}`")


def _seconds(daemon, commands):
    return median(milliseconds(partial(daemon.command, *words, check=True)) for words in commands) / 1000
