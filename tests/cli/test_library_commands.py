import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.harness.daemon import eventually
from tests.harness.serving import many_files


@pytest.fixture
def barrel(cli):
    return int(cli("search", "barrel", "--ids"))


def test_search_list_and_show(cli, serving, barrel, tmp_path):
    heading, hit, count = cli("search", "barel", "--type", "model").splitlines()
    assert heading.index("NAME") == hit.index("barrel.obj") and count == "1 asset in all."
    assert [item["name"] for item in cli.json("list", "--extension", "mtl")["items"]] == ["barrel.mtl"]
    assert "--offset 2" in cli("list", "--limit", "2", "--bundle", f"assetkeep://bundle/{serving.bundle}")
    assert "only 2 of" in cli.run("list", "--limit", "2", "--ids").err

    shown = cli("show", f"assetkeep://asset/{barrel}", "--preview", tmp_path / "barrel.png")
    assert "oak.png" in shown and str(serving.pack / "models" / "barrel.obj") in shown
    assert Image.open(tmp_path / "barrel.png").format == "PNG"
    assert "exists" in cli.fails("show", barrel, "--preview", tmp_path / "barrel.png")


def test_export_says_what_it_did(cli, barrel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Would write 3 files" in cli("export", barrel, "--to", "game", "--dry-run")
    assert not (tmp_path / "game").exists()
    assert cli.json("export", barrel, "--to", "game")["counts"]["written"] == 3
    assert "3 already there" in cli("export", barrel, "--to", "game")
    (tmp_path / "game/barrel.obj").write_text("mine")
    assert "--rename" in cli("export", barrel, "--to", "game")
    assert cli.json("export", barrel, "--to", "game", "--rename")["assets"]
    assert (tmp_path / "game/barrel.obj").read_text() == "mine"


def test_tags_with_history_and_audit(cli, barrel):
    cli("tag", "add", "Wooden", barrel)
    assert cli.json("tag", "list") == [{"name": "Wooden", "asset_count": 1}]
    assert cli("search", "--tag", "wooden", "--ids") == f"{barrel}\n"
    cli("undo")
    newest = cli.json("history")[0]
    assert newest["undone"] and not newest["label"].startswith("MCP") and "(undone)" in cli("history")
    cli("redo")
    cli("tag", "remove", "wooden", barrel)
    assert cli("tag", "list") == "There are no tags.\n"
    assert "command line" in cli("audit")


def test_categories_notes_and_licences(cli, serving, barrel):
    props = cli.json("category", "create", "Prop")["id"]
    cli("category", "rename", props, "Props")
    assert "no category has that name" in cli.fails("category", "set", "Prop", barrel)
    cli("category", "set", "props", barrel)
    cli("bundle", "categorise", serving.bundle, "--add", props)
    cli("note", "Holds the mead", barrel)
    cli("license", "CC0-1.0", "--bundle", serving.bundle)
    asset = cli.json("show", barrel)
    assert (asset["category"]["name"], asset["notes"], asset["license"]) == (
        "Props",
        "Holds the mead",
        "CC0-1.0",
    )
    cli.fails("category", "delete", props)
    cli("category", "clear", barrel)
    cli("bundle", "categorise", serving.bundle, "--remove", props)
    cli("note", "", barrel)
    cli("category", "delete", props)
    assert (cli.json("category", "list"), cli.json("show", barrel)["notes"]) == ([], "")


def test_bundles_and_removal(cli, serving, barrel):
    cellar = cli.json("bundle", "create", "Celar", "--in", serving.bundle)["id"]
    cli("bundle", "rename", cellar, "Cellar")
    cli("bundle", "move", barrel, "--to", cellar)
    assert "Cellar" in cli("bundle", "list", serving.bundle)
    assert all(text in cli("bundle", "show", cellar) for text in ("Dungeon / Cellar", "barrel.obj"))
    assert "Skipped" in cli.run("bundle", "move", "--bundle", serving.bundle, "--to", cellar).err
    cli("remove", "--bundle", cellar)
    assert cli("search", "barrel", "--ids") == "" and (serving.pack / "models/barrel.obj").exists()
    cli("undo")
    assert cli.json("show", barrel)["bundle"]["id"] == cellar


def test_projects(cli, barrel, tmp_path):
    crypt = cli.json("project", "create", "Game")["link"]
    cli("project", "update", crypt, "--name", "Crypt", "--description", "Dark")
    cli("project", "add", "crypt", barrel)
    twin = cli.json("project", "create", "CRYPT")["id"]
    assert "more than one" in cli.fails("project", "show", "crypt")
    cli("project", "delete", twin)
    assert cli.json("export", "--project", crypt, "--to", tmp_path)["counts"]["written"] == 3
    assert "barrel.obj" in cli("project", "show", crypt) and "Dark" in cli("project", "list")
    assert cli("project", "credits", crypt).strip() == cli.json("project", "show", crypt)["credits"].strip()
    cli("project", "remove", crypt, barrel)
    cli("project", "delete", crypt)
    assert cli.json("project", "list") == []


def test_a_moved_folder_is_relinked(cli, tmp_path):
    cli("import", many_files(tmp_path / "old/Tunes", 1, "lute"))
    lute = cli("search", "lute", "--ids").strip()
    (tmp_path / "old").rename(tmp_path / "new")
    cli("relink", tmp_path / "old/Tunes", tmp_path / "new/Tunes")
    assert cli.json("show", lute)["path"].startswith(str(tmp_path / "new"))
    assert str(tmp_path / "new" / "Tunes") in cli("folders")


@pytest.mark.parametrize(
    ("answer", "states"), [("deny", {"denied"}), ("approve", {"queued", "running", "done"})]
)
def test_an_import_request_is_answered(cli, serving, tmp_path, answer, states):
    with serving.assistant() as assistant, ThreadPoolExecutor(1) as pool:
        call = pool.submit(assistant.call, "import_path", path=str(many_files(tmp_path, 3)))
        [asked] = eventually(lambda: cli.json("approvals"))
        assert (asked["path"], asked["file_count"], asked["package_count"]) == (str(tmp_path), 3, 0)
        assert str(tmp_path) in cli("approvals")
        cli(answer, asked["id"])
        assert call.result()["state"] in states
    assert set(cli.json("activity")[0]) == {"time", "client", "tool", "ok", "summary"}
    assert "import_path" in cli("activity")
    cli.fails(answer, asked["id"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
def test_control_characters_in_a_name_never_reach_the_terminal(cli, tmp_path):
    folder = many_files(tmp_path / "bad\x1b]0;title\x07", 1, "trap\x1b[2J\r\x9b\u202e")
    printed = cli("import", folder)
    trap = cli("search", "trap", "--ids").strip()
    for words in (["search", "trap"], ["list", "trap"], ["show", trap], ["bundle", "list"], ["history"]):
        printed += cli(*words) + cli(*words, "--json")
    assert printed.replace("\n", "").isprintable()


def test_doctor_passes_a_sound_set_up(cli):
    states = {finding["check"]: finding["state"] for finding in cli.json("doctor")}
    assert [states[check] for check in ("daemon", "settings", "token", "MCP port", "library")] == ["ok"] * 5
