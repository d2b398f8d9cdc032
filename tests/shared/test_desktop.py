import os
import sys
from contextlib import closing

import pytest

from assetkeep_shared import desktop
from assetkeep_shared.errors import AssetkeepError
from tests.harness.daemon import eventually
from tests.harness.desktop import Desktop, Session

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these would use the real desktop")


def join(session, monkeypatch):
    for name, value in session.environment.items():
        monkeypatch.setenv(name, value)


def test_without_a_display_the_command_line_is_pointed_to(home):
    assert "assetkeep config" in desktop.start_tray(home)
    assert (desktop.tray_running(home), desktop.stop_tray(home)) == (False, False)
    with pytest.raises(AssetkeepError, match="without a desktop"):
        desktop.open_window(home, None)


def test_qt_is_tried_for_real(tmp_path, monkeypatch):
    with Desktop(tmp_path) as screen:
        join(screen, monkeypatch)
        assert desktop.qt_problem() is None
        monkeypatch.setenv("QT_QPA_PLATFORM", "absent")
        assert "absent" in desktop.qt_problem()


def test_a_file_is_selected_in_the_file_manager_or_else_its_folder_is_opened(tmp_path, monkeypatch):
    from tests.tray.host import Host

    file, opener, opened = tmp_path / "run me.sh", tmp_path / "xdg-open", tmp_path / "opened"
    file.touch()
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"')
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with Session(tmp_path) as session:
        join(session, monkeypatch)
        with closing(Host(session)) as host:
            desktop.show_in_file_manager(file)
            assert (host.revealed, opened.exists()) == ([("ShowItems", file.as_uri())], False)
        desktop.show_in_file_manager(file)
    assert eventually(lambda: opened.exists() and opened.read_text()) == str(tmp_path)
    with pytest.raises(AssetkeepError, match="not there any more"):
        desktop.show_in_file_manager(tmp_path / "gone")
