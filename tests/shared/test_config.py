"""config.toml, as people edit it and as the daemon follows it."""

import tomllib
from pathlib import Path

import pytest

from assetkeep_shared.config import Settings
from assetkeep_shared.config_file import change_setting, load_settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.organising import CreateBundle
from assetkeep_shared.operations.running import GetSettings, GetStatus
from tests.harness.daemon import eventually
from tests.harness.library import ASSISTANT

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"
OFFLINE = "search.semantic = false\n"


def test_the_example_gives_every_setting_with_its_default():
    assert tomllib.loads(EXAMPLE.read_text(encoding="utf-8")) == Settings().model_dump()


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\n[mcp]\nport   = 1  # an odd one\n\n# The end\n",
        "# Mine\r\n[mcp]\r\nport = 1\r\n",
        "mcp.port = 1 # dotted\n",
        "mcp = { port = 1 }\n",
    ],
)
def test_a_change_alters_nothing_but_the_value(home, text):
    home.config_file.write_bytes(text.encode())
    assert change_setting(home, "mcp.port", "2").mcp.port == 2
    assert home.config_file.read_bytes().decode() == text.replace("1", "2")
    change_setting(home, "mcp.enabled", "on")
    change_setting(home, "search.semantic_model_folder", 'C:\\a "b"')
    settings = load_settings(home)
    assert (settings.mcp.port, settings.mcp.enabled) == (2, True)
    assert settings.search.semantic_model_folder == 'C:\\a "b"'


def test_a_byte_order_mark_is_no_mistake(home):
    home.config_file.write_text("[mcp]\nport = 2\n", encoding="utf-8-sig")
    assert load_settings(home).mcp.port == 2


@pytest.mark.parametrize(
    "third_line",
    [
        b"enabled = tru",
        b"enabled = 'perhaps'",
        b"enable = true",
        b"port = 70000",
        b"port = true",
        b"[mpc]",
        b"# \xe9",
    ],
)
def test_a_bad_file_names_its_line_and_is_left_alone(home, third_line):
    text = b"# Mine\n[mcp]\n" + third_line + b"\n\n[search]\nsemantic = false\n"
    home.config_file.write_bytes(text)
    for attempt in (lambda: load_settings(home), lambda: change_setting(home, "search.semantic", True)):
        with pytest.raises(AssetkeepError, match=r"config\.toml.*line 3\b"):
            attempt()
    assert home.config_file.read_bytes() == text


def test_an_edit_by_hand_is_taken_up_unasked(library, home):
    events = library.library.subscribe("tray", is_heard=lambda: True)
    next(events)
    home.config_file.write_text(OFFLINE + "mcp.port = 2\n")
    assert any(event.kind == "state" and event.settings.mcp.port == 2 for event in events)


def test_writes_switched_off_by_hand_are_off_for_the_very_next_call(library, home):
    library.set("mcp.allow_writes", True)
    home.config_file.write_text(OFFLINE)
    with pytest.raises(AssetkeepError, match="Write tools are off"):
        library.call(CreateBundle(name="Rocks"), ASSISTANT)


def test_a_bad_edit_changes_nothing_and_is_reported_until_mended(library, home):
    before = library.call(GetSettings())
    home.config_file.write_text(OFFLINE + "mcp.port = 2\nmcp.enabled = tru\n")
    [problem] = library.call(GetStatus()).problems
    assert "line 3" in problem and library.call(GetSettings()) == before
    home.config_file.write_text(OFFLINE + "mcp.port = 2\n")
    assert (library.call(GetStatus()).problems, library.call(GetSettings()).mcp.port) == ([], 2)


def test_deleting_the_file_brings_the_defaults_back(library, home, monkeypatch):
    # The defaults would download a model.
    monkeypatch.setattr("assetkeep_daemon.search.index.Index.configure", lambda *_: None)
    library.set("mcp.allow_writes", True)
    home.config_file.unlink()
    eventually(lambda: library.call(GetSettings()) == Settings())


def test_a_wrong_value_is_told_what_would_do(home):
    with pytest.raises(AssetkeepError, match="give true or false"):
        change_setting(home, "mcp.enabled", "maybe")
