import array
import json
import subprocess
import sys
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from assetkeep_shared.operations.importing import ListRoots
from assetkeep_shared.operations.organising import AddTag
from assetkeep_shared.operations.running import GetStatus
from tests.harness.packages import zip_of
from tests.tray.window.driving import CONTROL, drag, found, press, sees, until


@pytest.fixture
def other_program(screen, pack):
    """Where it is on the screen, and a way to read its next line."""
    script = Path(__file__).with_name("other_program.py")
    process = screen.run(sys.executable, script, pack, stdout=subprocess.PIPE, text=True)
    middle = QPoint(*screen.area(screen.window("Other program")).at(70, 100))
    with ThreadPoolExecutor(1) as reader:

        def hear():
            line = reader.submit(process.stdout.readline)
            until(line.done)
            return json.loads(line.result())

        yield middle, hear
        process.terminate()


def test_files_and_package_members_can_be_dragged_out(daemon, pack, open_window, screen, other_program):
    members = {"lamp é#1.obj": b"mtllib lamp.mtl\nv 0 0 0\n", "lamp.mtl": b"newmtl brass\n"}
    (pack / "more.zip").write_bytes(zip_of(members))
    daemon.add(pack, wait=False)
    user, (other, hear) = open_window(), other_program
    user.click("coin.png")
    user.click("lamp é#1.obj", CONTROL)
    drag(screen, user.grid.viewport(), user.tile("coin.png"), None, other)
    action, (coin, lamp) = hear()
    assert (action, Path(coin)) == ("CopyAction", pack / "sprites/coin.png")
    assert Path(lamp).read_bytes() == members["lamp é#1.obj"]
    assert Path(lamp).with_name("lamp.mtl").exists()
    user.keys("Ctrl+C")
    user.toast("Copied 2 files")
    assert [url.toLocalFile() for url in QApplication.clipboard().mimeData().urls()] == [coin, lamp]


def test_the_first_run_takes_a_dropped_folder(open_window, screen, pack, other_program):
    (pack / "torn.zip").write_bytes(zip_of({"a.txt": b"a"})[:20])
    user, (other, hear) = open_window(), other_program
    sees(user.window, "Welcome to Assetkeep")
    drag(screen, None, other, user.window, user.window.rect().center())
    assert hear() == "CopyAction"
    until(lambda: "gem.png" in user.names)
    user.toast("torn.zip")
    press(user.window.banners, "Connect…")
    sees(user.window.settings, "MCP server")


def test_an_import_shows_progress_and_can_be_cancelled(daemon, open_window, tmp_path):
    packages = tmp_path / "packages"
    packages.mkdir()
    content = zip_of({f"part/pebble_{number}.txt": b"" for number in range(2000)})
    for number in range(200):
        (packages / f"{number}.zip").write_bytes(content)
    user = open_window()
    press(user.window.welcome, "Add a folder…")
    user.answer(packages)
    sees(user.window.status_bar, "Importing “packages”")
    press(user.window.status_bar, "Cancel")
    until(lambda: not user.window.status_bar.cancel.isVisible())
    assert daemon.call(GetStatus()).assets < 400_000


def test_export_brings_dependencies_and_reports_a_clash(user, tmp_path):
    game = tmp_path / "game"
    user.click("barrel.obj")
    user.keys("Ctrl+E")
    user.answer(game)
    user.toast("Exported")
    assert {file.name for file in game.iterdir()} == {"barrel.obj", "barrel.mtl", "oak.png"}

    (game / "gem.png").write_text("the user's own")
    user.click("gem.png")
    press(user.window.details, "Export to…")
    user.answer()
    assert str(game / "gem.png") in user.dialog().findChild(QPlainTextEdit).toPlainText()
    assert (game / "gem.png").read_text() == "the user's own"


def test_a_moved_folder_shows_as_offline_and_can_be_relinked(user, daemon, pack, tmp_path):
    daemon.call(AddTag(tag="kept", asset_ids=[found(daemon, "gem.png").id]))
    daemon.wait()
    (tmp_path / "elsewhere").mkdir()
    daemon.kill()
    moved = pack.rename(tmp_path / "elsewhere/assets")
    daemon.start()
    sees(user.window.banners, "“kit” is offline")
    user.click("gem.png")
    sees(user.window.details, "Relink its folder…")
    press(user.window.banners, "Relink…")
    user.answer(moved)
    until(lambda: not user.window.banners.texts and not found(daemon, "gem.png").availability)
    assert [root.path for root in daemon.call(ListRoots()).items] == [str(moved)]
    assert found(daemon, "gem.png").tags == ["kept"]


def test_a_file_that_is_saved_again_gets_a_new_thumbnail(user, pack):
    def colour():
        return user.grid.viewport().grab().toImage().pixelColor(user.tile("heart.png"))

    until(lambda: colour() == QColor("red"))
    Image.new("RGBA", (16, 16), "blue").save(pack / "sprites/heart.png")
    until(lambda: colour() == QColor("blue"))


def test_show_in_the_file_manager_shows_a_member_as_its_package(
    daemon, pack, open_window, tmp_path, monkeypatch
):
    opener, told = tmp_path / "xdg-open", tmp_path / "told"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{told}"\n')
    opener.chmod(0o755)
    (pack / "models/outer.zip").write_bytes(zip_of({"inner.zip": zip_of({"deep/lamp.txt": b"lamp"})}))
    daemon.add(pack, wait=False)
    user = open_window()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    user.click("lamp.txt")
    user.keys("Ctrl+R")
    assert until(lambda: told.exists() and told.read_text().strip()) == str(pack / "models")


def test_space_plays_a_sound(daemon, pack, open_window, tmp_path, monkeypatch):
    """ALSA's default device is made a file, so that what was played can be read."""
    heard, config = tmp_path / "heard.raw", tmp_path / "alsa.conf"
    # This device is never full, so all but the start is thrown away.
    sink = f"|head -c 40000 > {heard}; cat > /dev/null"
    config.write_text(f'pcm.default {{ type file slave.pcm {{ type null }} file "{sink}" format raw }}')
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(config))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path / 'none'}")
    with wave.open(str(pack / "hum.wav"), "wb") as sound:
        sound.setparams((1, 2, 44100, 0, "NONE", ""))
        sound.writeframes(array.array("h", [16384] * 4410).tobytes())
    (pack / "noise.ogg").write_text("not a sound")
    daemon.add(pack, wait=False)
    user = open_window()
    user.click("hum.wav")
    user.keys("Space")
    assert user.context.player.playing
    until(lambda: not user.context.player.playing)
    assert array.array("f", [0.5] * 4000).tobytes() in heard.read_bytes()
    user.click("noise.ogg")
    user.keys("Space")
    user.toast("noise.ogg cannot be played")
