"""How often the first hit is the right one, on real packs, beside two plainer ways to search."""

import csv
import re
from pathlib import Path

import numpy as np

from assetkeep_daemon.search.networks import TextNetwork
from tests.bench.figures import Figure
from tests.bench.search_peers import Entry, Fts5
from tests.daemon.search.models import real_model
from tests.harness.assistant import Assistant

OWN_QUERIES = Path(__file__).with_name("queries.tsv")
"""Model-labelled. A hit is right when its name matches the last column, and nonsense should find nothing."""
FIRST, TOP_FIVE = 35 / 40, 38 / 40


def run(bench):
    with bench.corpus_daemon(semantic=True) as daemon, Assistant(*daemon.serve_mcp()) as assistant:

        def ours(query, file_type):
            found = assistant.call("search", query=query, file_type=file_type, limit=5)
            return [hit["name"] for hit in found["assets"]]

        peers = _baselines(_entries(assistant), real_model(bench.scratch))
        sets = {
            "the corpus's queries": bench.corpus.parent / "queries.tsv",
            "our harder queries": OWN_QUERIES,
        }
        for title, file in sets.items():
            if file.exists():
                yield from _judge(title, _rows(file), ours, peers)


def _rows(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def _judge(title, rows, ours, peers):
    sensible = [row for row in rows if row["kind"] != "nonsense"]
    mine = _ranks(sensible, ours)
    theirs = {name: _ranks(sensible, search) for name, search in peers.items()}
    for what, within, share in (("Right first", 1, FIRST), ("Right in the top five", 5, TOP_FIVE)):
        yield Figure(
            f"{what}, {title}",
            sum(rank < within for rank in mine),
            f"of {len(sensible)}",
            at_least=round(share * len(sensible)),
            beside="; ".join(
                f"{name} {sum(rank < within for rank in ranks)}" for name, ranks in theirs.items()
            ),
        )
    if nonsense := [row for row in rows if row["kind"] == "nonsense"]:
        answered = sum(bool(ours(row["query"], row["file_type"] or None)) for row in nonsense)
        yield Figure(f"Nonsense that finds something, {title}", answered, f"of {len(nonsense)}", at_most=0)


def _ranks(rows, search):
    """For each query, how many wrong hits come before a right one, up to five."""
    ranks = []
    for row in rows:
        names = search(row["query"], row["file_type"] or None)
        right = [rank for rank, name in enumerate(names) if re.search(row["right_file_name"], name, re.I)]
        ranks.append(min([*right, 5]))
    return ranks


def _entries(assistant):
    total = assistant.call("list_assets")["total"]
    pages = (assistant.call("list_assets", offset=offset, limit=200) for offset in range(0, total, 200))
    return [
        Entry(f"/{item['name']}", _broadly(item["file_type"])) for page in pages for item in page["items"]
    ]


def _broadly(file_type):
    return "image" if file_type in ("texture", "sprite") else file_type


def _baselines(entries, model):
    """Each sees every distinct name once, split into words."""
    entries = list({(entry.name, entry.file_type): entry for entry in entries}.values())
    fts5, network = Fts5(entries), TextNetwork(model, "model")
    vectors = network.embed([entry.name for entry in entries])

    def by_words(query, file_type):
        return [entries[row].path[1:] for row in fts5.best(query, _broadly(file_type), 5)]

    def by_vectors(query, file_type):
        nearest = (entries[row] for row in np.argsort(-vectors @ network.embed([query])[0]))
        return [entry.path[1:] for entry in nearest if _broadly(file_type) in (None, entry.file_type)][:5]

    return {"FTS5": by_words, "MiniLM on names": by_vectors}
