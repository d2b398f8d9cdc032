import json
import os
import subprocess
import sys

import click
import pytest

from assetkeep_cli.main import assetkeep
from assetkeep_shared import __version__
from assetkeep_shared.ai_clients.known import CLIENTS


@pytest.fixture
def cli(terminal, home, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    return terminal.use(home)


def test_status_keeps_its_shape(cli):
    status = cli.json("status")
    assert {"running", "pid", "assets", "pending_jobs", "semantic", "mcp"} <= set(status)
    assert (status["running"], status["mcp"]) == (False, {"state": "off", "url": None, "error": None})
    assert "assetkeep start" in cli("status")
    assert "not running" in cli("stop")


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["search", "rock"], "assetkeep start"),
        (["serch"], "'search'"),
        (["search", "--colour", "red"], "assetkeep search --help"),
        (["search", "--limit", "900"], "200"),
        (["export", "1"], "--to"),
        (["remove"], "--bundle"),
        (["show", "assetkeep://bundle/1"], "no asset"),
        (["show", "twelve"], "twelve"),
        (["start", "no such folder"], "does not exist"),
        (["connect", "notepad"], "cursor"),
        (["config", "get", "mcp.prot"], "mcp.port"),
        (["config", "set", "mcp.port", "high"], "not changed"),
        (["open", "https://example.test"], "assetkeep://"),
        (["restore", "absent.db"], "does not exist"),
    ],
)
def test_a_failure_is_one_sentence(cli, words, told):
    assert told in cli.fails(*words)


def test_settings_are_kept_in_the_file(cli, home):
    assert cli("config", "get", "mcp.enabled") == "false\n"
    cli("config", "set", "mcp.port", "5000")
    assert cli.json("config", "get", "mcp.port") == cli.json("config", "get")["mcp"]["port"] == 5000
    assert "port = 5000" in home.config_file.read_text()


def test_a_model_folder_is_saved_as_an_absolute_path(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = cli.json("config", "set", "search.semantic_model_folder", "model")
    assert saved["value"] == str(tmp_path / "model")


def test_every_command_that_reports_takes_json():
    def without_json(command):
        if isinstance(command, click.Group):
            for name in command.list_commands(None):
                yield from without_json(command.get_command(None, name))
        elif not any("--json" in parameter.opts for parameter in command.params):
            yield command.name

    assert set(without_json(assetkeep)) == {"daemon", "stdio", "open", "completion"}


def test_the_token_is_printed_alone_and_stays_until_regenerated(cli):
    token = cli("token")
    assert len(bytes.fromhex(token)) == 24
    assert cli("token") == token != cli("token", "--regenerate")


def test_a_connected_client_is_updated_after_a_new_token(cli):
    file = CLIENTS["cursor"].config_file()
    assert cli("token").strip() in json.dumps(json.loads(cli("connect", "cursor", "--print")))
    assert not file.exists()
    assert "off" in cli.run("connect", "cursor").err

    renewed = cli.run("token", "--regenerate")
    assert "Cursor" in renewed.err and renewed.out.strip() not in file.read_text()
    assert "Cursor is out of date" in cli.run("doctor").out
    assert {"client": "cursor", "state": "connected", "file": str(file)} in cli.json("connect", "--update")
    assert renewed.out.strip() in file.read_text()


def test_doctor_names_each_problem(cli, home):
    home.config_file.write_text("[mcp]\nport = 'high'\n")
    outcome = cli.run("doctor", "--json")
    problems = {
        found["check"]: found["detail"] for found in json.loads(outcome.out) if found["state"] == "problem"
    }
    assert outcome.code == 1
    assert "assetkeep start" in problems["daemon"] and "line 2" in problems["settings"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would change the user's real settings")
def test_autostart_goes_on_and_off(cli):
    states = [cli.json("autostart", *action)["on"] for action in ([], ["on"], [], ["off"])]
    assert states == [False, True, True, False]


def test_version_and_help(cli):
    assert cli("--version") == f"assetkeep {__version__}\n"
    assert "export" in cli() and cli() == cli("--help")
    assert "_ASSETKEEP_COMPLETE" in cli("completion", "zsh")


@pytest.mark.parametrize(
    ("typed", "offered"), [("appro", ["approvals", "approve"]), ("config set mcp.p", ["mcp.port"])]
)
def test_the_shell_is_offered_completions(typed, offered):
    asked = {"_ASSETKEEP_COMPLETE": "bash_complete", "COMP_WORDS": f"assetkeep {typed}"}
    asked["COMP_CWORD"] = str(len(typed.split()))
    output = subprocess.check_output(
        [sys.executable, "-m", "assetkeep_cli"], env=os.environ | asked, text=True
    )
    assert output.split() == [f"plain,{word}" for word in offered]


def test_no_command_imports_the_heavy_libraries():
    everything = "from assetkeep_cli.main import *; assetkeep(['--help'], standalone_mode=False)"
    code = f"{everything}; import assetkeep_cli.stdio.bridge, assetkeep_shared.tools; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1].split()
    assert "assetkeep_cli.commands.backups" in loaded
    assert not {"mcp", "aiohttp", "numpy", "PIL", "PySide6", "assetkeep_daemon"} & set(loaded)
