import json
import socket

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from assetkeep_shared import autostart
from assetkeep_shared.operations.running import GetSettings, GetStatus, GetToken
from assetkeep_tray.style import DARK, LIGHT, colours
from tests.harness.assistant import Assistant
from tests.tray.window.driving import LEFT, press, sees, until


def test_the_plug_leads_to_the_server_its_token_and_its_clients(daemon, open_window, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    user = open_window()
    assert not user.window.toolbar.plug.isVisible()
    url, token = daemon.serve_mcp()
    press(user.window.toolbar, "MCP")
    page = user.window.settings.pages["Assistants"]
    sees(page, f"Running at {url}")
    press(page, "Allow write tools")
    press(page, "Import without asking")
    until(lambda: (mcp := daemon.call(GetSettings()).mcp).allow_writes and mcp.import_without_asking)
    with Assistant(url, token, name="Codex") as assistant:
        assistant.call("list_tags")
    sees(page.activity, "list_tags")

    until(page.token.text)
    assert token not in page.token.displayText()
    press(page, "Copy")
    assert QApplication.clipboard().text() == token
    press(page, "Snippet…")
    assert token not in user.dialog().findChild(QPlainTextEdit).toPlainText()
    user.answer()
    assert token in json.dumps(json.loads(QApplication.clipboard().text())["mcpServers"]["assetkeep"])

    config = tmp_path / ".cursor/mcp.json"
    QTest.mouseClick(page.clients.buttons["cursor"], LEFT)
    sees(page.clients, "Connected")
    assert token in config.read_text()
    press(page, "Regenerate…")
    user.answer()
    press(page.clients, "Update")
    sees(page.clients, "Connected")
    assert token != daemon.call(GetToken()).token in config.read_text()

    press(page, "MCP server")
    until(lambda: not user.window.toolbar.plug.isVisible())


def test_a_busy_port_is_explained_and_restart_tries_again(daemon, open_window):
    user = open_window()
    user.window.open_settings()
    page = user.window.settings.pages["Assistants"]
    until(lambda: page.port.value() == 47823 and user.window.settings.isActiveWindow())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        page.port.setFocus()
        user.keys("Ctrl+A")
        user.type(str(port))
        user.keys("Return")
        until(lambda: daemon.call(GetSettings()).mcp.port == port)
        press(page, "MCP server")
        sees(user.window.toolbar, "MCP failed")
        sees(page, daemon.call(GetStatus()).mcp.error)
    press(page, "Restart")
    sees(page, "Running at")


def test_folders_start_at_login_and_the_theme(user, daemon, pack, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    user.window.open_settings("Folders")
    settings = user.window.settings
    sees(settings, str(pack))
    press(settings, "Remove…")
    user.answer()
    sees(settings, "There are none yet")

    settings.turn_to("General")
    press(settings, "Start at login")
    until(lambda: autostart.is_on(daemon.home))
    press(settings, "Dark")
    assert colours() == DARK and user.window.grab().toImage().pixelColor(5, 200).name() == DARK.window
    press(settings, "System")
    assert colours() == LIGHT


def test_approvals_are_answered_in_the_window(daemon, assistant, open_window, pack, later):
    daemon.set("mcp.allow_writes", True)
    user = open_window()
    for answer, state in (("Deny", "denied"), ("Allow", "done")):
        asked = later(assistant.call, "import_path", path=str(pack))
        sees(user.window.approvals, "Claude Code asks to import")
        press(user.window.approvals, answer)
        until(lambda asked=asked: asked.done() and not user.window.approvals.isVisible())
        assert asked.result()["state"] == state
    until(lambda: "gem.png" in user.names)
