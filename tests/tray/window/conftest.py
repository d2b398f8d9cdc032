import gc
import sys

import pytest

from assetkeep_tray.style import application
from assetkeep_tray.window.parts.sheet import SHEET
from tests.harness.desktop import Desktop
from tests.harness.serving import small_pack
from tests.tray.window.driving import Driver


@pytest.fixture(scope="session")
def screen(tmp_path_factory):
    """Qt can be started only once in a process, so its screen has to outlast every test."""
    with Desktop(tmp_path_factory.mktemp("screen"), "1600x1000") as desktop:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DISPLAY", desktop.environment["DISPLAY"])
            app = application(SHEET)
        app.setQuitOnLastWindowClosed(False)
        yield desktop
        app.shutdown()


@pytest.fixture
def open_window(screen, daemon, monkeypatch):
    """Qt only prints what a slot raises, so that is collected, and fails the test."""
    raised, drivers = [], []
    monkeypatch.setattr(sys, "excepthook", lambda *error: raised.append(error[1]))
    screen.xdotool("mousemove", 0, 0)
    gc.disable()

    def open_one(link=""):
        drivers.append(Driver(daemon.home, link))
        return drivers[-1]

    yield open_one
    for driver in drivers:
        driver.close()
    daemon.stop()
    for driver in drivers:
        driver.discard()
    gc.enable()
    if raised:
        raise raised[0]


@pytest.fixture
def pack(tmp_path):
    return small_pack(tmp_path / "kit")


@pytest.fixture
def user(daemon, pack, open_window):
    daemon.add(pack, wait=False)
    return open_window()
