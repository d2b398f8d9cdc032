import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest

from assetkeep_daemon.ingest import backlog
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.exporting import Export
from assetkeep_shared.operations.organising import AddTag, Redo, Undo
from assetkeep_shared.operations.running import Backup, CheckHealth
from tests.durability.stock import assert_reads_work, assert_whole, organisation, problems
from tests.harness.assistant import Assistant, ToolError
from tests.harness.daemon import Daemon, eventually, new_home
from tests.harness.library import InProcess, write


@contextmanager
def mounted(place, *options):
    """Only root on Linux may mount, so elsewhere these tests are skipped, in CI too."""
    if sys.platform != "linux" or subprocess.run(["mount", *options, place]).returncode:
        pytest.skip("nothing can be mounted here")
    try:
        yield place
    finally:
        subprocess.run(["umount", "--lazy", place], check=True)


@contextmanager
def read_only(file):
    with mounted(file, "--bind", "-o", "ro", file):
        yield


@contextmanager
def full(disk, but=0):
    with (disk / "filler").open("wb", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(1 << 16))
        filler.truncate(filler.tell() - but)
    try:
        yield
    finally:
        os.unlink(filler.name)


@pytest.fixture
def disk(tmp_path_factory):
    with mounted(tmp_path_factory.mktemp("disk"), "-t", "tmpfs", "-o", "size=16m", "tmpfs") as place:
        yield place


@pytest.fixture
def home(disk):
    return new_home(disk / "home")


@pytest.fixture
def stocked(stocked_home):
    with Daemon(stocked_home) as daemon:
        daemon.set("mcp.allow_writes", True)
        daemon.set("mcp.import_without_asking", True)
        daemon.endpoint = daemon.serve_mcp()
        yield daemon


def assert_writes_say_why(daemon, folder, cause):
    assistant, coin = Assistant(*daemon.endpoint), daemon.named("coin.png").id
    with pytest.raises(ToolError, match=f"Nothing was changed.*{cause}"):
        assistant.call("add_tag", tag="refused", asset_ids=[coin])
    with pytest.raises(ToolError, match=cause):
        assistant.call("import_path", path=str(write(folder / "refused", ["a.txt"])))
    with pytest.raises(AssetkeepError, match=cause):
        daemon.call(Undo())
    assert cause in problems(daemon)
    assert assistant.call("search", query="coin")["total_assets"] == 1
    assert daemon.call(Export(asset_ids=[coin], dest_dir=str(folder / "game"))).written


def assert_recovered(daemon, folder):
    assert daemon.call(AddTag(tag="accepted", asset_ids=[daemon.named("coin.png").id])).changed
    assert daemon.add(write(folder / "accepted", ["b.txt"])).imported == 1
    assert_whole(daemon)


@pytest.mark.parametrize("ending", [None, "stop", "kill"])
def test_on_a_full_disk_reads_go_on_and_writes_say_why(stocked, disk, tmp_path, ending):
    stocked.call(AddTag(tag="last", asset_ids=[stocked.named("coin.png").id]))
    before = organisation(stocked)
    if ending:
        getattr(stocked, ending)()
    with full(disk):
        if ending:
            stocked.start()
        assert_writes_say_why(stocked, tmp_path, "full")
        with pytest.raises(AssetkeepError, match="could not be written"):
            stocked.call(Backup())
        assert stocked.call(Backup(path=str(tmp_path / "elsewhere.db")))
        assert_reads_work(stocked)
        assert organisation(stocked) == before
    assert_recovered(stocked, tmp_path)


def test_caches_for_which_there_is_no_room_are_made_when_there_is(stocked_home, disk, monkeypatch):
    monkeypatch.setattr(backlog, "_SECONDS_BETWEEN_TRIES", 0.5)
    shutil.rmtree(stocked_home.cache)
    with ExitStack() as running:
        with full(disk):
            library = running.enter_context(InProcess(stocked_home))
            assert_reads_work(library)
        eventually(lambda: library.assets(color="red"))
        library.call(Undo())
        library.call(Redo())
        assert_whole(library)


def test_an_import_that_fills_the_disk_fails_and_can_be_finished_later(stocked, disk, tmp_path):
    names = [f"{folder}/{'long name ' * 9}{file}.txt" for folder in range(40) for file in range(100)]
    pack, before = write(tmp_path / "pack", names), len(stocked.assets())
    with full(disk, but=400_000):
        status = stocked.add(pack, wait=False)
        assert status.state == "failed" and "full" in status.message
        assert status.imported == len(stocked.assets()) - before
        assert not any("disagrees" in problem for problem in stocked.call(CheckHealth()).problems)
    assert stocked.add(pack).state == "done"
    assert len(stocked.assets()) == before + len(names)
    assert_recovered(stocked, tmp_path)


def test_an_export_that_fills_its_disk_leaves_no_part_of_a_file(library, disk, tmp_path):
    sizes = {"large.dat": 300_000, "small.dat": 10}
    bundle = library.add(write(tmp_path / "pack", {name: b"x" * size for name, size in sizes.items()}))
    with full(disk, but=100_000):
        report = library.call(Export(bundle_ids=[bundle.root_bundle_id], dest_dir=str(disk / "game")))
    [failed] = report.failed
    assert failed.path.endswith("large.dat") and "space" in failed.reason
    assert [path.name for path in (disk / "game/pack").iterdir()] == ["small.dat"]


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_read_only_library_is_read_until_it_can_be_written(stocked, tmp_path, ending):
    stocked.call(AddTag(tag="last", asset_ids=[stocked.named("coin.png").id]))
    before = organisation(stocked)
    getattr(stocked, ending)()
    with read_only(stocked.home.library_file):
        stocked.start()
        assert_writes_say_why(stocked, tmp_path, "read-only")
        assert_reads_work(stocked)
        assert organisation(stocked) == before
    assert_recovered(stocked, tmp_path)


def test_a_disk_that_starts_to_refuse_every_write(stocked, tmp_path):
    stocked.wait()
    before, process = organisation(stocked), psutil.Process(stocked.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    # Enough to export a sprite, and less than a page of the library.
    process.rlimit(psutil.RLIMIT_FSIZE, (1000, usual[1]))
    assert_writes_say_why(stocked, tmp_path, "failing")
    assert_reads_work(stocked)
    assert organisation(stocked) == before
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert_recovered(stocked, tmp_path)


def test_a_home_that_is_all_read_only_is_refused_in_a_sentence(stocked, disk):
    stocked.stop()
    with read_only(disk):
        refused = stocked.command("start", "--no-tray")
    assert refused.returncode and "Read-only" in refused.stderr and "Traceback" not in refused.stderr
