import json
import os
import subprocess
import sys

import pytest

from assetkeep_shared import autostart
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home
from tests.harness.daemon import eventually
from tests.harness.needs import program

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Linux only"),
    pytest.mark.usefixtures("user"),
]


@pytest.fixture
def odd_home(tmp_path):
    return Home.under(tmp_path / 'my "own" 100% $HOME `x` \\ lïb')


@pytest.fixture
def arguments_given(tmp_path, monkeypatch):
    """Puts a recorder in the interpreter's place, at a path with a space in it."""
    python, record = tmp_path / "my tools/python", tmp_path / "arguments"
    python.parent.mkdir()
    python.write_text(
        f"#!{sys.executable}\nimport json, sys\nopen({str(record)!r}, 'w').write(json.dumps(sys.argv[1:]))"
    )
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    return lambda: json.loads(eventually(lambda: record.exists() and record.read_text()))


def files(folder):
    return sorted(path.name for path in folder.rglob("*") if not path.is_dir())


def test_the_desktop_starts_the_tray_for_this_library(odd_home, arguments_given):
    subprocess.run([program("gio"), "launch", autostart.turn_on(odd_home)], check=True)
    assert arguments_given() == ["-P", "-m", "assetkeep_tray", "--home", str(odd_home.config)]


def test_the_desktop_hands_a_link_to_this_library(odd_home, arguments_given):
    autostart.register_links(odd_home)
    subprocess.run([program("gio"), "open", "assetkeep://asset/12"], check=True)
    assert arguments_given()[3:] == ["--home", str(odd_home.config), "--open", "--", "assetkeep://asset/12"]


def test_the_usual_library_is_not_pinned_to_a_folder(monkeypatch, arguments_given):
    monkeypatch.delenv("ASSETKEEP_HOME")
    entry = autostart.turn_on(Home.locate())
    subprocess.run([program("gio"), "launch", entry], check=True)
    assert entry.endswith(".config/autostart/assetkeep.desktop")
    assert arguments_given() == ["-P", "-m", "assetkeep_tray"]


def test_systemd_accepts_the_unit(odd_home, user, arguments_given):
    unit = user / ".config/systemd/user/default.target.wants" / autostart.turn_on_headless(odd_home)
    checked = subprocess.run(
        [program("systemd-analyze"), "verify", unit],
        env={**os.environ, "SYSTEMD_LOG_LEVEL": "debug", "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0
    assert f"Environment: ASSETKEEP_HOME={odd_home.config}\n" in checked.stdout
    assert f'Command Line: "{sys.executable}" -P -m assetkeep_daemon' in checked.stdout


@pytest.mark.parametrize("turn_on", [autostart.turn_on, autostart.turn_on_headless])
def test_on_and_off_can_be_repeated(home, turn_on):
    for _ in range(2):
        turn_on(home)
        assert autostart.is_on(home)
    for _ in range(2):
        autostart.turn_off(home)
        assert not autostart.is_on(home)


def test_an_entry_switched_off_in_the_desktops_settings_counts_as_off(home):
    with open(autostart.turn_on(home), "a") as entry:
        entry.write("Hidden=true\n")
    assert not autostart.is_on(home)


def test_a_second_library_starts_on_its_own_and_takes_links_only_when_told(home, odd_home):
    autostart.turn_on(home)
    autostart.turn_on(odd_home)
    assert (autostart.has_links(home), autostart.has_links(odd_home)) == (True, False)
    autostart.remove_all(odd_home)
    assert (autostart.is_on(home), autostart.has_links(home), autostart.is_on(odd_home)) == (
        True,
        True,
        False,
    )
    autostart.register_links(odd_home)
    assert (autostart.has_links(home), autostart.has_links(odd_home)) == (False, True)


def test_removing_all_leaves_what_was_there_before(home, user):
    before = (
        "[Added Associations]\nimage/png=a.desktop;\n\n[Default Applications]\n# Mine\ntext/html=b.desktop\n"
    )
    associations = user / ".config/mimeapps.list"
    associations.parent.mkdir()
    associations.write_text(before)
    autostart.turn_on(home)
    autostart.turn_on_headless(home)
    assert len(files(user)) == 5
    autostart.remove_all(home)
    assert files(user) == ["mimeapps.list"]
    assert associations.read_text() == before


def test_a_folder_that_cannot_be_written_is_explained(home, user):
    (user / ".config").write_text("")
    with pytest.raises(AssetkeepError, match=r"could not be changed.*\.config"):
        autostart.turn_on(home)
