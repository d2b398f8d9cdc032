"""Writing under races, failures and kills, by each of the ways that a file system may offer."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from assetkeep_daemon.export import creating
from assetkeep_daemon.sources.naming import library_path


def unsupported(*_, **__):
    raise OSError(errno.EPERM, "This file system cannot")


@pytest.fixture(params=["usual", "no hard links", "no exclusive rename", "neither"])
def create(request, monkeypatch, tmp_path):
    if request.param in ("no hard links", "neither"):
        monkeypatch.setattr(os, "link", unsupported)
    if request.param in ("no exclusive rename", "neither"):
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
        monkeypatch.setattr(creating, "_rename_exclusively", unsupported)

    def create(fill):
        with closing(creating.Folder(library_path(tmp_path), ["art"])) as folder:
            folder.create("a.png", fill)

    return create


def test_of_racing_writers_exactly_one_wins_whole(create, tmp_path):
    def attempt(number):
        try:
            create(lambda out: out.write(bytes([number]) * 100_000))
        except FileExistsError:
            return None
        return number

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(attempt, range(1, 17)))
    assert {path.name: path.read_bytes() for path in tmp_path.glob("art/*")} == {
        "a.png": bytes([winner]) * 100_000
    }


def test_a_full_disk_leaves_nothing(create, tmp_path):
    def fill(out):
        out.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        create(fill)
    assert os.listdir(tmp_path / "art") == []


def test_a_kill_in_mid_write_leaves_nothing_under_the_name(tmp_path):
    script = """if True:
        import sys
        from assetkeep_daemon.export.creating import Folder
        fill = lambda out: (out.write(bytes(99999)), print(flush=True), input())
        Folder(sys.argv[1], []).create("a.png", fill)
    """
    command = [sys.executable, "-c", script, library_path(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert [name for name in os.listdir(tmp_path) if not name.startswith(".assetkeep-")] == []


@pytest.mark.skipif(sys.platform == "win32", reason="It needs symlinks")
def test_a_link_swapped_in_after_planning_is_not_followed(create, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "art").symlink_to(tmp_path / "outside")
    with pytest.raises(OSError):
        create(lambda out: out.write(b"x"))
    assert os.listdir(tmp_path / "outside") == []
