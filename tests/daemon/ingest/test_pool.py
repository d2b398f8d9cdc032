"""A file that crashes, hangs or bloats its parser costs that file alone."""

import psutil
import pytest

from assetkeep_daemon.formats.base import Inspection
from assetkeep_daemon.ingest import pool
from assetkeep_daemon.ingest.pool import WorkerPool
from assetkeep_shared.errors import AssetkeepError, Unreadable
from assetkeep_shared.operations.browsing import GetAsset, GetThumbnail
from tests.harness import models
from tests.harness.daemon import eventually
from tests.harness.library import write

FAULTY_PARSER = """
import os, sys, time
if "assetkeep_daemon.ingest.worker" in sys.orig_argv:
    from assetkeep_daemon.formats import reading
    real = reading.inspect
    def inspect(path):
        with open(os.path.join(os.path.dirname(__file__), "asked"), "a") as asked:
            print(os.path.basename(path), file=asked)
        if "crash" in os.path.basename(path):
            os.abort()
        if "bloat" in os.path.basename(path):
            hoard = b"x" * (400 << 20)
        if "hang" in os.path.basename(path) or "bloat" in os.path.basename(path):
            time.sleep(600)
        return real(path)
    reading.inspect = inspect
"""


@pytest.fixture
def asked(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "site", {"sitecustomize.py": FAULTY_PARSER})))
    return lambda: (tmp_path / "site/asked").read_text().split()


@pytest.mark.parametrize(
    "name, seconds, reason",
    [("crash", 60, "crashes"), ("hang", 3, "3 seconds"), ("bloat", 60, "300 MB of memory")],
)
def test_the_files_around_it_are_still_read(asked, tmp_path, name, seconds, reason):
    names = ["a.txt", f"{name}.txt", "z.txt"]
    write(tmp_path, names)
    workers = WorkerPool(tmp_path / "scratch", seconds_a_file=seconds, most_bytes=300 << 20)
    before, faulty, after = workers.run("inspect", [(tmp_path / one).as_posix() for one in names])
    workers.close()
    assert isinstance(before, Inspection) and isinstance(after, Inspection)
    assert isinstance(faulty, Unreadable) and reason in str(faulty)


def test_the_reason_is_kept_and_the_file_not_tried_again_until_it_changes(asked, library, tmp_path):
    library.add(folder := write(tmp_path / "kit", {"crash.png": models.png("red")}))
    tries, asset_id = len(asked()), library.named("crash.png").id
    library.restart()
    library.wait()
    assert "crashes" in library.call(GetAsset(id=asset_id)).problem
    with pytest.raises(AssetkeepError, match="crashes"):
        library.call(GetThumbnail(id=asset_id))
    assert len(asked()) == tries
    write(folder, {"crash.png": models.png("blue")})
    eventually(lambda: len(asked()) > tries)


def test_idle_workers_end(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.1)
    others = set(psutil.Process().children())
    WorkerPool(tmp_path).run("inspect", [(write(tmp_path, ["a.txt"]) / "a.txt").as_posix()])
    [worker] = set(psutil.Process().children()) - others
    eventually(lambda: not worker.is_running())
