"""The tray with a real daemon, seen and clicked over a private session bus."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from assetkeep_shared import desktop
from assetkeep_shared.launching import daemon_status, stop_daemon
from assetkeep_shared.operations.browsing import ListTags
from assetkeep_shared.operations.organising import CreateBundle, ListHistory
from assetkeep_shared.operations.running import GetSettings, GetToken, Stop
from tests.harness.daemon import eventually

pytest.importorskip("dbus_fast")

from tests.tray.host import Host

GREEN, AMBER = (18, 153, 79), (255, 178, 36)


@pytest.fixture
def host(session):
    with closing(Host(session)) as opened:
        yield opened


@pytest.fixture
def tray(daemon, session, host, start_tray):
    process = start_tray(session)
    host.entry("Open library")
    return process


def badge(host):
    return host.icon().getpixel((28, 44))[:3]


def test_switches_work_and_follow_changes_made_elsewhere(daemon, host, tray):
    assert host.labels()[:2] == ["Assetkeep: 0 assets", "MCP is off"]
    assert len(set(badge(host))) == 1
    switch = host.entry("MCP server")
    url, _ = daemon.serve_mcp()
    host.entry(f"MCP at {url}")
    assert (host.entry("MCP server").checked, host.entry("MCP server").id) == (True, switch.id)
    eventually(lambda: badge(host) == GREEN)

    host.click("Allow write tools")
    host.click("Import without asking")
    host.click("MCP server")
    host.entry("MCP is off")
    eventually(
        lambda: host.entry("Allow write tools").checked and host.entry("Import without asking").checked
    )
    mcp = daemon.call(GetSettings()).mcp
    assert (mcp.enabled, mcp.allow_writes, mcp.import_without_asking) == (False, True, True)

    with socket.create_server(("127.0.0.1", mcp.port)):
        host.click("MCP server")
        host.entry("MCP could not start")
        assert str(mcp.port) in " ".join(host.labels())
        assert str(mcp.port) in host.toast("needs attention").body
        eventually(lambda: badge(host) == AMBER)
    host.click("Restart MCP server")
    host.entry(f"MCP at {url}")


def test_undo_and_redo_are_named_and_a_late_click_does_nothing(daemon, host, tray):
    assert not host.entry("Undo").enabled
    daemon.call(CreateBundle(name="old_rocks"))
    late = host.entry("Undo “")
    assert "old__rocks" in late.label
    daemon.call(CreateBundle(name="Trees"))
    eventually(lambda: "Trees" in host.entry("Undo “").label)
    host.click_id(late.id)
    host.click("Undo “")
    assert "Trees" in host.entry("Redo “").label
    assert [entry.undone for entry in daemon.call(ListHistory()).items] == [True, False]
    host.click("Redo “")
    eventually(lambda: not host.entry("Redo").enabled)


def test_what_an_assistant_does_is_toasted_and_can_be_taken_back(
    daemon, host, tray, assistant, pack, tmp_path
):
    daemon.add(pack)
    daemon.set("mcp.allow_writes", True)
    ids = [asset["id"] for asset in assistant.call("list_assets")["items"]]
    for tag in ("one", "two", "three", "<b>four</b>"):
        assistant.call("add_tag", tag=tag, asset_ids=ids)
    burst = host.toast("Claude Code: 4 changes")
    assert "&lt;b&gt;four" in burst.body
    assert list(host.toasts.values()) == [burst]
    eventually(lambda: "Claude Code: add__tag" in host.entry("Recent activity").children[0].label)
    host.press(burst, "Undo all 4")
    eventually(lambda: not daemon.call(ListTags()).items)

    assistant.call("export", asset_ids=ids, dest_dir=str(tmp_path / "my game"))
    host.press(host.toast("Exported"), "Show folder")
    assert eventually(lambda: host.revealed) == [("ShowFolders", (tmp_path / "my game").as_uri())]


def test_approvals_wait_in_the_menu_and_a_toast_asks_where_qt_cannot(
    daemon, host, tray, assistant, pack, later
):
    daemon.set("mcp.allow_writes", True)
    asked = later(assistant.call, "import_path", path=str(pack))
    waiting = host.entry("Claude Code asks to import “nature__kit”")
    assert "3 files, 0 packages, 12 bytes" in [entry.label for entry in waiting.children]
    host.press(host.toast("asks to import"), "Deny")
    assert asked.result()["state"] == "denied"
    eventually(lambda: not host.find("Claude Code asks"))

    asked = later(assistant.call, "import_path", path=str(pack))
    question = host.toast("asks to import")
    host.click("Claude Code asks", "Allow")
    assert asked.result()["file_count"] == 3
    assert host.toast("Imported 3 assets").buttons == ["Undo"]
    assert question.id not in host.toasts


def test_clients_are_connected_and_offered_the_new_token(daemon, session, host, tray):
    def token_sent():
        entry = json.loads((session.folder / ".cursor/mcp.json").read_text())["mcpServers"]["assetkeep"]
        return entry["headers"]["Authorization"].removeprefix("Bearer ")

    host.click("Connect a client", "Cursor")
    host.entry("Connect a client", "Cursor (connected)")
    assert host.toast("The MCP server is still off").buttons == ["Switch it on"]
    old = token_sent()
    host.click("Regenerate token", "Regenerate")
    host.entry("Reconnect Cursor")
    assert token_sent() == old
    host.press(host.toast("Cursor can no longer connect"), "Reconnect")
    eventually(lambda: not host.find("Reconnect Cursor"))
    assert token_sent() == daemon.call(GetToken()).token != old

    (session.folder / ".claude.json").write_text("{")
    host.click("Connect a client", "Claude Code")
    host.toast("left untouched")


def test_start_at_login_follows_the_command_line(daemon, session, host, tray):
    assert not (session.folder / ".local/share/applications").exists()
    host.click("Start at login")
    eventually(lambda: host.entry("Start at login").checked)
    command = [sys.executable, "-m", "assetkeep_cli", "autostart", "off"]
    subprocess.run(command, env=daemon.environment | session.environment, check=True)
    eventually(lambda: not host.entry("Start at login").checked)


def test_it_starts_the_daemon_again_after_a_crash_and_quit_ends_both(
    home, session, host, start_tray, request
):
    request.addfinalizer(lambda: stop_daemon(home))
    tray = start_tray(session)
    host.entry("Open library")
    assert start_tray(session).wait(30) == 0
    assert len(host.items) == 1
    psutil.Process(daemon_status(home).pid).kill()
    host.entry("Assetkeep is not running")
    host.entry("Open library")
    host.click("Quit")
    assert tray.wait(30) == 0
    eventually(lambda: not daemon_status(home).running)


def test_it_outlives_a_restart_of_the_daemon_and_ends_on_stop(daemon, host, tray):
    daemon.process.terminate()
    daemon.process.wait()
    host.entry("Start Assetkeep")
    daemon.start()
    host.entry("Open library")
    daemon.call(Stop())
    assert tray.wait(30) == 0
    daemon.process.wait()


def test_it_waits_for_a_panel_and_returns_to_a_new_one(daemon, home, session, start_tray, monkeypatch):
    for name, value in {**session.environment, "WAYLAND_DISPLAY": "none"}.items():
        monkeypatch.setenv(name, value)
    assert "no tray icons" in desktop.start_tray(home)
    assert desktop.tray_running(home)
    for _ in range(2):
        with closing(Host(session)) as host:
            host.entry("Open library")
            assert desktop.start_tray(home) is None
    assert desktop.stop_tray(home)
    assert not desktop.tray_running(home)


def test_a_stop_straight_after_a_start_leaves_nothing_running(home, session, host):
    def command(word):
        environment = {**os.environ, **session.environment, "ASSETKEEP_HOME": str(home.config)}
        subprocess.run(
            [sys.executable, "-m", "assetkeep_cli", word],
            env=environment | {"WAYLAND_DISPLAY": "none"},
            check=True,
        )

    command("start")
    running = desktop.tray_running(home)
    command("stop")
    assert (running, desktop.tray_running(home), daemon_status(home).running) == (True, False, False)


def test_the_usual_library_registers_links_as_its_tray_starts(session, host):
    config = session.folder / ".config/assetkeep/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text("[search]\nsemantic = false\n")
    tray = session.run(sys.executable, "-m", "assetkeep_tray", env={"ASSETKEEP_HOME": ""})
    host.entry("Open library")
    host.click("Quit")
    tray.wait(30)
    assert "--open -- %u" in (session.folder / ".local/share/applications/assetkeep.desktop").read_text()
