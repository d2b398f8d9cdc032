"""The seven rules of an export, on the cases that users meet."""

import os
import sys
from pathlib import Path

import pytest

from assetkeep_shared.errors import AssetkeepError
from tests.daemon.export.judges.checker import files_in
from tests.daemon.export.studio import names_in, reasons
from tests.harness import models
from tests.harness.packages import zip_of

RED, BLUE = models.png((255, 0, 0)), models.png((0, 0, 255))
posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="It needs symlinks or names that Windows lacks"
)


def kit(studio, colour, model="barrel", texture="Textures/colormap.png"):
    pack = studio.pack({f"{model}.glb": models.glb(texture), texture: colour})
    return pack[f"{model}.glb"]


def obj_kit(studio, colour):
    files = {"a.obj": models.obj("a.mtl"), "a.mtl": models.mtl("skin.png")}
    return studio.pack(files | ({"skin.png": colour} if colour else {}))["a.obj"]


def test_an_asset_lands_in_dest_dir_unchanged_with_what_it_needs(studio):
    dest = studio.game() / "new/folder"
    report = studio.export(dest, barrel := kit(studio, RED))
    assert names_in(dest) == ["Textures/colormap.png", "barrel.glb"]
    assert (dest / "barrel.glb").read_bytes() == models.glb("Textures/colormap.png")
    assert [(a.id, a.path, a.engine_path) for a in report.assets] == [
        (barrel, str(dest / "barrel.glb"), None)
    ]
    assert report.counts == {"written": 2, "skipped": 0, "failed": 0, "missing": 0, "scripts": 0, "assets": 1}


def test_a_dry_run_gives_the_same_report_and_makes_not_even_the_folder(studio):
    dest, barrel = studio.game() / "art", kit(studio, RED)
    dry = studio.export(dest, barrel, dry_run=True)
    assert not dest.exists()
    assert dry.model_copy(update={"dry_run": False}) == studio.export(dest, barrel)


def test_two_kits_exported_on_different_days_keep_their_own_colours(studio):
    game, barrel, crate = studio.game(), kit(studio, RED), kit(studio, BLUE, "crate")
    first, second = studio.export(game, barrel), studio.export(game, crate)
    studio.assert_working(game, first, second)
    again = studio.export(game, crate, barrel)
    assert not again.written and set(reasons(again.skipped).values()) == {"identical"}


def test_a_taken_name_brings_nothing_and_renaming_gives_the_same_place_each_time(studio):
    game, barrel = studio.game(files={"barrel.glb": b"mine"}), kit(studio, RED)
    report = studio.export(game, barrel)
    assert (reasons(report.skipped), report.assets, names_in(game)) == (
        {"barrel.glb": "name_taken"},
        [],
        ["barrel.glb"],
    )
    renamed = studio.export(game, barrel, on_conflict="rename")
    again = studio.export(game, barrel, on_conflict="rename")
    studio.assert_working(game, renamed)
    assert (again.written, again.assets, (game / "barrel.glb").read_bytes()) == ([], renamed.assets, b"mine")


def test_two_assets_of_one_name_both_arrive_though_only_their_textures_differ(studio):
    game, ids = studio.game(), [obj_kit(studio, RED), obj_kit(studio, BLUE)]
    report = studio.export(game, *ids)
    studio.assert_working(game, report)
    again = studio.export(game, *reversed(ids))
    assert len({asset.path for asset in report.assets}) == len(again.assets) == 2 and not again.written


def test_the_same_bytes_bound_to_another_texture_are_not_identical(studio):
    game = studio.game()
    studio.export(game, kit(studio, RED))
    assert reasons(studio.export(game, kit(studio, BLUE)).skipped) == {"barrel.glb": "name_taken"}


def test_a_deleted_dependency_comes_back_where_the_copy_expects_it(studio):
    game, barrel = studio.game(files={"Textures/colormap.png": BLUE}), kit(studio, RED)
    texture = next(file.path for file in studio.export(game, barrel).written if file.path.endswith(".png"))
    os.remove(texture)
    assert [file.path for file in studio.export(game, barrel).written] == [texture]


def test_a_lost_texture_is_not_replaced_by_a_strangers(studio):
    game, lost = studio.game(files={"skin.png": BLUE}), obj_kit(studio, None)
    report = studio.export(game, lost)
    studio.assert_working(game, report)
    assert report.missing == ["skin.png"] and not studio.export(game, lost, on_conflict="rename").written


def test_without_dependencies_only_the_asset_comes_and_binds_to_no_stranger(studio):
    game, barrel = studio.game(), kit(studio, RED)
    studio.export(game, barrel, with_dependencies=False)
    assert files_in(game) == {(game / "barrel.glb").as_posix(): models.glb("Textures/colormap.png")}
    game = studio.game(files={"Textures/colormap.png": BLUE})
    assert len(studio.export(game, barrel, with_dependencies=False).written) == 1
    assert b"colormap.png" not in (game / "barrel.glb").read_bytes()
    studio.assert_working(game, studio.export(game, barrel))


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("a.glb", {"a.glb": models.glb("../../tex/old wood.png")}),
        ("a.dae", {"a.dae": models.dae("../../TEX/Old Wood.PNG")}),
        ("a.fbx", {"a.fbx": models.fbx(r"C:\Users\artist\old wood.psd")}),
        ("a.fbx", {"a.fbx": models.fbx(r"..\..\tex\old wood.png", binary=False)}),
        ("a.usda", {"a.usda": models.usda("../../tex/old wood.png")}),
        ("a.obj", {"a.obj": models.obj("a.mtl"), "a.mtl": models.mtl(r"-s 2 2 1 D:\art\old wood.psd")}),
    ],
)
def test_references_that_climb_or_name_an_artists_disk_are_mended(studio, name, files):
    pack = studio.pack({f"models/big/{key}": data for key, data in files.items()} | {"tex/old wood.png": RED})
    game = studio.game()
    report = studio.export(game / "art", pack[f"models/big/{name}"])
    studio.assert_working(game, report)
    assert names_in(game) == sorted(f"art/{path}" for path in (*files, "tex/old wood.png"))


def test_a_reference_is_never_opened_on_disk(studio):
    secret = studio.game(files={"secret.png": RED}) / "secret.png"
    climbing = "../" * 30 + secret.as_posix().lstrip("/")
    pack = studio.pack({"a.glb": models.glb(secret.as_posix()), "b.glb": models.glb(climbing)})
    game = studio.game()
    report = studio.export(game, pack["a.glb"], pack["b.glb"])
    assert names_in(game) == ["a.glb", "b.glb"] and len(report.missing) == 2


def test_names_become_portable_and_references_follow(studio):
    long = "я" * 125 + ".png"
    members = {"aux.glb": models.glb("a:b.png"), "a:b.png": RED, "a?b.png": BLUE, long: RED}
    pack = studio.pack({"kit.zip": zip_of(members | {"x/Wood.png": RED, "x/wood.png": BLUE, "X/c.png": RED})})
    game = studio.game()
    report = studio.export(game, bundle_ids=[pack.bundle])
    studio.assert_working(game, report)
    names = names_in(game)
    assert (
        len({name.lower() for name in names}) == 7 and len({name.rpartition("/")[0] for name in names}) == 2
    )
    assert not any(set(name) & set(":?") or name.endswith("/aux.glb") for name in names)
    assert not studio.export(game, bundle_ids=[pack.bundle]).written


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such names")
def test_a_name_that_is_not_utf_8_arrives_intact(studio):
    name = os.fsdecode(b"caf\xe9.png")
    pack, game = studio.pack({name: RED}), studio.game()
    studio.export(game, *pack.ids.values())
    assert names_in(game) == [name] and not studio.export(game, *pack.ids.values()).written


@posix_only
def test_no_link_in_dest_dir_leads_a_write_outside(studio):
    game, outside = studio.game(), studio.game()
    (game / "Textures").symlink_to(outside)
    (game / "barrel.glb").symlink_to(outside / "dangling.glb")
    barrel = kit(studio, RED)
    assert reasons(studio.export(game, barrel).skipped) == {"barrel.glb": "name_taken"}
    studio.assert_working(game, studio.export(game, barrel, on_conflict="rename"))
    assert list(outside.iterdir()) == [] and not studio.export(game, barrel, on_conflict="rename").written


@posix_only
def test_refused_folders_are_refused_through_links_too(studio, private_user):
    barrel, game = kit(studio, RED), studio.game(files={"file": b""})
    (game / "link").symlink_to(private_user)
    for dest in (
        private_user / ".ssh",
        game / "link",
        game / ".git/hooks",
        studio.home.cache,
        game / "file/x",
        "a",
    ):
        with pytest.raises(AssetkeepError, match=r"choose|absolute"):
            studio.export(dest, barrel)
    assert names_in(game) == ["file"] and not (private_user / ".ssh").exists()


def test_a_source_that_cannot_be_read_fails_with_all_that_needs_it(studio):
    archive = bytearray(zip_of({"a.glb": models.glb("a.png"), "a.png": RED, "b.png": BLUE}, method=0))
    archive[archive.index(RED) + 40] ^= 0xFF
    pack, game = studio.pack({"kit.zip": bytes(archive)}), studio.game()
    report = studio.export(game, pack["kit.zip/a.glb"], pack["kit.zip/b.png"])
    assert "checksum" in reasons(report.failed)["a.png"] and "a.png" in reasons(report.failed)["a.glb"]
    assert names_in(game) == [Path(asset.path).name for asset in report.assets] == ["b.png"]


def test_a_sheet_brings_its_atlas(studio):
    atlas = b'<TextureAtlas imagePath="sheet.png"><SubTexture name="a" x="0" y="0" '
    atlas += b'width="2" height="2"/></TextureAtlas>'
    pack = studio.pack({"ships.png": RED, "ships.xml": atlas, "ships.json": b"{}", "x/sheet.png": BLUE})
    game = studio.game()
    studio.export(game, pack["ships.png"])
    assert (
        names_in(game) == ["ships.png", "ships.xml"] and b'"ships.png"' in (game / "ships.xml").read_bytes()
    )


def test_udim_tiles_move_together_under_their_own_names(studio):
    pack = studio.pack(
        {"a.usda": models.usda("skin.<UDIM>.png"), "skin.1001.png": RED, "skin.1002.png": BLUE}
    )
    game = studio.game(files={"skin.1002.png": RED})
    studio.export(game, pack["a.usda"])
    pattern = (game / "a.usda").read_text().split("@")[1]
    assert [(game / pattern.replace("<UDIM>", tile)).read_bytes() for tile in ("1001", "1002")] == [RED, BLUE]
    assert not studio.export(game, pack["a.usda"], on_conflict="rename").written
