"""Reading packages in place, beside the programs that unpack them."""

import random
import shutil
import subprocess
import tarfile
import zipfile

from assetkeep_daemon.sources import opening, scratch
from assetkeep_daemon.sources.naming import library_path
from assetkeep_daemon.sources.packages import list_package
from tests.bench.figures import Figure, median, milliseconds
from tests.harness.needs import program

MEMBERS = 5000
LONG_PACKAGE_BYTES = 2 << 30


def run(bench):
    folder = bench.scratch
    scratch.use_folder(folder / "cache")
    files = _files(folder / "files", random.Random(bench.seed))
    with zipfile.ZipFile(folder / "kit.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, file.name)
    with tarfile.open(folder / "kit.tgz", "w:gz", compresslevel=1) as archive:
        archive.add(folder / "files", ".")
    _run([program("7z"), "a", "-mx1", folder / "kit.7z", "."], folder / "files")
    for name, peer, at_most in (
        ("kit.zip", [program("unzip"), "-q"], 1),
        ("kit.tgz", [program("tar"), "xf"], None),
        ("kit.7z", [program("7z"), "x"], None),
    ):
        rounds = [_both(folder, name, peer) for _ in range(3)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        what = f"List and copy out {MEMBERS:,} members of {name}, over the peer's time"
        yield Figure(what, ours / theirs, "×", at_most, beside=f"{ours:.0f} ms, peer {theirs:.0f} ms")
    yield from _long_gzip(folder, files)


def _files(folder, chance):
    folder.mkdir()
    lines = [f"v {chance.random():.5f} {chance.random():.5f}\n".encode() for _ in range(5000)]
    for number in range(MEMBERS):
        text = b"".join(chance.choices(lines, k=chance.randrange(20, 1500)))
        (folder / f"{number}.obj").write_bytes(text + chance.randbytes(len(text) // 2))
    return sorted(folder.iterdir())


def _run(command, folder):
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _both(folder, name, peer):
    opening.release()
    shutil.rmtree(folder / "cache", ignore_errors=True)
    for out in ("ours", "theirs"):
        shutil.rmtree(folder / out, ignore_errors=True)
        (folder / out).mkdir()
    ours = milliseconds(_copy_out, library_path(folder / name), folder / "ours")
    return ours, milliseconds(_run, [*peer, folder / name], folder / "theirs")


def _copy_out(package, folder):
    for member in list_package(package).members:
        with open(f"{folder}/{member.path}", "xb") as out:
            opening.copy_to(f"{package}/{member.path}", out)


def _long_gzip(folder, files):
    from zlib_ng import gzip_ng

    (folder / "part").write_bytes(b"".join(file.read_bytes() for file in files[:200]))
    count = LONG_PACKAGE_BYTES // (folder / "part").stat().st_size
    with gzip_ng.open(folder / "long.tgz", "wb", 2) as out, tarfile.open(fileobj=out, mode="w") as archive:
        for number in range(count):
            archive.add(folder / "part", f"{number}.bin")
            archive.add(files[number], f"{number}.obj")
    package = library_path(folder / "long.tgz")
    yield Figure("List a tar.gz of 2 GiB", milliseconds(list_package, package) / 1000, "s")
    times = []
    for number in range(count - 1, 0, -count // 7):
        opening.release()
        times.append(milliseconds(lambda path: opening.open_file(path).close(), f"{package}/{number}.obj"))
    yield Figure("One member of it, with nothing in memory", median(times), "ms")
