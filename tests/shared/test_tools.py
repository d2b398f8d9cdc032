import pytest
from jsonschema import Draft202012Validator

from assetkeep_shared.tools import TOOLS, declaration, listed_tools

ALWAYS = """search list_assets get_asset get_thumbnail get_contact_sheet list_bundles get_bundle_contents
list_tags list_categories list_projects get_project export get_export_status open_in_app"""
WITH_WRITES = """create_bundle rename_bundle move_to_bundle add_tag remove_tag set_category create_category
rename_category delete_category update_bundle_categories create_project update_project delete_project
add_to_project remove_from_project update_assets undo import_path get_import_status"""


def test_these_tools_and_no_others_are_offered():
    assert {tool["name"] for tool in listed_tools(allow_writes=False)} == set(ALWAYS.split())
    assert {tool["name"] for tool in listed_tools(allow_writes=True)} == {
        *ALWAYS.split(),
        *WITH_WRITES.split(),
    }


@pytest.mark.parametrize("name", TOOLS)
def test_a_schema_is_valid_flat_and_described(name):
    schema = declaration(name)["inputSchema"]
    Draft202012Validator.check_schema(schema)
    assert declaration(name)["description"]
    assert set(schema["properties"]) == set(TOOLS[name].model_fields)
    for argument in schema["properties"].values():
        assert argument["description"] and isinstance(argument["type"], str)
        assert ("items" in argument) == (argument["type"] == "array")
        assert not {"$ref", "anyOf", "format"} & set(argument)


@pytest.mark.parametrize(
    ("name", "only_reads", "destructive", "idempotent"),
    [
        ("search", True, False, True),
        ("get_import_status", True, False, True),
        ("export", False, False, True),
        ("create_bundle", False, False, False),
        ("remove_tag", False, True, True),
        ("undo", False, True, False),
    ],
)
def test_annotations_say_what_a_tool_does(name, only_reads, destructive, idempotent):
    assert declaration(name)["annotations"] == {
        "readOnlyHint": only_reads,
        "destructiveHint": destructive,
        "idempotentHint": idempotent,
        "openWorldHint": False,
    }
