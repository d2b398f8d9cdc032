"""What each engine's projects need of an export."""

import hashlib
import json
import os
import re
from pathlib import Path

import pytest

from tests.daemon.export.studio import lay_out, names_in, reasons
from tests.harness import engines, models
from tests.harness.engines import guid

RED, BLUE = models.png((255, 0, 0)), models.png((0, 0, 255))


def godot_kit(studio, colour=RED):
    texture = ("res://art/skin.png", "uid://skin")
    return studio.pack(
        {
            "project.godot": b"config_version=5\n",
            "scenes/hero.tscn": engines.godot_scene(
                ("res://paint.res", "uid://paint"), "res://hero.gd", uid="uid://hero"
            ),
            "paint.res": engines.godot_binary(texture, uid="uid://paint", compressed=True),
            "hero.gd": b'const Twin = preload("res://scenes/hero.tscn")\n',
            "hero.gd.uid": b"uid://code\n",
            "art/skin.png": colour,
            "art/skin.png.import": engines.godot_import(*texture),
            "art/skin.png.meta": engines.unity_meta(guid("skin")),
        }
    )


def unity_kit(studio, colour=RED, code=b"class Spin {}"):
    files = {
        "Prefabs/rock.prefab": engines.unity_prefab(guid("rock.fbx"), guid("paint.mat"), guid("Spin.cs")),
        "Models/rock.fbx": models.fbx(),
        "Materials/paint.mat": engines.unity_material(guid("skin.png")),
        "Materials/skin.png": colour,
        "Spin.cs": code,
    }
    metas = {f"{path}.meta": engines.unity_meta(guid(Path(path).name)) for path in files}
    return studio.pack(
        files | metas | {"Materials/skin.png.import": engines.godot_import("res://s", "uid://s")}
    )


def unreal_kit(studio, paint="Material", engine=(5, 3)):
    return studio.pack(
        {
            "Kit.uproject": b"{}",
            "Content/Props/SM_Rock.uasset": engines.uasset(
                "/Game/Props/SM_Rock", "/Game/Paint/M_Rock", engine=engine
            ),
            "Content/Props/SM_Rock.ubulk": b"bulk",
            "Content/Paint/M_Rock.uasset": engines.uasset("/Game/Paint/M_Rock", kind=paint),
            "Content/Maps/Cave.umap": engines.uasset("/Game/Maps/Cave", kind="World"),
            "Content/__ExternalActors__/Maps/Cave/0/A.uasset": engines.uasset("/Game/A", "/Tools/M_Base"),
            "Plugins/Tools/Tools.uplugin": b'{"FriendlyName": "Tools", "Modules": [{"Name": "Tools"}]}',
            "Plugins/Tools/Content/M_Base.uasset": engines.uasset("/Tools/M_Base"),
        }
    )


def test_a_godot_scene_works_from_a_subfolder(studio):
    game = studio.game("godot")
    report = studio.export(game / "bought", godot_kit(studio)["scenes/hero.tscn"])
    expected = ["art/skin.png", "art/skin.png.import", "hero.gd", "hero.gd.uid", "hero.tscn", "paint.res"]
    assert names_in(game / "bought") == expected
    assert report.assets[0].engine_path == "res://bought/hero.tscn"
    assert report.scripts == [str(game / "bought/hero.gd")]
    assert 'preload("res://bought/hero.tscn")' in (game / "bought/hero.gd").read_text()
    assert 'uid="uid://paint" path="res://bought/paint.res"' in (game / "bought/hero.tscn").read_text()
    imported = (game / "bought/art/skin.png.import").read_text()
    assert hashlib.md5(b"res://bought/art/skin.png").hexdigest() in imported and "uid://skin" in imported


def test_a_godot_uid_is_reused_for_the_same_content_and_replaced_for_another(studio):
    game, red, blue = studio.game("godot"), godot_kit(studio), godot_kit(studio, BLUE)
    first = studio.export(game / "one", red["paint.res"])
    assert names_in(Path(studio.export(game / "two", red["scenes/hero.tscn"]).dest)) == [
        "hero.gd",
        "hero.gd.uid",
        "hero.tscn",
    ]
    other = studio.export(game / "three", blue["paint.res"])
    studio.assert_working(game, first, other)
    again = studio.export(game / "four", blue["paint.res"], red["paint.res"])
    assert (again.written, again.assets) == ([], other.assets + first.assets)


def test_a_sidecar_that_the_engine_has_rewritten_is_left_and_believed(studio):
    theirs = engines.godot_import("res://art/skin.png", "uid://theirs")
    game = studio.game("godot", {"art/skin.png": RED, "art/skin.png.import": theirs})
    report = studio.export(game, godot_kit(studio)["paint.res"])
    assert reasons(report.skipped) == {"skin.png": "identical", "skin.png.import": "name_taken"}
    studio.assert_working(game, report)


def test_a_whole_godot_project_stays_one_outside_a_project_and_merges_inside(studio):
    pack, folder, game = godot_kit(studio), studio.game(), studio.game("godot")
    studio.export(folder, bundle_ids=[pack.bundle])
    assert {
        name: (folder / "kit" / name).read_bytes() for name in names_in(pack.folder) if "meta" not in name
    } == {name: (pack.folder / name).read_bytes() for name in names_in(pack.folder) if "meta" not in name}
    assert "project.godot" in reasons(studio.export(game, bundle_ids=[pack.bundle]).skipped)
    assert "res://kit/paint.res" in (game / "kit/scenes/hero.tscn").read_text()


def test_a_lost_script_is_not_replaced_by_the_projects_own_but_an_add_on_is_used(studio):
    game = studio.game("godot", {"player.gd": b"", "addons/water/water.gd": b""})
    pack = studio.pack({"a.tscn": engines.godot_scene("res://player.gd", "res://addons/water/water.gd")})
    scene = Path(studio.export(game / "art", pack["a.tscn"]).assets[0].path).read_text()
    assert "res://player.gd" not in scene and "res://addons/water/water.gd" in scene
    assert not studio.export(game / "art", pack["a.tscn"], on_conflict="rename").written


def test_godot_4_files_in_a_godot_3_project_are_warned_of(studio):
    assert "Godot 4" in studio.export(studio.game("godot3"), godot_kit(studio)["paint.res"]).warnings[0]


def test_unity_guids_are_kept_and_what_the_project_has_is_reused(studio):
    game, pack = studio.game("unity"), unity_kit(studio)
    studio.export(game / "Assets/Old", pack["Materials/paint.mat"])
    (game / "Assets/Old").rename(game / "Assets/Moved")
    report = studio.export(game / "Assets/New", pack["Prefabs/rock.prefab"])
    studio.assert_working(game, report)
    assert report.assets[0].engine_path == "Assets/New/rock.prefab"
    assert names_in(game / "Assets/New") == [
        f"{name}{end}" for name in ("Models/rock.fbx", "Spin.cs", "rock.prefab") for end in ("", ".meta")
    ]
    assert not any(name.endswith(".import") for name in names_in(game))
    assert guid("rock.prefab") in (game / "Assets/New/rock.prefab.meta").read_text()


def test_a_guid_with_other_content_is_never_there_twice(studio):
    game, blue = studio.game("unity"), unity_kit(studio, BLUE)["Prefabs/rock.prefab"]
    first = studio.export(game / "Assets/Red", unity_kit(studio)["Prefabs/rock.prefab"])
    second = studio.export(game / "Assets/Blue", blue)
    studio.assert_working(game, first, second)
    assert not studio.export(game / "Assets/Blue", blue).written


@pytest.mark.parametrize("before", [{}, {"Assets/Mine/mine.png.meta": b"", "Assets/Mine/mine.png": BLUE}])
def test_a_guid_that_appears_between_exports_is_noticed(studio, before):
    game, pack = studio.game("unity", before), unity_kit(studio)
    for folder in game.glob("Assets/Mine"):
        os.utime(folder, (1e9, 1e9))
    studio.export(game / "Assets", pack["Models/rock.fbx"])
    lay_out(game / "Assets/Mine", {"mine.png": BLUE, "mine.png.meta": engines.unity_meta(guid("skin.png"))})
    studio.assert_working(game, studio.export(game / "Assets", pack["Materials/paint.mat"]))


def test_gltf_in_a_unity_project_that_cannot_read_it_is_warned_of(studio):
    model = studio.pack({"a.glb": models.glb()})["a.glb"]
    assert "glTFast" in studio.export(studio.game("unity") / "Assets", model).warnings[0]
    able = studio.game(
        "unity", {"Packages/manifest.json": b'{"dependencies": {"com.unity.cloud.gltfast": "6"}}'}
    )
    assert studio.export(able / "Assets", model).warnings == []


def test_a_unity_class_is_not_defined_twice(studio):
    game = studio.game(
        "unity", {"Assets/Spin.cs": b"// edited", "Assets/Spin.cs.meta": engines.unity_meta(guid("Spin.cs"))}
    )
    report = studio.export(game / "Assets/New", unity_kit(studio)["Prefabs/rock.prefab"])
    assert [name for name in names_in(game) if name.endswith(".cs")] == ["Assets/Spin.cs"]
    assert guid("Spin.cs") in Path(report.assets[0].path).read_text() and "Spin.cs" in report.warnings[0]


@pytest.mark.parametrize("dest", ["", "Content"])
def test_unreal_packages_keep_their_mount_path(studio, dest):
    game = studio.game("unreal")
    report = studio.export(game / dest, unreal_kit(studio)["Content/Props/SM_Rock.uasset"])
    assert names_in(game / "Content") == [
        "Paint/M_Rock.uasset",
        "Props/SM_Rock.uasset",
        "Props/SM_Rock.ubulk",
    ]
    assert (report.assets[0].engine_path, report.warnings) == ("/Game/Props/SM_Rock", [])


@pytest.mark.parametrize(
    ("name", "dest"),
    [
        ("Content/Props/SM_Rock.uasset", "Content/Bought"),
        ("Content/Props/SM_Rock.uasset", "Content/Props"),
        ("Plugins/Tools/Content/M_Base.uasset", "Content"),
    ],
)
def test_a_dest_dir_that_cannot_hold_the_path_fails_with_the_one_to_use(studio, name, dest):
    game = studio.game("unreal")
    report = studio.export(game / dest, unreal_kit(studio)[name])
    assert [problem.reason.endswith(f"use dest_dir {game}.") for problem in report.failed] == [True]
    assert names_in(game) == ["Game.uproject"]


def test_an_unreal_asset_fails_sooner_than_bind_to_another_material(studio):
    game = studio.game("unreal")
    studio.export(game, unreal_kit(studio, "Texture2D")["Content/Paint/M_Rock.uasset"])
    report = studio.export(game, unreal_kit(studio)["Content/Props/SM_Rock.uasset"], on_conflict="rename")
    assert "M_Rock.uasset" in reasons(report.failed)["SM_Rock.uasset"] and not report.written


def test_a_map_brings_its_actors_and_a_plugin_comes_without_its_code(studio):
    game, cave = studio.game("unreal"), unreal_kit(studio)["Content/Maps/Cave.umap"]
    assert len(studio.export(game, cave).written) == 4
    descriptor = json.loads((game / "Plugins/Tools/Tools.uplugin").read_text())
    assert descriptor == {"FriendlyName": "Tools", "CanContainContent": True}
    assert not studio.export(game, cave).written


def test_an_asset_newer_than_the_projects_engine_is_warned_of(studio):
    rock = unreal_kit(studio, engine=(5, 4))["Content/Props/SM_Rock.uasset"]
    assert re.search(r"5\.3.*SM_Rock.*5\.4", studio.export(studio.game("unreal"), rock).warnings[0])


def script_kit(studio, base=b"class_name State extends Node\n"):
    return studio.pack(
        {
            "project.godot": b"config_version=5\n",
            "hero/jump.gd": b'extends Motion\n# Unused\nvar label = "Unused"\nvar child = $Unused\n',
            "code/moving.gd": b'class_name Motion\nextends State\nconst Skin = preload("res://skin.png")\n',
            "code/base.gd": base,
            "code/unused.gd": b"class_name Unused\n",
            "skin.png": RED,
        }
    )


def test_a_script_brings_the_classes_that_it_uses_once(studio):
    kit, game = script_kit(studio), studio.game("godot")
    assert studio.details(kit["hero/jump.gd"]).missing_dependencies == []
    assert [user.name for user in studio.details(kit["code/base.gd"]).used_by] == ["moving.gd"]
    report = studio.export(game / "a", kit["hero/jump.gd"])
    assert names_in(game / "a") == ["code/base.gd", "code/moving.gd", "jump.gd", "skin.png"]
    assert (game / "a/jump.gd").read_bytes() == (kit.folder / "hero/jump.gd").read_bytes()
    assert (report.missing, report.warnings) == ([], [])
    assert studio.export(game / "a", kit["hero/jump.gd"]).written == []
    studio.export(game / "b", kit["hero/jump.gd"])
    assert names_in(game / "b") == ["jump.gd"]


def test_a_different_class_of_the_same_name_is_reported(studio):
    game = studio.game("godot", {"mine.gd": b"class_name State\n"})
    [warning] = studio.export(game / "a", script_kit(studio)["hero/jump.gd"]).warnings
    assert "base.gd has the same class_name" in warning and "mine.gd" in warning


def test_a_lost_tile_set_is_missing_and_not_taken_for_its_image(studio):
    tiled = b'<map tilewidth="8" tileheight="8"><tileset firstgid="1" source="grass.tsx"/></map>'
    details = studio.details(studio.pack({"meadow.tmx": tiled, "grass.png": RED})["meadow.tmx"])
    assert (details.dependencies, details.missing_dependencies) == ([], ["grass.tsx"])
