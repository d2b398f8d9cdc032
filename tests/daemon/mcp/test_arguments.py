from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assetkeep_daemon.mcp.arguments import read_request
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.tools import TOOLS, declaration


@pytest.mark.parametrize(
    ("name", "sent", "meant"),
    [
        ("limit", "42", 42),
        ("limit", 5.0, 5),
        ("limit", None, 20),
        ("bundle_id", "", None),
        ("bundle_id", "null", None),
        ("untagged", "true", True),
        ("animated", "false", False),
        ("animated", False, False),
        ("max_triangles", 0, 0),
        ("file_type", "Model", "model"),
        ("file_type", "", None),
        ("query", 42, "42"),
        ("query", "null", "null"),
        ("category_ids", "[1, 2]", [1, 2]),
        ("category_ids", ["1", 2], [1, 2]),
        ("category_ids", "1, 2", [1, 2]),
        ("category_ids", 7, [7]),
        ("tags", '["a", "b"]', ["a", "b"]),
        ("tags", "rock, mossy", ["rock, mossy"]),
        ("tags", "[wip]", ["[wip]"]),
        ("tags", None, []),
    ],
)
def test_arguments_are_read_as_they_were_meant(name, sent, meant):
    assert getattr(read_request("search", {name: sent}), name) == meant


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("search", {"type": "model"}, "no argument 'type'; it takes query, .*file_type"),
        ("search", {"limit": 201}, "limit: .* 200"),
        ("search", {"file_type": "mesh"}, "file_type: .*'model'"),
        ("get_contact_sheet", {"asset_ids": []}, "asset_ids: give at least one"),
        ("get_asset", {}, "id: .*required"),
        ("get_asset", {"id": True}, "id: .*integer"),
        ("add_tag", {"tag": "a", "asset_ids": [1, None]}, r"asset_ids\.1"),
        ("search", ["rock"], "must be a JSON object"),
        ("undo", {"id": 3}, "it takes none"),
        ("remove", {"asset_ids": [1]}, "no tool named 'remove'"),
        ("get_token", {}, "no tool named"),
    ],
)
def test_a_mistake_is_named(tool, arguments, told):
    with pytest.raises(AssetkeepError, match=told):
        read_request(tool, arguments)


def test_all_the_arguments_may_come_as_one_string():
    assert read_request("search", '{"query": "rock"}').query == "rock"


def test_null_never_clears_but_an_empty_text_is_kept():
    assert read_request("update_assets", {"asset_ids": [1], "notes": None}).model_fields_set == {"asset_ids"}
    assert read_request("update_assets", {"asset_ids": [1], "notes": ""}).notes == ""


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from(sorted(TOOLS)), st.data())
def test_any_json_gives_a_request_or_a_sentence(tool, data):
    names = declaration(tool)["inputSchema"]["properties"]
    arguments = data.draw(st.fixed_dictionaries({}, optional=dict.fromkeys(names, JSON)))
    with suppress(AssetkeepError):
        assert isinstance(read_request(tool, arguments), TOOLS[tool])
