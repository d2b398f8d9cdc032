"""Whole jobs, done over MCP on real assets."""

import asyncio
import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image

from assetkeep_shared.operations.organising import ListAudit, ListHistory
from tests.harness.assistant import NEW_REVISION, OLD_REVISION, ToolError
from tests.harness.serving import Serving, parsed

PACKS = (
    "kaykit-prototype-bits",
    "kaykit-dungeon",
    "kenney-nature-kit",
    "kenney-weapon-pack",
    "kenney-rpg-audio",
    "kenney-impact-sounds",
)


@pytest.fixture(scope="module")
def serving(corpus, tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("home"), writes=True) as running:
        running.bundles = {pack: running.add(corpus / pack, wait=False).root_bundle_id for pack in PACKS}
        yield running


def ids(items):
    return [item["id"] for item in items]


def references(file):
    """What a glTF, OBJ or MTL file names, read without the daemon's help."""
    if file.suffix == ".gltf":
        document = json.loads(file.read_text())
        return [unquote(part["uri"]) for part in document["buffers"] + document["images"]]
    lines = [line.strip().partition(" ") for line in file.read_text().splitlines()]
    return [rest for word, _, rest in lines if word == "mtllib" or word.startswith("map_")]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_barrels_are_found_looked_at_and_put_in_a_game(serving, tmp_path, mode):
    async def converse():
        async with serving.sdk_client(mode=mode) as client:

            async def call(tool, **arguments):
                return parsed(await client.call_tool(tool, arguments))

            hits = (await call("search", query="barel", file_type="model"))["assets"]
            assert hits and all("barrel" in hit["name"].lower() for hit in hits)
            gltf = next(hit for hit in hits if hit["extension"] == "gltf")
            glb = next(hit for hit in hits if hit["extension"] == "glb")
            [obj] = [variant for variant in glb["variants"] if variant["extension"] == "obj"]

            needs = (await call("get_asset", id=gltf["id"]))["dependencies"]
            [texture] = [need for need in needs if need["name"].endswith(".png")]
            [picture] = (await client.call_tool("get_thumbnail", {"id": texture["id"]})).content
            image = Image.open(io.BytesIO(base64.b64decode(picture.data)))
            assert (image.format, max(image.size)) == ("PNG", 256)

            wanted = {"asset_ids": ids([gltf, obj]), "dest_dir": str(tmp_path)}
            return await call("export", **wanted), await call("export", **wanted)

    first, again = asyncio.run(converse())
    copies = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert sorted(file.suffix for file in copies) == [".bin", ".gltf", ".mtl", ".obj", ".png", ".png"]
    assert {Path(written["path"]) for written in first["written"]} == set(copies)
    for file in copies:
        if file.suffix in (".gltf", ".obj", ".mtl"):
            named = {(file.parent / name).resolve() for name in references(file)}
            assert named and named <= set(copies)
    assert (again["written"], again["assets"]) == ([], first["assets"])
    assert {skipped["reason"] for skipped in again["skipped"]} == {"identical"}


def test_rocks_are_moved_into_a_nested_bundle_and_tagged(serving, assistant):
    nature = assistant.call("create_bundle", name="Nature")
    rocks = assistant.call("create_bundle", name="Rocks", parent_bundle_id=nature["id"])
    hits = assistant.call("search", query="rock", file_type="model", limit=200)["assets"]
    assistant.call("move_to_bundle", target_bundle_id=rocks["id"], asset_ids=ids(hits))
    assistant.call("add_tag", tag="Stone", asset_ids=ids(hits))

    moved = assistant.call("list_assets", bundle_id=nature["id"], limit=200)["items"]
    assert len(moved) == 6 * 5
    assert {asset["extension"] for asset in moved} == {"glb", "fbx", "obj", "dae", "stl"}
    assert all(asset["name"].startswith("rock_") and asset["tags"] == ["Stone"] for asset in moved)
    assert assistant.call("search", query="#stone")["total_assets"] == 6
    labels = [entry.label for entry in serving.call(ListHistory()).items[:4]]
    assert all(label.startswith("MCP: ") for label in labels) and "into 'Rocks'" in labels[1]
    assert serving.call(ListAudit()).items[0].client == "test assistant"

    assistant.call("undo")
    assert assistant.call("search", query="#stone")["total_assets"] == 0


def test_footsteps_go_into_a_category_that_exists_in_another_case(assistant, corpus):
    existing = assistant.call("create_category", name="Footsteps")["id"]
    with pytest.raises(ToolError, match=rf"\b{existing}\b"):
        assistant.call("create_category", name="FOOTSTEPS")
    hits = assistant.call("search", query="footsteps", file_type="audio", limit=200)["assets"]
    assistant.call("set_category", asset_ids=ids(hits), category_id=existing)

    on_disk = {file.name for pack in PACKS for file in (corpus / pack).rglob("footstep*.ogg")}
    listed = assistant.call("list_assets", category_id=existing, limit=200)["items"]
    assert {asset["name"] for asset in listed} == on_disk
    [category] = assistant.call("list_categories")["items"]
    assert (category["name"], category["asset_count"]) == ("Footsteps", len(on_disk))


def test_a_project_is_started_from_a_bundle_and_some_sounds(serving, assistant):
    dungeon = assistant.call("get_bundle_contents", id=serving.bundles["kaykit-dungeon"])["bundle"]
    doors = assistant.call("search", query="door", file_type="audio", limit=3)["assets"]
    project = assistant.call("create_project", name="Crypt", description="A dungeon crawler")
    assistant.call(
        "add_to_project", project_id=project["id"], bundle_ids=[dungeon["id"]], asset_ids=ids(doors)
    )

    contents = assistant.call("get_project", id=project["id"], limit=200)
    assert ids(contents["bundles"]) == [dungeon["id"]]
    assert contents["total_assets"] == dungeon["total_asset_count"] + 3
    assert set(ids(doors)) <= set(ids(contents["assets"]))
    assert (contents["licenses"], contents["unlicensed"]) == ({"CC0-1.0": contents["total_assets"]}, 0)
    assert [each["link"] for each in assistant.call("list_projects")["items"]] == [project["link"]]


def test_the_untagged_textures_of_a_bundle_are_found(serving, assistant):
    wanted = {"bundle_id": serving.bundles["kaykit-prototype-bits"], "file_type": "texture", "limit": 200}
    first = assistant.call("list_assets", **wanted)["items"][0]
    assistant.call("add_tag", tag="checked", asset_ids=[first["id"]])
    untagged = assistant.call("list_assets", untagged=True, **wanted)["items"]
    assert untagged and first["id"] not in ids(untagged)
    assert untagged == [
        asset for asset in assistant.call("list_assets", **wanted)["items"] if not asset["tags"]
    ]


def test_eight_clients_writing_and_searching_at_once_lose_no_write(serving, assistant):
    sounds = ids(assistant.call("list_assets", file_type="audio", limit=12)["items"])

    def work(number):
        with serving.assistant((OLD_REVISION, NEW_REVISION)[number % 2]) as client:
            for done, sound in enumerate(sounds, start=1):
                client.call("add_tag", tag=f"client{number}", asset_ids=[sound])
                assert client.call("search", query=f"#client{number}")["total_assets"] == done

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    tags = [f"client{number}" for number in range(8)]
    assert ids(assistant.call("list_assets", tags=tags)["items"]) == sounds
