"""The tray on a real screen, worked with the pointer and the keyboard."""

import time
from contextlib import closing, suppress

import pytest

from assetkeep_shared.operations.importing import AnswerApproval, ListApprovals
from assetkeep_shared.operations.running import GetStatus
from tests.harness.assistant import Assistant
from tests.harness.daemon import eventually
from tests.harness.desktop import PANEL_HEIGHT, Desktop

pytest.importorskip("dbus_fast")

from Xlib.error import XError

from tests.tray.host import WATCHER, Host

POPUP = "Allow this import"


@pytest.fixture
def screen(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("user")) as opened:
        yield opened


def click_in_menu(screen, reader, label):
    screen.click(PANEL_HEIGHT // 2, PANEL_HEIGHT // 2)
    menu = eventually(
        lambda: [area for area in map(screen.area, screen.windows("wrapper")) if area.height > 200]
    )[0]
    # A separator has no label, and next to no height.
    rows = [each for each in reader.labels() if each]
    screen.xdotool("sleep", 0.3)
    screen.click(*menu.at(60, round(menu.height * (rows.index(label) + 0.5) / len(rows))))


def click_until(screen, title, x, y, done):
    """A button takes no click while its window is still appearing."""

    def attempt():
        for window in screen.windows(title)[-1:]:
            with suppress(XError):
                screen.click(*screen.area(window).at(x, y))
        time.sleep(0.4)
        return done()

    eventually(attempt)


def assets(daemon):
    return daemon.call(GetStatus()).assets


def test_a_switch_an_approval_and_an_undo(daemon, screen, start_tray, pack, later):
    panel = screen.start_panel()
    screen.start_notifications()
    address = daemon.serve_mcp()
    start_tray(screen)
    with closing(Host(screen, services=())) as reader, Assistant(*address) as assistant:
        eventually(reader.items_of_real_panel)
        screen.end(panel)
        eventually(lambda: not screen.has_service(WATCHER))
        screen.start_panel()
        eventually(reader.items_of_real_panel)
        eventually(lambda: len(screen.screenshot().crop((0, 4, PANEL_HEIGHT, 28)).getcolors(1000)) > 50)

        assert "import_path" not in assistant.tools()
        reader.entry("Allow write tools")
        click_in_menu(screen, reader, "Allow write tools")
        eventually(lambda: "import_path" in assistant.tools())

        asked = later(assistant.call, "import_path", path=str(pack))
        popup = screen.window(POPUP)
        eventually(lambda: screen.xdotool("getactivewindow").strip() == popup)
        time.sleep(1)
        screen.xdotool(
            "key",
            *["Return", "space", "a", "y", "alt+a", "Tab", "space", "Tab", "Return", "Right", "KP_Enter"],
        )
        assert len(daemon.call(ListApprovals()).items) == 1
        click_until(screen, POPUP, -70, -35, asked.done)
        import_id = asked.result()["import_id"]
        assert assistant.call("get_import_status", import_id=import_id, wait_seconds=30)["imported"] == 3
        assert screen.windows(POPUP) == []

        click_until(screen, "xfce4-notifyd", -40, -28, lambda: assets(daemon) == 0)


def test_with_no_panel_popups_still_ask_and_toasts_are_drawn(
    daemon, screen, start_tray, assistant, pack, later
):
    start_tray(screen)
    daemon.set("mcp.allow_writes", True)
    asked = later(assistant.call, "import_path", path=str(pack))
    popup = screen.window(POPUP)
    eventually(lambda: screen.xdotool("getactivewindow").strip() == popup)
    screen.xdotool("key", "Escape")
    assert asked.result()["state"] == "denied"
    eventually(lambda: not screen.windows(POPUP))

    later(assistant.call, "import_path", path=str(pack))
    screen.window(POPUP)
    daemon.call(AnswerApproval(id=daemon.call(ListApprovals()).items[0].id, allow=True))
    eventually(lambda: not screen.windows(POPUP) and assets(daemon) == 3)

    click_until(screen, "Assetkeep notice", -40, -28, lambda: assets(daemon) == 0)


def test_a_folder_is_added_through_the_chooser(daemon, screen, start_tray, pack):
    with closing(Host(screen)) as host:
        start_tray(screen)
        host.click("Add a folder")
        chooser = screen.window("Add a folder")
        eventually(lambda: screen.xdotool("getactivewindow").strip() == chooser)
        screen.xdotool("type", "--delay", 2, pack)
        # The first Return may only close the list of completions.
        screen.xdotool("key", "--delay", 200, "Return", "Return")
        assert host.toast("Imported 3 assets").buttons == ["Undo"]
