import os
import sys
import unicodedata

import pytest

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.browsing import GetAsset
from assetkeep_shared.operations.exporting import Export
from assetkeep_shared.operations.finding import Search
from assetkeep_shared.operations.importing import ImportPath, ListRoots
from assetkeep_shared.operations.organising import AddTag, CreateBundle, Redo, Remove, Undo
from assetkeep_shared.operations.running import CheckHealth
from tests.harness import models
from tests.harness.library import write
from tests.harness.packages import unitypackage_of, zip_of

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such files")


def names(library, **filters):
    return sorted(asset.name for asset in library.assets(**filters))


@pytest.fixture
def kit(tmp_path):
    return write(tmp_path / "kit", ["rocks/big.png", "rocks/mossy/small.png", "trees/oak.png"])


def test_bundles_mirror_the_folders(library, kit):
    status = library.add(kit)
    tree = library.tree()
    assert {path: bundle.total_asset_count for path, bundle in tree.items()} == {
        "kit": 3, "kit/rocks": 2, "kit/rocks/mossy": 1, "kit/trees": 1,
    }  # fmt: skip
    assert (status.state, status.imported, status.root_bundle_id) == ("done", 3, tree["kit"].id)
    assert library.labels() == ["Imported 3 assets"]


def test_litter_caches_and_secrets_are_left_out(library, tmp_path):
    kept = ["Assets/Library/book.png", "Assets/key.png", "ProjectSettings/notes.txt"]
    left_out = [
        "__MACOSX/a.png", "._b.png", ".DS_Store", "Thumbs.db", ".git/c.png", ".godot/d.png", "Library/e.png",
        ".env", "release.keystore", "id_rsa", "server.PEM", "export_presets.cfg", "big.zip.crdownload",
    ]  # fmt: skip
    write(tmp_path / "game", kept + left_out)
    write(tmp_path / "game", {"Assets/z.zip": zip_of(dict.fromkeys(left_out[:6] + left_out[7:], b"x"))})
    library.add(tmp_path / "game")
    assert names(library) == ["book.png", "key.png", "notes.txt"]
    with pytest.raises(AssetkeepError, match="secret"):
        library.call(ImportPath(path=str(tmp_path / "game/release.keystore")))


def test_the_token_is_never_imported(library):
    library.home.token_file.write_text("secret")
    library.add(library.home.config)
    assert names(library) == ["config.toml"]


@pytest.mark.parametrize("first, second", [("", ""), ("", "rocks"), ("rocks", ""), ("rocks/big.png", "")])
def test_importing_again_or_a_relative_makes_no_duplicates(library, kit, first, second):
    library.add(kit / first)
    library.call(AddTag(tag="grey", asset_ids=[library.named("big.png").id]))
    library.add(kit / second)
    assert names(library) == ["big.png", "oak.png", "small.png"]
    assert library.named("big.png").tags == ["grey"]
    assert {path: bundle.asset_count for path, bundle in library.tree().items()} == {
        "kit": 0, "kit/rocks": 1, "kit/rocks/mossy": 1, "kit/trees": 1,
    }  # fmt: skip
    assert [root.path for root in library.call(ListRoots()).items] == [str(kit)]


def test_an_import_that_finds_nothing_new_makes_no_entry(library, kit):
    first, second = library.add(kit), library.add(kit)
    assert (second.imported, second.root_bundle_id) == (0, first.root_bundle_id)
    assert len(library.labels()) == 1


def test_undoing_a_parent_leaves_the_child_that_was_there_before(library, kit):
    library.add(kit / "rocks")
    before = library.tree()
    library.add(kit)
    library.call(Undo())
    assert (names(library), library.tree()) == (["big.png", "small.png"], before)
    library.call(Redo())
    assert "kit/rocks/mossy" in library.tree()
    assert library.call(CheckHealth()).problems == []


def test_an_import_goes_into_the_target_bundle(library, kit):
    shelf = library.call(CreateBundle(name="Shelf")).id
    library.add(kit / "rocks", into=shelf)
    library.add(kit / "trees/oak.png", into=shelf)
    assert {path: bundle.asset_count for path, bundle in library.tree().items()} == {
        "Shelf": 1, "Shelf/rocks": 1, "Shelf/rocks/mossy": 1,
    }  # fmt: skip


def test_an_explicit_import_lifts_removals_and_undoing_it_restores_them(library, kit):
    library.add(kit)
    big = library.named("big.png")
    library.call(Remove(bundle_ids=[library.tree()["kit/rocks"].id]))
    assert names(library) == ["oak.png"]
    assert library.add(kit).imported == 2
    assert library.named("big.png").id == big.id and "kit/rocks/mossy" in library.tree()
    library.call(Undo())
    assert names(library) == ["oak.png"]
    library.call(Undo())
    assert len(names(library)) == 3


def test_what_was_undone_comes_back_with_its_ids_when_imported_again(library, kit):
    library.add(kit)
    before = library.named("big.png").id
    library.call(Undo())
    (kit / "trees/oak.png").unlink()
    assert library.add(kit).imported == 2
    assert names(library) == ["big.png", "small.png"] and library.named("big.png").id == before
    assert library.call(CheckHealth()).problems == []


def test_a_model_on_its_own_brings_what_it_refers_to(library, tmp_path):
    files = {
        "crate.obj": models.obj("crate.mtl"),
        "crate.mtl": models.mtl("maps/wood.png"),
        "maps/wood.png": models.png("brown"),
        "maps/other.png": models.png("red"),
        "unrelated.obj": models.obj("crate.mtl"),
    }
    status = library.add(write(tmp_path / "downloads", files) / "crate.obj")
    assert names(library) == ["crate.obj", "wood.png"]
    details = library.call(GetAsset(id=library.named("crate.obj").id))
    assert sorted(needed.name for needed in details.dependencies) == ["crate.mtl", "wood.png"]
    assert status.link == details.link


def test_packages_are_bundles_even_inside_packages(library, tmp_path):
    inner = unitypackage_of({"Assets/Props/lamp.png": models.png("yellow")})
    write(
        tmp_path / "downloads",
        {"town.zip": zip_of({"art/well.png": b"w", "unity.unitypackage": inner}), "x.png": b"x"},
    )
    status = library.add(tmp_path / "downloads/town.zip")
    assert (status.imported, status.packages) == (2, 2)
    assert names(library) == ["lamp.png", "well.png"]
    lamp = library.call(GetAsset(id=library.named("lamp.png").id))
    assert lamp.in_package and lamp.ecosystem == "unity" and lamp.has_thumbnail
    assert library.tree()["town.zip/unity.unitypackage/Assets/Props"].asset_count == 1


def test_a_broken_package_is_listed_with_its_reason_and_the_rest_imports(library, tmp_path):
    status = library.add(
        write(tmp_path / "kit", {"cut.zip": zip_of({"a.png": b"a" * 999})[:40], "fine.png": None})
    )
    assert (status.imported, status.failed) == (2, 1) and status.problems[0].path.endswith("cut.zip")
    assert library.call(GetAsset(id=library.named("cut.zip").id)).problem == status.problems[0].reason


@posix
def test_links_and_pipes_are_skipped_and_reported(library, kit, tmp_path):
    (kit / "loop").symlink_to(kit)
    (kit / "outside.png").symlink_to(write(tmp_path / "private", ["diary.png"]) / "diary.png")
    os.mkfifo(kit / "pipe.png")
    status = library.add(kit)
    assert sorted(os.path.basename(problem.path) for problem in status.problems) == [
        "loop",
        "outside.png",
        "pipe.png",
    ]
    assert len(names(library)) == 3


@pytest.mark.parametrize(
    "name, query",
    [
        ("BARREL.PNG", "barrel"),
        ("old  barrel.gltf.glb", "old barrel"),
        (unicodedata.normalize("NFD", "épée.png"), "épée"),
        ("木箱.png", "木箱"),
        pytest.param(
            "caf\udce9_table.png",
            "table",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux only"),
        ),
    ],
)
def test_odd_names_are_found_and_exported_intact(library, tmp_path, name, query):
    library.add(write(tmp_path / "kit", {f"{name}.d/{name}": b"content"}))
    [hit] = library.call(Search(query=query)).assets
    library.call(Export(asset_ids=[hit.id], dest_dir=str(tmp_path / "game")))
    assert [path.read_bytes() for path in (tmp_path / "game").iterdir()] == [b"content"]


@pytest.mark.parametrize("path, complaint", [("kit", "absolute"), ("{}/nowhere", "no folder or file")])
def test_a_bad_path_is_refused(library, tmp_path, path, complaint):
    with pytest.raises(AssetkeepError, match=complaint):
        library.call(ImportPath(path=path.format(tmp_path)))
