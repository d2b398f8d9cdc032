"""The library follows the disk, whether the daemon sees a change happen or finds it at its next start."""

import os
import shutil
from contextlib import contextmanager

import pytest

from assetkeep_daemon.ingest import watcher, watches
from assetkeep_daemon.ingest.rescan import Patience
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.browsing import GetAsset, GetProject, GetThumbnail
from assetkeep_shared.operations.importing import ListRoots, Relink
from assetkeep_shared.operations.organising import AddTag, AddToProject, CreateProject, Redo, Remove, Undo
from assetkeep_shared.operations.running import CheckHealth, GetStatus
from tests.harness import models
from tests.harness.daemon import eventually
from tests.harness.library import write
from tests.harness.packages import zip_of


@pytest.fixture
def kit(library, tmp_path):
    folder = write(
        tmp_path / "drive/kit",
        {
            "rocks/rock.png": models.png("grey"),
            "rocks/deep/pebble.png": models.png("white"),
            "trees/oak.png": models.png("green"),
            "town.zip": zip_of({"well.png": models.png("blue")}),
        },
    )
    library.add(folder)
    for asset in library.assets():
        library.call(AddTag(tag=asset.name.removesuffix(".png"), asset_ids=[asset.id]))
    return folder


@pytest.fixture(params=["running", "stopped"])
def meanwhile(request, library):
    @contextmanager
    def changing():
        library.wait()
        if request.param == "stopped":
            library.stop()
        yield
        if request.param == "stopped":
            library.start()

    yield changing
    library.wait()
    assert library.call(CheckHealth()).problems == []


def shown(library, folder):
    return {
        os.path.relpath(asset.path, folder).replace(os.sep, "/"): " ".join(
            filter(None, [*asset.tags, asset.availability])
        )
        for asset in library.assets()
    }


AT_FIRST = {
    "rocks/rock.png": "rock",
    "rocks/deep/pebble.png": "pebble",
    "trees/oak.png": "oak",
    "town.zip/well.png": "well",
}


def becomes(library, folder, gone=()):
    def expect(changed):
        wanted = {path: state for path, state in AT_FIRST.items() if path not in gone} | changed
        try:
            eventually(lambda: shown(library, folder) == wanted, seconds=15)
        finally:
            assert shown(library, folder) == wanted

    return expect


def test_new_files_and_folders_join(library, kit, meanwhile):
    with meanwhile():
        write(kit, ["rocks/new.png", "a/b/c.png"])
    becomes(library, kit)({"rocks/new.png": "", "a/b/c.png": ""})
    write(kit, ["a/b/d.png"])
    becomes(library, kit)({"rocks/new.png": "", "a/b/c.png": "", "a/b/d.png": ""})
    assert not any("Imported 3" in label for label in library.labels())


def test_a_moved_file_keeps_its_id_and_follows_to_the_new_bundle(library, kit, meanwhile):
    before = library.named("rock.png").id
    with meanwhile():
        (kit / "rocks/rock.png").rename(kit / "trees/stone.png")
    becomes(library, kit, gone=["rocks/rock.png"])({"trees/stone.png": "rock"})
    assert library.call(GetAsset(id=before)).bundle.name == "trees"


def test_a_moved_folder_keeps_its_bundles_and_projects(library, kit, meanwhile):
    bundle, project = library.tree()["kit/rocks"].id, library.call(CreateProject(name="Game")).id
    library.call(AddToProject(project_id=project, bundle_ids=[bundle]))
    with meanwhile():
        (kit / "nature").mkdir()
        (kit / "rocks").rename(kit / "nature/stones")
    moved = {"nature/stones/rock.png": "rock", "nature/stones/deep/pebble.png": "pebble"}
    becomes(library, kit, gone=["rocks/rock.png", "rocks/deep/pebble.png"])(moved)
    assert library.tree()["kit/nature/stones"].id == bundle and "kit/rocks" not in library.tree()
    assert library.call(GetProject(id=project)).total_assets == 2


def test_a_renamed_package_keeps_its_members(library, kit, meanwhile):
    with meanwhile():
        (kit / "town.zip").rename(kit / "trees/village.zip")
    becomes(library, kit, gone=["town.zip/well.png"])({"trees/village.zip/well.png": "well"})
    assert "kit/trees/village.zip" in library.tree()


def test_a_changed_package_is_listed_again(library, kit, meanwhile):
    with meanwhile():
        write(kit, {"town.zip": zip_of({"well.png": models.png("blue"), "new/gate.png": b"g"})})
    becomes(library, kit)({"town.zip/new/gate.png": ""})


def test_a_file_moved_by_copying_is_known_by_its_content(library, kit, meanwhile):
    with meanwhile():
        content = (kit / "rocks/rock.png").read_bytes()
        (kit / "rocks/rock.png").unlink()
        write(kit, {"trees/boulder.png": content})
    becomes(library, kit, gone=["rocks/rock.png"])({"trees/boulder.png": "rock"})


def test_files_that_swap_names_keep_their_tags(library, kit):
    library.stop()
    (kit / "rocks/rock.png").rename(kit / "spare")
    (kit / "trees/oak.png").rename(kit / "rocks/rock.png")
    (kit / "spare").rename(kit / "trees/oak.png")
    becomes(library.start(), kit)({"rocks/rock.png": "oak", "trees/oak.png": "rock"})


def test_an_unrelated_file_on_the_same_inode_inherits_nothing(library, kit, meanwhile):
    with meanwhile():
        # Renaming and rewriting gives what a reused inode gives, on any file system.
        (kit / "rocks/rock.png").rename(kit / ".hidden")
        write(kit, {".hidden": b"something else"})
        (kit / ".hidden").rename(kit / "rocks/other.png")
    becomes(library, kit)({"rocks/rock.png": "rock missing", "rocks/other.png": ""})


def test_a_copy_is_a_new_asset(library, kit, meanwhile):
    with meanwhile():
        shutil.copy2(kit / "rocks/rock.png", kit / "rocks/copy.png")
    becomes(library, kit)({"rocks/copy.png": ""})


def test_saving_through_a_temporary_file_keeps_the_asset_and_redraws_it(library, kit, meanwhile):
    rock = library.named("rock.png").id
    write(kit, {"rocks/rock.saving": models.png("red")})
    eventually(lambda: "rocks/rock.saving" in shown(library, kit))
    with meanwhile():
        (kit / "rocks/rock.saving").replace(kit / "rocks/rock.png")
    becomes(library, kit)({})
    eventually(lambda: library.call(GetAsset(id=rock)).metadata["colors"] == ["red"])


def test_a_deleted_file_keeps_its_record_and_can_come_back(library, kit, meanwhile):
    content = (kit / "trees/oak.png").read_bytes()
    with meanwhile():
        shutil.rmtree(kit / "trees")
    becomes(library, kit)({"trees/oak.png": "oak missing"})
    write(kit, {"trees/oak.png": content})
    becomes(library, kit)({})


def test_the_bundle_of_an_empty_folder_goes_with_it(library, kit, meanwhile):
    (kit / "spare").mkdir()
    eventually(lambda: "kit/spare" in library.tree())
    with meanwhile():
        (kit / "spare").rmdir()
    eventually(lambda: "kit/spare" not in library.tree())


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_goes_offline_and_comes_back_unread(
    library, kit, meanwhile, leaves_mount_point, monkeypatch
):
    rock = library.named("rock.png").id
    picture = library.call(GetThumbnail(id=rock))
    with meanwhile():
        kit.parent.rename(away := kit.parent.with_name("away"))
        if leaves_mount_point:
            kit.mkdir(parents=True)
    becomes(library, kit)({path: f"{tag} offline" for path, tag in AT_FIRST.items()})
    assert library.call(GetThumbnail(id=rock)) == picture
    jobs = []
    monkeypatch.setattr(
        "assetkeep_daemon.ingest.pool.WorkerPool.run", lambda _, __, work: jobs.extend(work) or []
    )
    shutil.rmtree(kit.parent, ignore_errors=True)
    away.rename(kit.parent)
    becomes(library, kit)({})
    library.wait()
    assert jobs == []


def test_a_renamed_root_is_followed(library, kit, meanwhile):
    with meanwhile():
        kit.rename(renamed := kit.with_name("library"))
    becomes(library, renamed)({})
    assert "library/rocks" in library.tree()


def test_relinking_points_a_root_at_a_copy_elsewhere(library, kit, tmp_path):
    copy = shutil.copytree(kit, tmp_path / "other drive/kit", copy_function=shutil.copy)
    shutil.rmtree(kit.parent)
    with pytest.raises(AssetkeepError, match="None of the files"):
        library.call(Relink(old_path=str(kit), new_path=str(copy / "trees")))
    library.call(Relink(old_path=str(kit), new_path=str(copy)))
    becomes(library, copy)({})
    write(copy, ["new.png"])
    becomes(library, copy)({"new.png": ""})


@pytest.mark.parametrize("taken_back_by", ["undo", "removal"])
def test_a_copy_that_was_imported_by_mistake_can_still_be_relinked_to(library, kit, tmp_path, taken_back_by):
    copy = shutil.copytree(kit, tmp_path / "other drive/kit", copy_function=shutil.copy)
    bundle = library.add(copy).root_bundle_id
    shutil.rmtree(kit.parent)
    with pytest.raises(AssetkeepError, match="undo that import"):
        library.call(Relink(old_path=str(kit), new_path=str(copy)))
    library.call(Undo() if taken_back_by == "undo" else Remove(bundle_ids=[bundle]))
    library.call(Relink(old_path=str(kit), new_path=str(copy)))
    becomes(library, copy)({})


def test_what_was_removed_does_not_come_back_by_itself(library, kit, meanwhile):
    library.call(Remove(asset_ids=[library.named("oak.png").id], bundle_ids=[library.tree()["kit/rocks"].id]))
    with meanwhile():
        (kit / "trees/oak.png").rename(kit / "trees/elm.png")
        write(kit, ["rocks/new.png", "rocks/new/x.png", "last.png"])
    becomes(library, kit, gone=["rocks/rock.png", "rocks/deep/pebble.png", "trees/oak.png"])({"last.png": ""})
    library.call(Undo())
    back = {"trees/elm.png": "oak", "rocks/new.png": "", "rocks/new/x.png": "", "last.png": ""}
    becomes(library, kit, gone=["trees/oak.png"])(back)


def test_undoing_an_import_takes_what_watching_added(library, tmp_path):
    library.add(folder := write(tmp_path / "kit", ["a.png"]))
    write(folder, ["new/b.png"])
    eventually(lambda: len(library.assets()) == 2)
    library.call(Undo())
    write(folder, ["c.png"])
    library.restart()
    library.wait()
    assert (library.assets(), library.tree()) == ([], {})
    library.call(Redo())
    eventually(lambda: len(library.assets()) == 3)


def test_a_new_texture_or_licence_reaches_the_model(library, tmp_path):
    folder = write(
        tmp_path / "kit",
        {"box.obj": models.obj("box.mtl"), "box.mtl": models.mtl("a.png"), "a.png": models.png("red")},
    )
    library.add(folder)
    box = library.named("box.obj").id
    write(folder, {"a.png": models.png("blue"), "License.txt": "Licence: Creative Commons Zero, CC0"})
    eventually(
        lambda: (
            [asset.id for asset in library.assets(color="blue", license="CC0-1.0", file_type="model")]
            == [box]
        )
    )


def test_without_watches_folders_are_rescanned_and_status_says_so(library, tmp_path, monkeypatch):
    def exhausted(*_):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watches, "RustNotify", exhausted)
    monkeypatch.setattr(watcher, "SECONDS_BETWEEN_RESCANS", 0.1)
    library.add(folder := write(tmp_path / "kit", ["a.png"]))
    assert "cannot be watched" in library.call(GetStatus()).problems[0]
    assert library.call(ListRoots()).items[0].watching == "rescans"
    write(folder, ["b.png"])
    eventually(lambda: len(library.assets()) == 2)


def test_a_slow_download_is_not_read_over_and_over(monkeypatch):
    patience, taken = Patience(), 0
    for second in range(600):
        # Each second brings a burst, and then a pause that would pass for the end of a quick save.
        monkeypatch.setattr("time.time", lambda second=second: second + 0.9)
        taken += not patience.seconds_left("/big.zip", ("big.zip", (second + 2) << 20, second * 10**9, 7))
    assert taken == 1


def test_a_move_is_followed_though_its_arrival_is_heard_of_first(library, kit, monkeypatch):
    library.wait()
    note = watcher.Watcher._note

    def late(self, paths, deep, delay=0):
        for path in paths:
            note(self, [path], deep, delay or 0.3 * ("/rocks" in path))

    monkeypatch.setattr(watcher.Watcher, "_note", late)
    library.restart()
    library.wait()
    (kit / "rocks/rock.png").rename(kit / "trees/rock.png")
    (kit / "rocks/deep").rename(kit / "trees/deep")
    moved = {"trees/rock.png": "rock", "trees/deep/pebble.png": "pebble"}
    becomes(library, kit, gone=["rocks/rock.png", "rocks/deep/pebble.png"])(moved)
