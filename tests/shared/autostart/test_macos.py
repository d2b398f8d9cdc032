"""What is written for macOS. Its own tools are replaced by recorders, so nothing here shows that it obeys."""

import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from assetkeep_shared.autostart import macos
from assetkeep_shared.autostart.commands import library_name
from assetkeep_shared.paths import Home


@pytest.fixture
def odd_home(tmp_path, user):
    return Home.under(tmp_path / "R&D's lïb")


@pytest.fixture
def commands(monkeypatch):
    def run(command, **_):
        ran.append([Path(command[0]).name, *command[1:]])
        if command[0] == "osacompile":
            (command[2] / "Contents").mkdir(parents=True)
            (command[2] / "Contents/Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "applet"}))

    ran = []
    monkeypatch.setattr(subprocess, "run", run)
    return ran


def test_the_launch_agent(odd_home, user):
    file = Path(macos.add_login(odd_home))
    agent = plistlib.loads(file.read_bytes())
    assert file == user / "Library/LaunchAgents" / f"{agent['Label']}.plist"
    assert agent["ProgramArguments"][1:] == ["-P", "-m", "assetkeep_tray", "--home", str(odd_home.config)]
    assert agent["RunAtLoad"]
    assert macos.has_login(odd_home)
    macos.remove_login(odd_home)
    assert not file.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the script holds a POSIX command")
def test_the_applet_that_receives_links(odd_home, user, commands):
    macos.add_links(odd_home)
    macos.add_links(odd_home)
    assert [command[0] for command in commands] == ["osacompile", "codesign", "lsregister"]
    literal = re.search(r'do shell script "((?:[^"\\]|\\.)*)" &', commands[0][-1])[1]
    assert shlex.split(re.sub(r"\\(.)", r"\1", literal))[-4:] == [
        "--home",
        str(odd_home.config),
        "--open",
        "--",
    ]
    info = plistlib.loads((user / "Applications/Assetkeep.app/Contents/Info.plist").read_bytes())
    assert (info["CFBundleExecutable"], info["CFBundleURLTypes"][0]["CFBundleURLSchemes"]) == (
        "applet",
        ["assetkeep"],
    )
    assert macos.links_owner() == library_name(odd_home)
    macos.remove_links()
    assert list((user / "Applications").iterdir()) == []
