"""Starting, stopping and interrupting real processes."""

import signal
import socket
import subprocess
import sys

import psutil
import pytest

from assetkeep_shared import launching
from assetkeep_shared.operations.running import GetStatus
from tests.harness.assistant import Assistant
from tests.harness.daemon import Daemon, eventually, free_port
from tests.harness.serving import many_files, small_pack

COMMAND = [sys.executable, "-m", "assetkeep_cli"]
with_signals = pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")


@pytest.fixture
def cli(terminal, home):
    yield terminal.use(home)
    launching.stop_daemon(home)


def test_one_command_sets_everything_up_and_is_safe_to_repeat(cli, home, tmp_path):
    small_pack(tmp_path / "My Pack")
    port = free_port()
    started = Daemon(home).command("start", "My Pack", "--mcp", "--port", port, cwd=tmp_path)
    assert started.returncode == 0, started.stderr
    assert "assetkeep connect" in started.stdout and "no tray" in started.stdout
    token = cli("token").strip()
    assert token not in started.stdout
    first = cli.json("status")
    with Assistant(f"http://127.0.0.1:{port}/mcp", token) as assistant:
        assert assistant.call("search", query="barrel")["total_assets"] == 1

    again = cli.json("start", tmp_path / "My Pack", "--no-tray")
    assert (again["pid"], again["assets"], again["mcp"]) == (first["pid"], first["assets"], first["mcp"])
    process = psutil.Process(first["pid"])
    cli("stop")
    assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    assert cli.json("start", "--no-tray")["mcp"] == first["mcp"]


def test_a_busy_port_fails_the_start_that_asks_for_it_and_all_else_is_done(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        assert "in use" in cli.fails("start", small_pack(tmp_path), "--mcp", "--port", port, "--no-tray")
        now = cli.json("start", "--no-tray")
    assert (now["assets"], now["mcp"]["state"]) == (6, "error")


@pytest.mark.skipif(sys.platform != "linux", reason="it names a Qt platform that Linux lacks")
def test_open_fails_when_the_window_does(cli, daemon, monkeypatch):
    monkeypatch.setenv("DISPLAY", "none")
    monkeypatch.setenv("QT_QPA_PLATFORM", "cocoa")
    assert "The window could not open" in cli.fails("open")


def test_a_second_daemon_fails_and_leaves_the_first_alone(daemon):
    second = daemon.command("daemon")
    assert second.returncode != 0
    [sentence] = second.stderr.splitlines()
    assert "already running" in sentence
    assert launching.daemon_status(daemon.home).pid == daemon.process.pid


def test_the_foreground_daemon_works_and_is_stopped(cli, home, tmp_path):
    with subprocess.Popen([*COMMAND, "daemon"]) as process:
        eventually(lambda: launching.daemon_status(home).running)
        cli("import", small_pack(tmp_path))
        assert cli.json("wait")["pending_jobs"] == 0
        assert cli.json("show", cli("search", "gem", "--ids").strip())["has_thumbnail"]
        cli("stop")
        assert process.wait() == 0


def test_restore_goes_back_and_starts_the_daemon_again(cli, tmp_path):
    cli("start", "--no-tray")
    cli("category", "create", "Kept")
    cli("backup", tmp_path / "copy.db")
    cli("category", "create", "Lost")
    cli("restore", tmp_path / "copy.db")
    assert [category["name"] for category in cli.json("category", "list")] == ["Kept"]

    (tmp_path / "other.db").write_text("not a library")
    assert "other.db" in cli.fails("restore", tmp_path / "other.db")
    assert [category["name"] for category in cli.json("category", "list")] == ["Kept"]


@with_signals
def test_ctrl_c_cancels_an_import_and_an_export(cli, daemon, tmp_path):
    def interrupt(*words):
        with subprocess.Popen([*COMMAND, *map(str, words)], stderr=subprocess.PIPE, text=True) as process:
            eventually(lambda: cli.json("jobs"))
            process.send_signal(signal.SIGINT)
            assert "cancelled" in process.stderr.read()
        assert process.returncode == 1
        eventually(lambda: not cli.json("jobs"))

    for number in range(60):
        many_files(tmp_path / f"heap/{number}", 500)
    interrupt("import", tmp_path / "heap")
    assert daemon.call(GetStatus()).assets < 30_000
    [imported] = cli.json("import", tmp_path / "heap")
    interrupt("export", "--bundle", imported["root_bundle_id"], "--to", tmp_path / "game")
    assert len(list(tmp_path.glob("game/**/*.txt"))) < 30_000
