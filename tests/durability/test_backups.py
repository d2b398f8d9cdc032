import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.launching import stop_daemon
from assetkeep_shared.operations.organising import AddTag, CreateBundle, CreateProject
from assetkeep_shared.operations.running import CheckHealth
from tests.durability import damage
from tests.durability.stock import assert_whole, organisation, problems
from tests.harness.library import write


@pytest.fixture
def stocked(stocked):
    """`restore` starts a daemon of its own."""
    yield stocked
    stop_daemon(stocked.home)
    stocked.process.wait()


def restore(daemon, *file):
    done = daemon.command("restore", *file)
    assert done.returncode == 0, done.stderr
    return done.stdout


def set_aside(daemon):
    return sorted((daemon.home.data / "set-aside").glob("*.db"))


def make_things(daemon, folder):
    """Returns the ids of a new asset, bundle and project."""
    daemon.add(write(folder, [f"{folder.name}.txt"]))
    bundle, project = daemon.call(CreateBundle(name="New")), daemon.call(CreateProject(name=folder.name))
    return daemon.named(f"{folder.name}.txt").id, bundle.id, project.id


def test_restoring_goes_back_to_the_newest_backup_and_keeps_what_it_replaces(stocked):
    before = organisation(stocked)
    saved = json.loads(stocked.command("backup", "--json").stdout)["path"]
    stocked.call(AddTag(tag="later", asset_ids=[stocked.named("coin.png").id]))
    after = organisation(stocked)

    assert saved in restore(stocked)
    assert organisation(stocked) == before
    assert_whole(stocked)

    restore(stocked, *set_aside(stocked))
    assert organisation(stocked) == after


def test_a_backup_goes_where_it_is_asked_and_overwrites_nothing(stocked, tmp_path):
    file = tmp_path / "copies" / "my library? 100% #1.db"
    assert stocked.command("backup", file).returncode == 0
    saved = file.read_bytes()
    again = stocked.command("backup", file)
    assert again.returncode and "is taken" in again.stderr
    restore(stocked, file)
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], saved)
    assert_whole(stocked)


def test_what_is_not_a_whole_library_is_never_restored(stocked, tmp_path):
    before, file = organisation(stocked), tmp_path / "copy.db"
    stocked.command("backup", file)
    stocked.stop()
    damage.middle(file)
    for wrong in (file, stocked.home.config_file, stocked.home.cache / "readings.db"):
        refused = stocked.command("restore", wrong)
        assert refused.returncode and str(wrong) in refused.stderr and "Traceback" not in refused.stderr
    assert organisation(stocked.start()) == before


@pytest.mark.parametrize("harm", [damage.middle, damage.deleted])
def test_a_lost_library_is_told_of_until_it_is_restored(stocked, harm):
    before, file = organisation(stocked), stocked.home.library_file
    stocked.stop()
    harm(file)
    remains = [file.read_bytes()] if file.exists() else []

    stocked.start()
    assert [path.read_bytes() for path in set_aside(stocked)] == remains
    assert "`assetkeep restore`" in stocked.command("status").stdout
    stocked.call(CreateBundle(name="Made in the stand-in"))
    assert all(str(path) in problems(stocked) for path in set_aside(stocked))
    stocked.stop()

    restore(stocked)
    assert organisation(stocked.start()) == before
    assert_whole(stocked)


def test_the_user_may_go_on_with_an_empty_library(stocked):
    stocked.stop()
    damage.header(stocked.home.library_file)
    stocked.start()
    Path(problems(stocked).partition(" delete ")[2].partition(" to go on")[0]).unlink()
    assert problems(stocked) == ""


@pytest.mark.parametrize("harm", [damage.middle, damage.deleted])
def test_a_library_that_goes_bad_in_use_takes_no_more_writes_and_spoils_no_backup(stocked, harm):
    before = organisation(stocked)
    stocked.call(CreateBundle(name="Lost with it"))
    harm(stocked.home.library_file)

    assert "`assetkeep restore`" in stocked.call(CheckHealth()).problems[0]
    with pytest.raises(AssetkeepError, match="assetkeep restore"):
        stocked.call(CreateBundle(name="Refused"))
    restore(stocked)
    assert organisation(stocked) == before


@pytest.mark.parametrize("harm", [None, damage.emptied])
def test_ids_given_out_since_the_backup_are_never_used_again(stocked, tmp_path, harm):
    stocked.command("backup", tmp_path / "copy.db")
    earlier = make_things(stocked, tmp_path / "first")
    if harm:
        stocked.kill()
        harm(stocked.home.library_file)
        in_stand_in = make_things(stocked.start(), tmp_path / "second")
        assert all(new > old for new, old in zip(in_stand_in, earlier, strict=True))
        earlier = in_stand_in
    restore(stocked, tmp_path / "copy.db")
    assert all(new > old for new, old in zip(make_things(stocked, tmp_path / "third"), earlier, strict=True))
    assert_whole(stocked)


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_library_from_a_newer_version_is_refused_untouched(stocked, ending):
    with closing(sqlite3.connect(stocked.home.library_file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    getattr(stocked, ending)()
    files = {path: path.read_bytes() for path in stocked.home.data.glob("library.db*")}

    refused = stocked.command("start", "--no-tray")
    assert refused.returncode and "newer Assetkeep" in refused.stderr
    assert {path: path.read_bytes() for path in stocked.home.data.glob("library.db*")} == files
