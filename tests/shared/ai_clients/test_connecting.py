import json
import stat
import sys
import tomllib
from dataclasses import replace

import pytest

from assetkeep_shared.ai_clients import jsonc
from assetkeep_shared.ai_clients.connecting import Connector
from assetkeep_shared.ai_clients.known import CLIENTS
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

URL, TOKEN = "http://127.0.0.1:50001/mcp", "ab" * 24
HEADERS = {"Authorization": f"Bearer {TOKEN}"}
EXPECTED = {
    "claude-code": (".claude.json", "mcpServers", {"type": "http", "url": URL, "headers": HEADERS}),
    "codex": (".codex/config.toml", "mcp_servers", {"url": URL, "http_headers": HEADERS}),
    "cursor": (".cursor/mcp.json", "mcpServers", {"url": URL, "headers": HEADERS}),
    "gemini": (".gemini/settings.json", "mcpServers", {"httpUrl": URL, "headers": HEADERS}),
    "vscode": ("Code/User/mcp.json", "servers", {"type": "http", "url": URL, "headers": HEADERS}),
    "windsurf": (".codeium/windsurf/mcp_config.json", "mcpServers", {"serverUrl": URL, "headers": HEADERS}),
}
CURSOR, CODEX, DESKTOP = CLIENTS["cursor"], CLIENTS["codex"], CLIENTS["claude-desktop"]

pytestmark = pytest.mark.usefixtures("user")


@pytest.fixture
def connector(home):
    return Connector(home, URL, TOKEN)


def existing(client, text):
    file = client.config_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


@pytest.mark.parametrize("name", EXPECTED)
def test_each_client_gets_the_entry_that_it_reads(connector, user, name):
    place, servers, entry = EXPECTED[name]
    file = connector.connect(CLIENTS[name])
    assert file.is_relative_to(user)
    assert file.as_posix().endswith(place)
    parse = tomllib.loads if name == "codex" else json.loads
    assert parse(file.read_text()) == {servers: {"assetkeep": entry}}
    assert connector.snippet(CLIENTS[name]) == file.read_text()


def test_claude_desktop_gets_the_bridge_and_no_token(connector, home):
    text = connector.connect(DESKTOP).read_text()
    entry = json.loads(text)["mcpServers"]["assetkeep"]
    assert (entry["command"], entry["args"][-1]) == (sys.executable, "stdio")
    assert entry["env"] == {"ASSETKEEP_HOME": str(home.config)}
    assert TOKEN not in text


def test_other_servers_comments_line_ends_and_the_bom_are_kept(connector):
    head = (
        '\ufeff// Mine\r\n{\r\n\t"mcpServers": {\r\n\t\t"docs": { "url": "https://example.org/é" }, // keep'
    )
    tail = '\r\n\t},\r\n\t/* "assetkeep": {} */\r\n\t"size": 1.50\r\n}\r\n'
    file = existing(CURSOR, head + tail)
    connector.connect(CURSOR)
    text = file.read_bytes().decode()
    assert text.startswith(head)
    assert text.endswith(tail)
    assert text.count("\n") == text.count("\r\n")
    assert list(jsonc.load(text)["mcpServers"]) == ["docs", "assetkeep"]


@pytest.mark.parametrize(
    "text",
    [
        '# Mine\nmodel = "x"  # why\n\n[mcp_servers.docs]\ncommand = "d"\n\n[history]\nkeep = true\n',
        '[mcp_servers.a]\ncommand = "a"\n[history]\nkeep = true\n[mcp_servers.b]\ncommand = "b"',
        'mcp_servers = { docs = { command = "d" } }\n',
        'mcp_servers.docs.command = "d"\nmodel = "x"\n',
        '[mcp_servers]\ndocs.command = "d"\n',
        '\ufeffmodel = "x"\r\n[history]\r\nkeep = true\r\n',
        '[mcp_servers.assetkeep]\ncommand = "old"\n[mcp_servers.assetkeep.env]\nA = "1"\n[z]\ny = 1\n',
    ],
)
def test_toml_in_any_layout_keeps_all_else(connector, text):
    file = existing(CODEX, text)
    expected = tomllib.loads(text.lstrip("\ufeff"))
    expected.setdefault("mcp_servers", {})["assetkeep"] = EXPECTED["codex"][2]
    connector.connect(CODEX)
    edited = file.read_bytes().decode()
    assert tomllib.loads(edited.lstrip("\ufeff")) == expected
    assert edited.count("#") == text.count("#")
    assert (edited[0] == "\ufeff") == (text[0] == "\ufeff")
    assert edited.count("\r\n") == (edited.count("\n") if "\r" in text else 0)


@pytest.mark.parametrize(
    ("client", "text"),
    [
        (CURSOR, '{"mcpServers": {'),
        (CURSOR, "[]"),
        (CURSOR, '{"mcpServers": ["docs"]}'),
        (CURSOR, '{"mcpServers": []}'),
        (CURSOR, "{}".encode("utf-16")),
        (CURSOR, "[" * 100_000),
        (CODEX, "model = "),
        (CODEX, "mcp_servers = 3"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_parsed_is_left_untouched(connector, client, text):
    file = existing(client, text)
    before = file.read_bytes()
    with pytest.raises(AssetkeepError, match=f"left untouched.*connect {client.name} --print"):
        connector.connect(client)
    assert file.read_bytes() == before
    assert connector.standing(client) == "not connected"


@pytest.mark.parametrize("name", CLIENTS)
def test_connecting_again_changes_nothing(connector, name):
    first = connector.connect(CLIENTS[name]).read_bytes()
    assert connector.connect(CLIENTS[name]).read_bytes() == first


@pytest.mark.skipif(sys.platform == "win32", reason="the profile folder's permissions apply there")
def test_a_linked_config_stays_linked_and_other_users_cannot_read_the_token(connector, user):
    kept = user / "dotfiles.json"
    kept.write_text("{}")
    kept.chmod(0o644)
    CURSOR.config_file().parent.mkdir()
    CURSOR.config_file().symlink_to(kept)
    assert connector.connect(CURSOR).is_symlink()
    assert TOKEN in kept.read_text()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600


@pytest.mark.parametrize("change", [{"token": "cd" * 24}, {"url": "http://127.0.0.1:50002/mcp"}])
def test_a_new_token_or_port_makes_connected_clients_stale(connector, change):
    for client in (CODEX, CURSOR, DESKTOP):
        connector.connect(client)
    renewed = replace(connector, **change)
    assert (connector.stale_clients(), renewed.stale_clients()) == ([], [CODEX, CURSOR])
    for client in renewed.stale_clients():
        renewed.connect(client)
    assert {renewed.standing(client) for client in (CODEX, CURSOR, DESKTOP)} == {"connected"}


def test_a_pasted_snippet_is_renewed_with_what_the_user_added_to_it(connector):
    pasted = connector.snippet(CURSOR).replace('"url"', '// slow disk\n"timeout": 99, "url"')
    file = existing(CURSOR, pasted)
    renewed = replace(connector, token="cd" * 24)
    assert renewed.stale_clients() == [CURSOR]
    renewed.connect(CURSOR)
    assert file.read_text() == pasted.replace(TOKEN, renewed.token)


def test_an_entry_written_by_hand_is_stale_only_when_it_cannot_work(connector):
    existing(CURSOR, connector.snippet(CURSOR).replace("127.0.0.1", "localhost"))
    existing(DESKTOP, connector.snippet(DESKTOP).replace('"-P",', ""))
    assert [connector.standing(client) for client in (CURSOR, DESKTOP)] == ["connected", "connected"]
    existing(DESKTOP, connector.snippet(DESKTOP).replace('"command": "', '"command": "moved'))
    assert connector.stale_clients() == [DESKTOP]


def test_the_clients_of_another_library_are_not_stale(connector, tmp_path):
    for client in CLIENTS.values():
        connector.connect(client)
    other = Connector(Home.under(tmp_path / "other"), URL, "cd" * 24)
    assert {other.standing(client) for client in CLIENTS.values()} == {"not connected"}


def test_no_token_is_kept_for_telling_whose_an_entry_is(connector, home):
    connector.connect(CURSOR)
    assert [file for file in home.data.iterdir() if TOKEN not in file.read_text()] == list(
        home.data.iterdir()
    )


@pytest.mark.parametrize(
    ("name", "variable", "below"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ],
)
def test_a_client_that_was_moved_is_found(monkeypatch, tmp_path, name, variable, below):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    assert CLIENTS[name].config_file() == tmp_path / "moved" / below


def test_places_on_macos_and_windows(monkeypatch, user):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert DESKTOP.config_file() == user / "Library/Application Support/Claude/claude_desktop_config.json"
    monkeypatch.setattr(sys, "platform", "win32")
    assert CLIENTS["vscode"].config_file() == user / "Roaming/Code/User/mcp.json"
    assert DESKTOP.config_file() == user / "Roaming/Claude/claude_desktop_config.json"
    private = user / "Local/Packages/Claude_abc/LocalCache/Roaming"
    private.mkdir(parents=True)
    assert DESKTOP.config_file() == private / "Claude/claude_desktop_config.json"
