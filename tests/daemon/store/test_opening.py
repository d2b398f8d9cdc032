import os
import sqlite3
from contextlib import closing

import apsw
import pytest

from assetkeep_daemon.library import upkeep
from assetkeep_daemon.store import backups, database, recovery
from assetkeep_daemon.store.database import CannotWrite, examining
from assetkeep_daemon.store.migrating import open_library
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_daemon.store.store import Store
from assetkeep_shared.operations.organising import CreateBundle
from tests.durability import damage
from tests.harness.daemon import eventually
from tests.harness.library import InProcess

NEXT = "ALTER TABLE projects ADD COLUMN engine TEXT"


def add_project(store, name):
    with store.writing() as transaction:
        transaction.run("INSERT INTO projects (name, description) VALUES (?, '')", name)
        transaction.changes.projects.add(1)


def contents(path):
    with examining(path) as queries:
        return queries.value("PRAGMA user_version"), queries.rows("SELECT * FROM projects")


@pytest.fixture
def used_home(home):
    with closing(Store(home)) as store:
        add_project(store, "Dungeon")
    return home


def test_a_first_start_has_lost_nothing(home, store):
    assert recovery.loss_notice(home) is None
    assert not home.backups.exists()


def test_a_backup_is_made_before_an_upgrade(used_home):
    open_library(used_home, [*MIGRATIONS, NEXT]).close()
    assert contents(used_home.library_file) == (len(MIGRATIONS) + 1, [(1, "Dungeon", "", None)])
    [backup] = used_home.backups.iterdir()
    assert contents(backup) == (len(MIGRATIONS), [(1, "Dungeon", "")])


def test_an_upgrade_that_fails_changes_nothing(used_home):
    for _ in range(2):
        with pytest.raises(apsw.SQLError):
            open_library(used_home, [*MIGRATIONS, NEXT, "DROP TABLE nothing"])
    assert contents(used_home.library_file) == (len(MIGRATIONS), [(1, "Dungeon", "")])
    assert len(list(used_home.backups.iterdir())) == 1


def another_programs(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize("harm", [*damage.DAMAGES, another_programs])
def test_a_damaged_library_is_set_aside_as_it_was(used_home, harm):
    harm(used_home.library_file)
    remains = used_home.library_file.read_bytes()
    for _ in range(2):
        open_library(used_home).close()
        [aside] = (used_home.data / "set-aside").iterdir()
        assert aside.read_bytes() == remains
        assert str(aside) in recovery.loss_notice(used_home)
    assert contents(used_home.library_file) == (len(MIGRATIONS), [])


def test_the_journal_of_an_emptied_library_is_set_aside_with_it(used_home):
    damage.emptied(used_home.library_file)
    (used_home.data / "library.db-wal").write_bytes(b"the newest changes")
    open_library(used_home).close()
    [journal] = (used_home.data / "set-aside").glob("*-wal")
    assert journal.read_bytes() == b"the newest changes"


@pytest.mark.parametrize("file", ["data/library.db", "cache/readings.db"])
def test_damage_in_a_file_too_large_to_check_at_once_does_not_stop_the_start(home, monkeypatch, file):
    monkeypatch.setattr(database, "QUICK_CHECK_BYTES", 0)
    with InProcess(home) as library:
        library.call(CreateBundle(name="Rocks"))
    (home.cache / "search.index").unlink()
    with examining(home.config / file) as queries:
        page = queries.value("SELECT rootpage FROM sqlite_schema WHERE name IN ('bundles', 'readings')")
    damage.overwrite(home.config / file, (page - 1) * damage.PAGE, damage.PAGE)
    with InProcess(home) as library:
        assert list(library.tree()) == (["Rocks"] if "readings" in file else [])
    assert bool(recovery.loss_notice(home)) == ("library" in file)


@pytest.mark.parametrize("harm", [*damage.DAMAGES, damage.deleted])
def test_damaged_readings_are_never_blamed_on_the_library(used_home, harm):
    with closing(Store(used_home)) as store:
        harm(store.readings.path)
        assert store.mend()
        add_project(store, "Castle")
        with store.writing_readings() as transaction:
            transaction.run("INSERT INTO previews VALUES (1, x'00')")
        with store.reading() as queries:
            assert queries.value("SELECT count(*) FROM previews, projects") == 2


def test_a_commit_is_heard_of_though_its_listener_meets_damaged_readings(used_home):
    heard = []

    def listen(changes):
        with store.reading() as queries:
            heard.append((changes.projects, queries.value("SELECT count(*) FROM previews")))

    with closing(Store(used_home)) as store:
        store.listeners.append(listen)
        damage.middle(store.readings.path)
        add_project(store, "Castle")
    assert heard[0] == ({1}, 0)


def test_a_write_says_when_another_program_holds_the_library(home, store):
    with store.writing() as transaction:
        transaction.connection.set_busy_timeout(0)
    with closing(apsw.Connection(str(home.library_file))) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(CannotWrite, match="another program"):
            add_project(store, "Refused")
    add_project(store, "Accepted")
    assert contents(home.library_file)[1] == [(1, "Accepted", "")]


def test_daily_backups_rotate_and_spare_all_others(home, store):
    home.backups.mkdir()
    others = ["manual-2020-01-01-120000.db", "daily-00000000-2020-01-01.db"]
    own = [f"daily-{store.uuid[:8]}-2020-02-{day:02}.db" for day in range(1, 10)]
    for age, name in enumerate(others + own):
        (home.backups / name).touch()
        os.utime(home.backups / name, (age, age))
    for name in ("Dungeon", "Castle"):
        add_project(store, name)
        backups.save_daily(store.library, home, store.uuid)
    today = backups.newest(home)
    kept = {*others, *own[-(backups.DAYS_KEPT - 1) :], today.name}
    assert {path.name for path in home.backups.iterdir()} == kept
    assert len(contents(today)[1]) == 2


def test_what_a_crash_left_unsaved_is_backed_up_after_the_next_start_and_then_as_it_changes(
    used_home, monkeypatch
):
    monkeypatch.setattr(upkeep, "SECONDS_BEFORE_FIRST_BACKUP", 0)
    monkeypatch.setattr(upkeep, "SECONDS_BETWEEN_BACKUPS", 0)
    monkeypatch.setattr(upkeep, "SECONDS_BETWEEN_LOOKS", 0.01)
    with closing(Store(used_home)) as store, closing(upkeep.Upkeep(used_home, store, lambda: None)):
        daily = eventually(lambda: backups.newest(used_home))
        add_project(store, "Castle")
        eventually(lambda: len(contents(daily)[1]) == 2)
    saved = daily.stat().st_mtime_ns
    with closing(Store(used_home)) as store:
        upkeep.Upkeep(used_home, store, lambda: None).close()
    assert daily.stat().st_mtime_ns == saved
