"""Verdicts on paths alone: nothing here touches the folders that it names."""

import sys
import tempfile
from pathlib import Path

import pytest

from assetkeep_daemon.export.refusals import Refusals
from assetkeep_daemon.sources.naming import library_path

ANYWHERE = ["C:", "C:/Windows/Fonts", "D:/Program Files (x86)/x", "C:/Users", "C:/Users/ann", "//?/C:/x"]
ANYWHERE += ["C:/Users/ann/AppData/Roaming", "/Users/ann/Library/Preferences", "/home/ann", "/home/ann/.ssh"]
ANYWHERE += ["/", "/home", "/games/game/.GIT/hooks", "/Volumes/x/Library/LaunchAgents", "/mnt/c/Windows"]
UNIX = ["/etc", "/usr/local/share", "/var/spool/cron", "/System/Library", "/Applications/Godot.app"]
ALLOWED = ["D:/Games/caves", "C:/Users/ann/Documents/caves", "/home/ann/caves/.art", "/Volumes/Work/caves"]
ALLOWED += [
    "/run/media/ann/Work",
    "/etcetera",
    "/games/caves.github",
    "/Users/ann/Caves/Library",
    "//nas/games/x",
]


@pytest.mark.parametrize("folder", ANYWHERE + (UNIX if sys.platform != "win32" else []))
def test_system_and_settings_folders_are_refused(folder):
    assert Refusals([]).why(folder)


@pytest.mark.parametrize("folder", ALLOWED)
def test_the_places_where_games_are_kept_are_allowed(folder):
    assert not Refusals([]).why(folder)


def test_a_home_inside_the_temporary_folder_is_still_guarded(private_user, tmp_path):
    refusals = Refusals([tmp_path / "own"])

    def why(path):
        return refusals.why(library_path(Path(path).resolve()))

    assert all(
        map(why, [private_user, private_user / ".config/x", private_user / "Library", tmp_path / "own/x"])
    )
    assert not any(map(why, [private_user / "caves", tmp_path, tempfile.gettempdir()]))
