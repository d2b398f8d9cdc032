"""Searching and listing, in process and over MCP, and what the index costs to load and to keep."""

import itertools
import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.search.networks import TextNetwork
from assetkeep_daemon.store.store import Store
from assetkeep_shared.operations.finding import Search
from assetkeep_shared.operations.organising import ListHistory, UndoEntry
from tests.bench import generator, search_peers
from tests.bench.figures import Figure, median, milliseconds, p95
from tests.daemon.search.models import real_model
from tests.daemon.search.shelf import Shelf
from tests.harness.assistant import Assistant
from tests.harness.daemon import new_home

QUERIES = 400
LARGE, HUGE = 120_000, 1_000_000
FILTERS = (None, "model", None, "texture")


def run(bench):
    for size in bench.sizes:
        yield from in_process(bench, size)
        yield from _by_text(bench, size)
        yield from _by_meaning(bench, size)


def in_process(bench, size):
    home = new_home(bench.scratch / f"index of {size}")
    with closing(Store(home)) as store:
        shelf = Shelf(store, home.cache)
        entries = _fill(shelf, size, bench.seed)
        yield from _beside_peers(shelf, entries, bench.seed)
        if size == LARGE:
            yield _embedding(shelf, entries, real_model(bench.scratch))
        shelf.index.close()


def _fill(shelf, size, seed):
    """A fifth of the variant groups are tagged, a fifth have a category, and all have a class."""
    # The shelf takes each top folder for a pack.
    paths = [path.replace("/", " ", 1) for path in generator.paths(size, seed)]
    shelf.add(*paths)
    chance, entries, by_group = random.Random(seed), {}, {}
    tags, categories = generator.QUALITIES[::2] + generator.THEMES, generator.SECTIONS
    for path in paths:
        if Trait.SUPPORT not in (known := format_of(path)).traits:
            labels = [chance.choice(some) if chance.random() < 0.2 else "" for some in (categories, tags)]
            labels.insert(0, f"{known.file_type} {chance.randrange(4)}")
            leader = shelf.index.groups([shelf.ids[path]])[0][0]
            entries[shelf.ids[path]] = search_peers.Entry(
                path, known.file_type, *by_group.setdefault(leader, labels)
            )
    shelf.label(entries)
    return list(entries.values())


def _beside_peers(shelf, entries, seed):
    """On the queries that the peers can answer, which leaves out typos and sentences."""
    tantivy, fts5 = search_peers.Tantivy(entries), search_peers.Fts5(entries)
    asked = zip(generator.queries(seed, QUERIES), itertools.cycle(FILTERS))
    asked = [(text, file_type) for text, file_type in asked if fts5.best(text, file_type)]
    requests = [Search(query=text, file_type=file_type, mode="text") for text, file_type in asked]
    shelf.search("warm up")
    tantivy.search("warm up", None)
    ours = [milliseconds(shelf.index.search, request) for request in requests]
    broad = [shelf.index.search(request).total >= 2000 for request in requests]
    size = len(shelf.ids)
    for name, peer, target in (("tantivy", tantivy, 2), ("FTS5", fts5, 20)):
        theirs = [milliseconds(peer.search, *one) for one in asked]
        what = f"Text search with filters and facets, in process, {size:,}"
        yield _ratio(what, ours, theirs, name, target if size == HUGE else None)
        if size == HUGE:
            some = (list(itertools.compress(times, broad)) for times in (ours, theirs))
            yield _ratio(f"Of those, the {sum(broad)} with 2,000 hits or more", *some, name, target)


def _ratio(what, ours, theirs, peer, target):
    mine, other = statistics.mean(ours), statistics.mean(theirs)
    beside = f"means {mine:.2f} and {other:.2f} ms; medians {median(ours):.2f} and {median(theirs):.2f} ms"
    return Figure(what, other / mine, f"× {peer}", at_least=target, beside=beside)


def _embedding(shelf, entries, model):
    started = time.perf_counter()
    shelf.configure(semantic_model_folder=str(model))
    ours = time.perf_counter() - started
    assert shelf.index.semantic_status.state == "ready"
    sample = [f"{entry.name} {entry.folder} {entry.tag}" for entry in random.Random(0).sample(entries, 5000)]
    each_file = milliseconds(TextNetwork(model, "model").embed, sample) / 1000 * len(entries) / len(sample)
    return Figure(
        f"Embedding the library, {len(shelf.ids):,}",
        each_file / ours,
        "× embedding each file's name, folders and tags",
        at_least=4,
        beside=f"{ours:.1f} s; {each_file:.0f} s, from a sample of {len(sample):,}",
    )


def _timed(assistant, tool, **arguments):
    return milliseconds(lambda: assistant.call(tool, **arguments))


def _searches(assistant, seed, count=QUERIES):
    """The time of each. No query is asked twice."""
    assistant.call("search", query="warm upp")
    asked = zip(generator.queries(seed, count), itertools.cycle(FILTERS))
    for text, file_type in asked:
        yield _timed(assistant, "search", query=text, file_type=file_type)


def _by_text(bench, size):
    with bench.daemon(size) as daemon, Assistant(*daemon.serve_mcp()) as assistant:
        ours = median(_searches(assistant, bench.seed))
        yield Figure(f"`search` by text over MCP, median, {size:,}", ours, "ms", at_most=5)
        yield from _listings(assistant, size)
    if size == LARGE:
        words, tree = generator.THINGS[:5], bench.tree(size)
        found = median(milliseconds(search_peers.find_by_name, tree, word) for word in words)
        with search_peers.filesystem_server(tree) as search_files:
            served = median(milliseconds(search_files, word) for word in words[:3])
        for peer, theirs, target in (
            ("`find -iname`", found, 10),
            ("the filesystem MCP server", served, 1000),
        ):
            beside = f"{ours:.2f} ms against {theirs:,.0f} ms"
            yield Figure(
                f"`search` over MCP, {size:,}", theirs / ours, f"× {peer}", at_least=target, beside=beside
            )


def _listings(assistant, size):
    total = assistant.call("list_assets")["total"]
    cases = [
        {"sort": sort, "offset": at}
        for sort in ("name", "-size", "modified")
        for at in (0, total // 2, total - 20)
    ]
    cases += [{"name_contains": part} for part in ("a", "barrel", "l_a.png")]
    cases += [{"file_type": "model", "max_triangles": 100}, {"untagged": True}, {"color": "red"}]
    times = {json.dumps(case): [_timed(assistant, "list_assets", **case) for _ in range(9)] for case in cases}
    slowest = max(times, key=lambda case: median(times[case]))
    beside = f"the slowest, {slowest}, takes {median(times[slowest]):.1f} ms"
    yield Figure(
        f"`list_assets`, p95, {size:,}",
        p95([*itertools.chain(*times.values())]),
        "ms",
        at_most=15,
        beside=beside,
    )
    models = assistant.call("list_assets", file_type="model", sort="size", limit=100)["items"]
    alike = [_timed(assistant, "search", similar_to=model["id"]) for model in models]
    yield Figure(f"`search` with `similar_to`, p95, {size:,}", p95(alike), "ms", at_most=25)


def _by_meaning(bench, size):
    limits = (10, 25, 600) if size > LARGE else (8, 15, 250)
    with bench.daemon(size, semantic=True) as daemon:
        daemon.stop()
        started = time.perf_counter()
        daemon.start().call(Search(query="barrel"))
        yield Figure(
            f"Start until the first search, {size:,}", time.perf_counter() - started, "s", at_most=2.5
        )
        daemon.wait()
        with Assistant(*daemon.serve_mcp()) as assistant:
            times = list(_searches(assistant, bench.seed + 1))
            what = f"`search` with typos and meaning over MCP, {size:,}"
            yield Figure(f"{what}, median", median(times), "ms", at_most=limits[0])
            yield Figure(f"{what}, p95", p95(times), "ms", at_most=limits[1])
            yield from _idle(daemon, size, limits[2])
            yield Figure(
                f"{what}, p95 during an import",
                p95(_while_importing(bench, daemon, assistant)),
                "ms",
                at_most=60,
            )


def _idle(daemon, size, limit):
    process = psutil.Process(daemon.process.pid)
    time.sleep(30)
    before = sum(process.cpu_times()[:2])
    time.sleep(10)
    yield Figure(
        f"The idle daemon with its model, {size:,}", process.memory_info().rss / 1e6, "MB", at_most=limit
    )
    yield Figure(f"Its CPU time in 10 s, {size:,}", sum(process.cpu_times()[:2]) - before, "s", at_most=0.02)


def _while_importing(bench, daemon, assistant):
    arriving = bench.scratch / "arriving during searches"
    if not arriving.exists():
        generator.generate(arriving, min(max(bench.sizes), LARGE), bench.seed + 2)
    times = []
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(daemon.add, arriving, wait=False)
        for taken in _searches(assistant, bench.seed + 2, count=2000):
            times.append(taken)
            if importing.done() and len(times) >= 20:
                break
    daemon.call(UndoEntry(id=daemon.call(ListHistory()).items[0].id))
    return times
