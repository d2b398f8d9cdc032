import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from assetkeep_shared import launching
from assetkeep_shared.errors import AssetkeepError


@pytest.fixture(autouse=True)
def leave_no_daemon(home):
    yield
    launching.stop_daemon(home)


def test_starting_twice_at_once_gives_one_daemon(home):
    before = set(psutil.Process().children())
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(launching.ensure_daemon, [home, home])
    assert first.running and first.pid == second.pid
    assert len(set(psutil.Process().children()) - before) == 1
    assert launching.stop_daemon(home)
    assert not launching.is_locked(home.lock_file)
    assert not launching.stop_daemon(home)


def test_a_daemon_of_another_version_is_replaced(daemon, monkeypatch):
    assert launching.ensure_daemon(daemon.home).pid == daemon.process.pid
    monkeypatch.setattr(launching, "__version__", "99.0")
    replacement = launching.ensure_daemon(daemon.home)
    assert replacement.running and replacement.pid != daemon.process.pid
    assert daemon.process.wait() == 0


def test_nothing_is_imported_from_the_current_folder(home, tmp_path, monkeypatch):
    (tmp_path / "assetkeep_daemon.py").write_text("raise SystemExit('an impostor')")
    monkeypatch.chdir(tmp_path)
    assert launching.ensure_daemon(home).running


def test_a_daemon_that_cannot_start_says_why(home):
    with closing(sqlite3.connect(home.library_file)) as library:
        library.execute("PRAGMA user_version = 9999")
    with pytest.raises(AssetkeepError, match="newer"):
        launching.ensure_daemon(home)
