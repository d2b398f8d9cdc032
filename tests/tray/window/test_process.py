import sys

import filelock

from assetkeep_shared.launching import stop_daemon
from tests.harness.daemon import eventually
from tests.tray.window.driving import found, press, sees, until


def test_a_second_launch_raises_the_first_at_its_link(user, daemon, screen):
    with filelock.FileLock(daemon.home.data / "window.lock"):
        user.window.showMinimized()
        link = found(daemon, "gem.png").link
        second = screen.run(sys.executable, "-m", "assetkeep_tray.window", link, env=daemon.environment)
        until(lambda: second.poll() == 0 and user.selected == ["gem.png"] and not user.window.isMinimized())


def test_there_is_one_window_and_it_ends_with_the_daemon(daemon, screen):
    def launch():
        return screen.run(sys.executable, "-m", "assetkeep_tray.window", env=daemon.environment)

    first = launch()
    eventually(lambda: screen.xdotool("search", "--onlyvisible", "--pid", first.pid))
    assert launch().wait(60) == 0
    assert first.poll() is None
    daemon.stop()
    assert first.wait(60) == 0


def test_the_window_outlives_the_daemon_and_can_start_another(user, daemon):
    user.click("gem.png")
    daemon.kill()
    sees(user.window, "Assetkeep is not running")
    try:
        press(user.window, "Start Assetkeep")
        until(lambda: "gem.png" in user.names, seconds=120)
        assert user.selected == ["gem.png"]
    finally:
        stop_daemon(daemon.home)
    until(lambda: not user.window.isVisible())
