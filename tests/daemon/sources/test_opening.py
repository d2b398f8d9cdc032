import io
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from assetkeep_daemon.sources import opening, scratch
from assetkeep_daemon.sources.archives import base, rars, seven_zips, tars
from assetkeep_daemon.sources.naming import library_path
from assetkeep_daemon.sources.opening import copy_to, on_disk, open_file, release
from assetkeep_daemon.sources.packages import list_package
from assetkeep_shared.errors import Unreadable
from tests.daemon.sources.samples import BUILDERS, FILES, compressed_rar, read, read_all, sample
from tests.harness.packages import seven_zip_of, tar_of, unitypackage_of, zip_of

MANY = {f"{number:02}.bin": random.Random(number).randbytes(20_000) for number in range(40)}


@pytest.mark.parametrize("name", BUILDERS)
def test_every_kind_reads_as_a_folder_and_is_not_held_open(saved, name):
    package = saved(name, sample(name))
    assert read_all(package) == FILES
    assert list_package(package).skipped == []
    out = io.BytesIO()
    copy_to(f"{package}/Assets/Barrel.FBX", out)
    assert out.getvalue() == FILES["Assets/Barrel.FBX"]
    assert not [file for file in psutil.Process().open_files() if file.path.endswith(name)]
    with pytest.raises(FileNotFoundError):
        open_file(f"{package}/Assets/absent.png")


@pytest.mark.parametrize("name", ["deflate.zip", "kit.unitypackage", "kit.tar", "solid.7z", "stored.rar"])
def test_a_stamp_changes_with_the_content_alone(saved, name):
    before = set(list_package(saved(name, sample(name))).members)
    changed = {**FILES, "Assets/Barrel.FBX": b"BARREL " * 300}
    package = saved("new", BUILDERS[name](changed))
    os.replace(package, package := package.removesuffix("new") + name)
    assert [member.path for member in set(list_package(package).members) - before] == ["Assets/Barrel.FBX"]
    assert read_all(package) == changed


def test_packages_nest_among_folders_that_are_named_like_packages(tmp_path, saved):
    (tmp_path / "real.zip").mkdir()
    outer = saved("real.zip/a.zip", zip_of({"folder.zip/inner.unitypackage": unitypackage_of(FILES)}))
    assert read_all(f"{outer}/folder.zip/inner.unitypackage") == FILES
    assert read(saved("real.zip/plain.txt", b"plain")) == b"plain"


def test_a_large_member_is_seekable_without_being_in_memory(saved, monkeypatch):
    monkeypatch.setattr(opening, "IN_MEMORY_BYTES", 100)
    with open_file(saved("a.zip", zip_of(MANY)) + "/07.bin") as file:
        file.seek(15_000)
        assert file.read() == MANY["07.bin"][15_000:]
        assert os.fstat(file.fileno()).st_size == 20_000


def test_a_copy_on_disk_keeps_the_extension_and_goes_afterwards(saved):
    with on_disk(saved("a.zip", zip_of(FILES)) + "/Assets/Barrel.FBX") as copy:
        assert copy.endswith(".fbx")
        assert Path(copy).read_bytes() == FILES["Assets/Barrel.FBX"]
    assert not os.path.exists(copy)


@pytest.mark.parametrize("mode", ["wb", "ab"])
def test_a_plain_file_is_copied_after_what_was_written_before(tmp_path, saved, mode):
    source = saved("plain.bin", MANY["01.bin"])
    with open(tmp_path / "copy", mode) as out:
        out.write(b"before")
        copy_to(source, out)
        out.write(b"after")
    assert (tmp_path / "copy").read_bytes() == b"before" + MANY["01.bin"] + b"after"
    copy_to(source, memory := io.BytesIO())
    assert memory.getvalue() == MANY["01.bin"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs FIFOs and symlinks")
@pytest.mark.parametrize("name", ["fifo.zip", "link.zip", "folder.zip"])
def test_only_ordinary_files_are_opened(tmp_path, saved, name):
    os.mkfifo(tmp_path / "fifo.zip")
    os.symlink(saved("private.zip", zip_of({"key": b"secret"})), tmp_path / "link.zip")
    (tmp_path / "folder.zip").mkdir()
    path = library_path(tmp_path / name)
    for use in (
        open_file,
        list_package,
        lambda it: copy_to(it, io.BytesIO()),
        lambda it: on_disk(it).__enter__(),
    ):
        with pytest.raises(Unreadable, match="not an ordinary file"):
            use(path)
    with pytest.raises(OSError):
        open_file(f"{path}/key")


def counting(monkeypatch, owner, method):
    calls = []
    original = getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda self, *given: calls.append(given) or original(self, *given))
    return calls


def read_shuffled(package):
    names = random.Random(0).sample(list(MANY), len(MANY))
    with ThreadPoolExecutor(4) as threads:
        return dict(zip(names, threads.map(read, [f"{package}/{name}" for name in names]), strict=True))


@pytest.mark.parametrize(
    ("name", "build", "kind"),
    [
        ("a.7z", seven_zip_of, seven_zips.SevenZip),
        ("a.tgz", tar_of, tars.Tar),
        ("a.rar", compressed_rar, rars.Rar),
    ],
)
def test_a_solid_archive_is_unpacked_in_about_one_pass(saved, monkeypatch, name, build, kind):
    monkeypatch.setattr(base, "_FIRST_STAGE_BYTES", 20_000)
    passes = counting(monkeypatch, kind, "decode")
    package = saved(name, build(MANY))
    assert read(f"{package}/00.bin") == MANY["00.bin"]
    assert passes[0][1] < 200_000
    assert read_shuffled(package) == MANY
    assert sum(length for _, length in passes) < 1.25 * 800_000


def test_a_rar_that_is_not_solid_is_unpacked_in_parts(saved, monkeypatch):
    monkeypatch.setattr(rars, "_BLOCK_BYTES", 150_000)
    passes = counting(monkeypatch, rars.Rar, "decode")
    assert read_shuffled(saved("a.rar", compressed_rar(MANY))) == MANY
    assert sorted(passes) == [(block, 160_000) for block in range(5)]


@pytest.fixture
def long_gzip(saved, monkeypatch):
    monkeypatch.setattr(tars, "SEEK_INDEX_FROM_BYTES", 0)
    monkeypatch.setattr(tars, "_SEEK_POINT_BYTES", 65_536)
    monkeypatch.setattr(tars, "_PIECE_BYTES", 131_072)
    package = saved("a.tgz", tar_of({**MANY, "long.bin": b"".join(MANY.values())}))
    list_package(package)
    release()
    return package


def test_a_long_gzip_is_read_by_its_index_after_the_listing_is_forgotten(long_gzip, monkeypatch):
    walks, pieces = counting(monkeypatch, tars.Tar, "_walk"), counting(monkeypatch, tars.Tar, "_inflate")
    assert read(f"{long_gzip}/39.bin") == MANY["39.bin"]
    assert not walks
    assert len(pieces) <= 2
    assert read_shuffled(long_gzip) == MANY
    assert len(pieces) == len(set(pieces))
    assert read(f"{long_gzip}/long.bin") == b"".join(MANY.values())


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:40])])
@pytest.mark.parametrize("shelf", ["indexes", "unpacked"])
def test_lost_or_damaged_scratch_files_are_made_again(long_gzip, saved, scratch_folder, shelf, damage):
    for package in (long_gzip, saved("a.7z", seven_zip_of(MANY))):
        assert read_shuffled(package) == MANY
        release()
        for path in (scratch_folder / shelf).iterdir():
            damage(path)
        assert read_shuffled(package) == MANY


def test_the_files_used_longest_ago_make_room(scratch_folder):
    shelf = scratch.Shelf("small", 250)
    for age, key in enumerate("ab"):
        os.utime(shelf.keep(key, lambda out: out.write(bytes(100)), 100), (age, age))
    shelf.find("a")
    shelf.keep("c", lambda out: out.write(bytes(100)), 100)
    assert sorted(os.listdir(scratch_folder / "small")) == ["a", "c"]


def test_the_disk_is_not_filled(saved, monkeypatch):
    monkeypatch.setattr(scratch, "SPARE_DISK_BYTES", 1 << 60)
    with pytest.raises(Unreadable, match=r"needs .* free"):
        read(saved("a.tgz", tar_of(MANY)) + "/00.bin")


def test_what_a_killed_process_left_is_cleared_and_its_lock_is_free(scratch_folder):
    program = (
        "import os, sys; from assetkeep_daemon.sources import scratch; scratch.use_folder(sys.argv[1]);"
        "scratch.UNPACKED.keep('key', lambda out: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", program, scratch_folder]).returncode == 9
    with scratch.temporary() as ours:
        assert len(os.listdir(scratch_folder / "drafts")) == 2
        scratch.use_folder(scratch_folder)
        assert os.listdir(scratch_folder / "drafts") == [os.path.basename(ours)]
    assert Path(scratch.UNPACKED.keep("key", lambda out: out.write(b"whole"))).read_bytes() == b"whole"
