import io
import stat
import sys
import tarfile
import zipfile

import pytest

from assetkeep_daemon.sources import contents, packages
from assetkeep_daemon.sources.archives import tools
from assetkeep_daemon.sources.naming import disk_path, library_path
from assetkeep_daemon.sources.packages import embedded_preview, is_package, list_package, missing_tools
from assetkeep_shared.errors import Unreadable
from tests.daemon.sources.samples import FILES, read, read_all, sample
from tests.harness.packages import rar_of, seven_zip_of, tar_of, unitypackage_of, zip_of


def test_packages_are_known_by_name():
    assert all(map(is_package, ["a.ZIP", "a.b.unitypackage", "a.tar.gz", "a.tgz", "a.7z", "a.rar"]))
    assert not any(map(is_package, ["a.usdz", "a.kra", "a.blend.gz", "zip", "guitar"]))


@pytest.mark.parametrize(
    ("codec", "name"),
    [
        ("utf-8", "épée 剣.png"),
        ("cp437", "Größe/épée.png"),
        ("cp850", "Árvore/coração.png"),
        ("cp1252", "café/Tür.png"),
        ("cp866", "Меч и щит.png"),
        ("cp932", "ソード/表示.png"),
        ("cp932", "素材/背景.png"),
        ("gbk", "贴图/木头.png"),
        ("cp949", "나무/상자.png"),
    ],
)
def test_zip_names_are_readable_one_by_one(saved, codec, name):
    package = saved(
        "a.zip", zip_of({name.encode(codec): b"1", "naïve.txt".encode(): b"2", b"a\\b.txt": b"3"})
    )
    assert read_all(package) == {name: b"1", "naïve.txt": b"2", "a/b.txt": b"3"}


@pytest.mark.skipif(sys.platform == "win32", reason="names there are always Unicode")
def test_a_tar_name_that_is_not_utf8_survives(saved):
    ((name, data),) = read_all(saved("a.tgz", tar_of({"caf\udce9.png": b"1"}))).items()
    assert (disk_path(name.encode().decode()), data) == ("caf\udce9.png", b"1")


@pytest.mark.parametrize(("name", "build"), [("a.zip", zip_of), ("a.tgz", tar_of), ("a.rar", rar_of)])
def test_names_never_lead_outside_or_clash(saved, name, build):
    bad = ["../x", "/x", "a/../../x", "..\\x", "C:\\x", "d/" * 70 + "x", "both"]
    package = saved(
        name, build({**dict.fromkeys(bad, b"bad"), "both/x": b"1", "a//b": b"old", "./a/b": b"2"})
    )
    assert read_all(package) == {"both/x": b"1", "a/b": b"2"}
    assert len(list_package(package).skipped) == len(bad) + 1


def special(kind, target=""):
    entry = tarfile.TarInfo()
    entry.type, entry.linkname = kind, target
    return entry


def test_links_are_skipped_but_for_hard_ones_within_the_package(saved):
    files = {
        "a": b"1",
        "hard": special(tarfile.LNKTYPE, "./a"),
        "astray": special(tarfile.LNKTYPE, "../a"),
        "soft": special(tarfile.SYMTYPE, "a"),
        "fifo": special(tarfile.FIFOTYPE),
    }
    package = saved("a.tgz", tar_of(files))
    assert read_all(package) == {"a": b"1", "hard": b"1"}
    assert [name for name, _ in list_package(package).skipped] == ["astray", "soft", "fifo"]
    link = zipfile.ZipInfo("soft")
    link.create_system, link.external_attr = 3, stat.S_IFLNK << 16
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(link, "a")
    assert list_package(saved("a.zip", out.getvalue())) == ([], [("soft", contents.NOT_A_FILE)])


def test_zip64_and_a_comment(saved, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    data = zip_of(FILES)
    assert b"PK\6\6" in data
    assert read_all(saved("a.zip", data[:-2] + b"\5\0hello")) == FILES


def test_a_unity_package_has_real_paths_metas_and_previews(saved):
    files = {"Assets/Kit.meta": b"folder", "Assets/Kit/a.fbx": b"model", "Assets/Kit/a.fbx.meta": b"meta"}
    package = saved("a.unitypackage", unitypackage_of({**files, "../b": b""}, {"Assets/Kit/a.fbx": b"png"}))
    assert read_all(package) == files
    assert embedded_preview(f"{package}/Assets/Kit/a.fbx") == b"png"
    assert embedded_preview(f"{package}/Assets/Kit.meta") is None
    assert embedded_preview(saved("plain.fbx", b"")) is None


def test_an_archive_named_as_another_kind_is_read(saved):
    assert read_all(saved("a.zip", sample("stored.rar"))) == FILES


@pytest.mark.parametrize(
    ("name", "build", "reason"),
    [
        ("a.zip", lambda: b"", "empty"),
        ("a.zip", lambda: b"<html>Not found</html>", "not an archive"),
        ("a.7z", lambda: b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.unitypackage", lambda: tar_of(FILES), "not a Unity package"),
        ("a.zip", lambda: seven_zip_of(FILES, "-tzip", "-pword"), "encrypted"),
        ("a.7z", lambda: seven_zip_of({"a": b"1"}, "-pword"), "encrypted"),
        ("a.7z", lambda: seven_zip_of(FILES, "-pword", "-mhe"), "encrypted"),
    ],
)
def test_a_refusal_gives_its_reason(saved, name, build, reason):
    with pytest.raises(Unreadable, match=reason):
        list_package(saved(name, build()))


@pytest.mark.parametrize("name", ["deflate.zip", "kit.tar.gz", "kit.unitypackage", "solid.7z", "stored.rar"])
@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ([(contents, "MAX_MEMBERS", 3)], "more than 3 members"),
        ([(contents, "MAX_TABLE_BYTES", 50)], "table of contents"),
        ([(packages, "ALWAYS_ALLOWED_BYTES", 2000), (packages, "MAX_EXPANSION", 1)], "expands to more than"),
    ],
)
def test_limits_hold_for_every_kind(saved, monkeypatch, name, limits, reason):
    for limit in limits:
        monkeypatch.setattr(*limit)
    with pytest.raises(Unreadable, match=reason):
        list_package(saved(name, sample(name)))


def test_a_huge_member_is_refused_from_its_header(saved):
    entry = tarfile.TarInfo("huge")
    entry.size = 1 << 40
    with pytest.raises(Unreadable, match="expands to more than"):
        list_package(saved("a.tar", entry.tobuf()))


def test_nesting_is_limited_in_depth(saved):
    data = zip_of(FILES)
    for _ in range(contents.MAX_NESTING):
        data = zip_of({"a.zip": data})
    deepest = saved("a.zip", data) + "/a.zip" * (contents.MAX_NESTING - 1)
    assert len(list_package(deepest).members) == 1
    with pytest.raises(Unreadable, match="nested"):
        list_package(f"{deepest}/a.zip")


def test_nesting_does_not_multiply_the_allowance(saved, monkeypatch):
    monkeypatch.setattr(packages, "ALWAYS_ALLOWED_BYTES", 3_000_000)
    inner = zip_of({"zeros": bytes(1_000_000)})
    assert list_package(saved("few.zip", zip_of({"0.zip": inner})) + "/0.zip").members
    with pytest.raises(Unreadable, match="expands"):
        list_package(saved("many.zip", zip_of({f"{n}.zip": inner for n in range(10)})) + "/0.zip")


def test_an_absent_tool_is_named_and_asked_for_only_when_needed(saved, monkeypatch):
    ppmd, usual = saved("ppmd.7z", sample("ppmd.7z")), saved("usual.7z", sample("solid.7z"))
    monkeypatch.setattr(tools, "find_program", lambda *names: None)
    assert list(missing_tools()) == [tools.RAR_TOOLS, tools.SEVEN_ZIP]
    assert read_all(usual) == read_all(saved("stored.rar", rar_of(FILES))) == FILES
    with pytest.raises(Unreadable, match="unrar"):
        list_package(saved("a.rar", rar_of(FILES, compressed=True)))
    with pytest.raises(Unreadable, match="7-Zip"):
        read(f"{ppmd}/Assets/Barrel.FBX")


def test_a_tool_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(tools, "MAX_TOOL_SILENCE_SECONDS", 0.2)
    with pytest.raises(Unreadable, match="gave nothing"):
        list(tools.output_of([sys.executable, "-c", "import time; time.sleep(600)"]))


def test_every_package_of_the_corpus_reads_whole(corpus):
    found = [library_path(path) for path in corpus.rglob("*") if is_package(path.name) and path.is_file()]
    assert found
    for package in found:
        files = read_all(package)
        assert files
        if zipfile.is_zipfile(package):
            with zipfile.ZipFile(package) as judge:
                assert files == {name: judge.read(name) for name in judge.namelist() if name[-1] != "/"}
