"""Importing, catching up at start, and following a change, each beside a bare walk of the same tree."""

import os
import time

from assetkeep_shared.operations.finding import Search
from tests.bench.figures import Figure, median, milliseconds
from tests.harness.daemon import eventually

LARGE = 100_000
"""The ratios have targets from here on. Below it, fixed costs are all that they measure."""


def walk(folder):
    with os.scandir(folder) as entries:
        for entry in entries:
            walk(entry.path) if entry.is_dir(follow_symlinks=False) else entry.stat(follow_symlinks=False)


def run(bench):
    cost_at = {}
    for count in bench.sizes:
        tree = bench.tree(count)
        bare = median([milliseconds(walk, tree) for _ in range(3)])
        with bench.empty_daemon() as daemon:
            taken = milliseconds(daemon.add, tree, None, False)
            assert daemon.call(Search(query="*.png")).total_assets
            yield beside_walk(f"Import until names are searchable, {count:,}", taken, bare, count, 6)
        with bench.daemon(count) as daemon:
            spent = bench.processing(count)
            cost_at[count] = spent["cpu"] / count * 1000
            yield Figure(f"Background work, {count:,}", cost_at[count], "ms of CPU a file")
            yield Figure(f"Cores busy with it, {count:,}", spent["cpu"] / spent["wall"], "cores")
            daemon.restart()
            yield beside_walk(f"Catching up at start, {count:,}", milliseconds(daemon.wait), bare, count, 3)
            yield Figure(f"A new file shows, {count:,}", new_file_shows(daemon, tree), "ms", at_most=2000)
    if len(large := [cost for count, cost in sorted(cost_at.items()) if count >= LARGE]) > 1:
        yield Figure("Cost a file, largest library against the next", large[-1] / large[-2], "×", at_most=1.3)


def beside_walk(what, taken, bare, count, times):
    target = times if count >= LARGE else None
    return Figure(
        what,
        taken / bare,
        "× a bare walk",
        at_most=target,
        beside=f"{taken:,.0f} ms; the walk {bare:,.0f} ms",
    )


def new_file_shows(daemon, tree):
    name = f"quokka{time.time_ns()}"
    path = tree / f"{name}.txt"
    path.write_text(name)
    taken = milliseconds(eventually, lambda: daemon.call(Search(query=name, mode="text")).assets)
    path.unlink()
    return taken
