"""The tools that read and organise, over MCP, on a library that has been organised."""

import random
from contextlib import suppress

from tests.bench.figures import Figure, median, milliseconds, p95
from tests.harness.assistant import Assistant, ToolError

MANY = 10_000


def run(bench):
    for count in bench.sizes:
        with bench.daemon(count) as daemon, Assistant(*daemon.serve_mcp()) as assistant:
            daemon.set("mcp.allow_writes", True)
            chance = random.Random(bench.seed)
            ids = chance.sample(range(1, count + 1), min(MANY, count // 2))
            yield from writes(assistant.call, ids, count)
            yield from reads(assistant.call, ids, count, chance)
            with suppress(ToolError):
                while assistant.call("undo"):
                    pass


def timed(call, tool, **arguments):
    return milliseconds(lambda: call(tool, **arguments))


def writes(call, ids, count):
    times = [timed(call, "add_tag", tag=f"tag {one % 40}", asset_ids=[one]) for one in ids[:100]]
    yield Figure(f"One tag written, median, {count:,}", median(times), "ms", at_most=10)
    shelf = call("create_bundle", name="Shelf")["id"]
    for what, tool, arguments in (
        ("tagged", "add_tag", {"tag": "many"}),
        ("moved", "move_to_bundle", {"target_bundle_id": shelf}),
    ):
        done, undone = zip(
            *[(timed(call, tool, asset_ids=ids, **arguments), timed(call, "undo")) for _ in range(3)],
            strict=True,
        )
        yield Figure(f"{len(ids):,} assets {what}, {count:,}", median(done), "ms", at_most=200)
        yield Figure(f"That undone, {count:,}", median(undone), "ms", at_most=200)


def reads(call, ids, count, chance):
    [root] = [bundle for bundle in call("list_bundles")["items"] if bundle["total_asset_count"]]
    packs = call("list_bundles", parent_id=root["id"], limit=200)
    largest = max(packs["items"], key=lambda bundle: bundle["total_asset_count"])["id"]
    call("add_tag", tag="many", asset_ids=ids)
    call("set_category", asset_ids=ids, category_id=call("create_category", name="Chosen")["id"])
    game, everything = (call("create_project", name=name)["id"] for name in ("Game", "Everything"))
    call("add_to_project", project_id=game, asset_ids=ids[:500], bundle_ids=[largest])
    call("add_to_project", project_id=everything, bundle_ids=[root["id"]])
    pictured = [item["id"] for item in call("list_assets", extension="png", limit=200)["items"]]
    last = root["total_asset_count"] - 20
    requests = {
        "`get_asset`": lambda: ("get_asset", {"id": chance.choice(ids)}),
        "`get_thumbnail`": lambda: ("get_thumbnail", {"id": chance.choice(pictured)}),
        "`list_assets`, last page of the largest bundle": lambda: (
            "list_assets",
            {"bundle_id": root["id"], "offset": last},
        ),
        "`list_bundles`, last page": lambda: (
            "list_bundles",
            {"parent_id": root["id"], "offset": max(0, packs["total"] - 40)},
        ),
        "`get_bundle_contents`, largest bundle": lambda: ("get_bundle_contents", {"id": root["id"]}),
        "`list_tags`": lambda: ("list_tags", {}),
        "`list_categories`": lambda: ("list_categories", {}),
        "`list_projects`": lambda: ("list_projects", {}),
        "`get_project`, a pack and 500 assets": lambda: ("get_project", {"id": game}),
    }
    for what, request in requests.items():
        times = [timed(call, tool, **arguments) for tool, arguments in (request() for _ in range(60))]
        yield Figure(f"{what}, p95, {count:,}", p95(times), "ms", at_most=15)
    whole = median([timed(call, "get_project", id=everything) for _ in range(3)])
    yield Figure(f"`get_project`, the whole library, {count:,}", whole, "ms", at_most=15)
