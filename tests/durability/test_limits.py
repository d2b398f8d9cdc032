import gzip
import importlib
import json
import re
import struct
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path

import psutil
import pytest
from pydantic import ValidationError

from assetkeep_daemon import process
from assetkeep_daemon.formats.base import MAX_READ_BYTES
from assetkeep_daemon.formats.images.limits import MAX_SIDE
from assetkeep_daemon.formats.images.svg import MAX_SVG_BYTES
from assetkeep_daemon.library import activity
from assetkeep_daemon.render.scene import MAX_TRIANGLES
from assetkeep_daemon.sources.contents import MAX_NAME_DEPTH, MAX_NAME_LENGTH, MAX_NESTING
from assetkeep_daemon.store import history
from assetkeep_shared.operations.base import MAX_IDS
from assetkeep_shared.operations.browsing import GetAsset
from assetkeep_shared.operations.organising import AddTag
from tests.harness.daemon import Daemon
from tests.harness.library import write
from tests.harness.models import png
from tests.harness.packages import zip_of

DOCS = Path(__file__).parents[2] / "docs"
UNITS = {"KB": 10**3, "MB": 10**6, "MiB": 2**20, "GiB": 2**30, "hours": 3600}
MEMORY_CAP, CPU_SECONDS_CAP = 1 << 30, 30


def figures(cell):
    return [
        int(digits.replace(",", "")) ** (2 if squared else 1) * UNITS.get(unit, 1)
        for digits, squared, unit in re.findall(r"(\d[\d,]*)(²?) ?([A-Za-z]*)", cell)
    ]


def constant(name):
    module, _, attribute = name.rpartition(".")
    package = "" if module.startswith("assetkeep_") else "assetkeep_daemon."
    return getattr(importlib.import_module(package + module), attribute)


def test_the_table_of_limits_is_true_to_the_code():
    lines = (DOCS / "limits.md").read_text("utf-8").splitlines()
    rows = [line.split("|")[1:5] for line in lines if line.startswith("| ") and "**" not in line][1:]
    assert rows
    for what, limit, _, names in rows:
        assert figures(limit) == list(map(constant, re.findall("`(.+?)`", names))) != [], what


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + png((0, 0, 0))[24:29]
    return png((0, 0, 0))[:12] + header + struct.pack(">I", zlib.crc32(header)) + png((0, 0, 0))[33:]


def gif_claiming(side):
    size = struct.pack("<HH", side, side)
    return b"GIF89a" + size + b"\x80\0\0" + bytes(6) + b",\0\0\0\0" + size + b"\0\2\2\x44\1\0;"


def tar_claiming(size):
    entry = tarfile.TarInfo("huge")
    entry.size = size
    return entry.tobuf()


def nested(depth):
    return zip_of({f"level {depth}.zip": nested(depth - 1)} if depth else {"core.txt": b"core"})


def gltf_that_doubles(times):
    nodes = [{"children": [number + 1] * 2} for number in range(times)]
    return json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [*nodes, {}]})


def padded(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap another process")
def test_files_past_the_limits_are_refused_by_a_daemon_with_little_memory_and_time(home, tmp_path):
    files = {
        "wide.png": (png_claiming(MAX_SIDE + 1, 1), "the limit is"),
        "vast.gif": (gif_claiming(20_000), "too large"),
        "swollen.svgz": (gzip.compress(b"<svg>" + b" " * MAX_SVG_BYTES, 1), "too large"),
        "doubling.gltf": (gltf_that_doubles(40), "nodes"),
        "swollen.tar": (tar_claiming(1 << 40), "expands"),
        "long.obj": (b"", "too large"),
        "long.tscn": (b"", "too large"),
        "dense.stl": (b"", "triangles"),
    }
    pack = write(tmp_path / "pack", {name: content for name, (content, _) in files.items()})
    padded(pack / "long.obj", b"v 0 0 0\n", MAX_READ_BYTES + 1)
    padded(pack / "long.tscn", b"[gd_scene format=3]\n", MAX_READ_BYTES + 1)
    padded(pack / "dense.stl", struct.pack("<80xI", MAX_TRIANGLES + 1), 84 + 50 * (MAX_TRIANGLES + 1))
    odd_names = {
        "a/" * MAX_NAME_DEPTH + "deep.txt": b"",
        "n" * MAX_NAME_LENGTH + ".txt": b"",
        "fine.txt": b"",
    }
    write(pack, {"nested.zip": nested(MAX_NESTING), "names.zip": zip_of(odd_names), "ok.png": png((9, 9, 9))})

    with Daemon(home) as daemon:
        # Its workers inherit both.
        psutil.Process(daemon.process.pid).rlimit(psutil.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        psutil.Process(daemon.process.pid).rlimit(psutil.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))
        assert daemon.add(pack).state == "done"
        found = {asset.name: daemon.call(GetAsset(id=asset.id)) for asset in daemon.assets()}
    reasons = {name: reason for name, (_, reason) in files.items()} | {"level 1.zip": "nested"}
    assert set(found) == {*reasons, "fine.txt", "ok.png"}
    assert not {
        name: found[name].problem for name in reasons if reasons[name] not in str(found[name].problem)
    }
    assert found["ok.png"].has_thumbnail


def test_a_call_takes_as_many_ids_as_the_limit_and_no_more():
    assert AddTag(tag="many", asset_ids=list(range(1, MAX_IDS + 1)))
    with pytest.raises(ValidationError, match=f"at most {MAX_IDS}"):
        AddTag(tag="many", asset_ids=list(range(1, MAX_IDS + 2)))


def test_the_history_and_the_audit_log_keep_their_newest(store, monkeypatch):
    monkeypatch.setattr(history, "AUDIT_ROWS_KEPT", 5)
    labels = [str(number) for number in range(history.ENTRIES_KEPT + 10)]
    with store.writing() as transaction:
        for label in labels:
            history.add(transaction, label, False, b"")
            history.audit(transaction, "a test", label)
        assert [entry.label for entry in history.entries(transaction)] == labels[:9:-1]
        assert [row[2] for row in history.audit_log(transaction, 100)] == labels[:-6:-1]


def test_the_activity_list_keeps_its_newest(tmp_path):
    log = activity.ActivityLog(tmp_path / "activity.json", lambda: None)
    summaries = [str(number) for number in range(activity.ENTRIES_KEPT + 10)]
    for summary in summaries:
        log.record("a test", "search", True, summary)
    log.save()
    reloaded = activity.ActivityLog(tmp_path / "activity.json", lambda: None)
    assert [entry.summary for entry in reloaded.newest(len(summaries))] == summaries[:9:-1]


def test_the_log_rotates(home):
    script = """if True:
        from assetkeep_daemon import process
        process._start_logging(process.Home.locate())
        for _ in range(100):
            process.log.info("x" * (process.LOG_BYTES // 10))
    """
    subprocess.run([sys.executable, "-c", script], env=Daemon(home).environment, check=True)
    sizes = [path.stat().st_size for path in home.logs.iterdir()]
    assert len(sizes) == process.LOGS_KEPT and max(sizes) <= process.LOG_BYTES
