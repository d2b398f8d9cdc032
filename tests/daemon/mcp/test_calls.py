import json
import sys
from contextlib import ExitStack

import pytest

from assetkeep_daemon.mcp.results import content_block
from assetkeep_shared.operations.browsing import GetProject, ProjectContents
from assetkeep_shared.operations.importing import AnswerApproval, ListApprovals
from assetkeep_shared.operations.organising import ListHistory
from assetkeep_shared.operations.shapes import Project
from tests.harness.assistant import ToolError
from tests.harness.daemon import eventually
from tests.harness.serving import many_files

LONG_PATH = "/".join(["a folder with a long name"] * (4 if sys.platform == "win32" else 24))


def text_of(assistant, tool, **arguments):
    return assistant.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"]


@pytest.fixture(scope="module")
def deep(serving, tmp_path_factory):
    """A bundle of 5 sub-bundles and 130 assets, all with long paths."""
    folder = many_files(tmp_path_factory.mktemp("deep") / LONG_PATH, 130)
    for number in range(5):
        many_files(folder / f"shelf {number}", 1, "jar")
    return serving.add(folder).root_bundle_id


def test_a_call_is_recorded_with_what_was_asked(serving, assistant):
    assistant.call("search", query="barrel", file_type="model")
    call = serving.last_call()
    assert (call.client, call.tool, call.ok) == ("test assistant", "search", True)
    assert call.summary == "query: barrel, file_type: model"


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("get_asset", {"id": 999_999}, "999999"),
        ("search", {"colour": "red"}, "color"),
        ("create_category", {"name": "Props"}, "(?i)write"),
        ("remove", {"asset_ids": [1]}, "no tool"),
    ],
)
def test_a_mistake_is_a_result_and_is_recorded(serving, assistant, tool, arguments, told):
    history = serving.call(ListHistory())
    with pytest.raises(ToolError, match=told):
        assistant.call(tool, **arguments)
    assert (serving.last_call().tool, serving.last_call().ok) == (tool, False)
    assert serving.call(ListHistory()) == history


@pytest.mark.parametrize(
    ("tool", "arguments", "lists", "total"),
    [
        ("search", {"query": "pebble"}, ["assets"], 130),
        ("list_assets", {"name_contains": "pebble"}, ["items"], 130),
        ("get_bundle_contents", {}, ["bundles", "assets"], 135),
    ],
)
def test_default_pages_stay_small_and_miss_nothing(assistant, deep, tool, arguments, lists, total):
    arguments = arguments or {"id": deep}
    links, offset = [], 0
    while len(links) < total:
        text = text_of(assistant, tool, offset=offset, **arguments)
        assert len(text.encode()) < 10_000
        page = json.loads(text)
        found = [item["link"] for name in lists for item in page[name]]
        assert found
        links += found
        offset = page.get("next_offset", offset + 20)
    assert len(set(links)) == len(links) == total


def test_wordy_projects_leave_room_for_the_hits(assistant, writes):
    for number in range(3):
        assistant.call("create_project", name=f"Barrel run {number}", description="Roll. " * 660)
    text = text_of(assistant, "search", query="barrel")
    assert len(text.encode()) < 10_000 and "next_offset" not in text
    assert len(json.loads(text)["projects"]) == 3


def test_a_limit_that_was_asked_for_is_honoured(assistant, deep):
    assert len(assistant.call("list_assets", bundle_id=deep, limit=100)["items"]) == 100


def test_a_long_export_is_cut_and_its_counts_are_whole(assistant, deep, tmp_path):
    text = text_of(assistant, "export", bundle_ids=[deep], dest_dir=str(tmp_path))
    report = json.loads(text)
    assert len(text.encode()) < 10_000
    assert report["counts"]["written"] == len(list(tmp_path.rglob("*.txt"))) == 135
    assert f"written {len(report['written'])} of 135" in report["note"]


def test_long_credits_are_given_whole_or_not_at_all():
    project = Project(id=1, name="Epic", description="", asset_count=0, link="assetkeep://project/1")
    credits = "- A pack, by its author\n" * 1000
    contents = ProjectContents(
        project=project, bundles=[], assets=[], total_assets=0, licenses={}, unlicensed=0, credits=credits
    )
    assert "limit 1" in json.loads(content_block(GetProject(id=1), contents)["text"])["credits"]
    assert json.loads(content_block(GetProject(id=1, limit=1), contents)["text"])["credits"] == credits


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
def test_control_characters_in_a_name_never_reach_the_model(serving, assistant, tmp_path):
    (tmp_path / "trap\x1b[2J\ndoor\x9b\u202e.txt").write_text("x")
    serving.add(tmp_path)
    [hit] = assistant.call("search", query="trap")["assets"]
    for shown in (hit, assistant.call("get_asset", id=hit["id"])):
        assert shown["name"].isprintable() and shown["path"].isprintable()
        assert "door" in shown["name"]


def test_notes_keep_their_lines(assistant, writes):
    [coin] = assistant.call("search", query="coin")["assets"]
    assistant.call("update_assets", asset_ids=[coin["id"]], notes="Spins.\n  Worth 5.")
    assert assistant.call("get_asset", id=coin["id"])["notes"] == "Spins.\n  Worth 5."


def test_waiting_calls_hold_up_no_other_and_outlive_their_client(serving, assistant, writes, tmp_path):
    def send(client, tool, **arguments):
        client.begin(client.message("tools/call", name=tool, arguments=arguments))

    with ExitStack() as clients:
        send(
            clients.enter_context(serving.assistant()),
            "import_path",
            path=str(many_files(tmp_path, 1, "lute")),
        )
        [approval] = eventually(lambda: serving.call(ListApprovals()).items)
        for _ in range(80):
            waiter = clients.enter_context(serving.assistant())
            send(waiter, "get_import_status", import_id=approval.id, wait_seconds=45)
        assert assistant.call("search", query="crate")["total_assets"] == 1
        assert assistant.call("create_category", name="Meanwhile")["id"]
        assert serving.call(ListApprovals()).items == [approval]
    serving.call(AnswerApproval(id=approval.id, allow=True))
    eventually(lambda: assistant.call("search", query="lute")["assets"])
