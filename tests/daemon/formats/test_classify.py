from pathlib import Path

import pytest

from assetkeep_daemon.formats import classify as classifying
from assetkeep_daemon.formats.base import Inspection


def classified(path, **facts):
    found = Inspection(facts)
    classifying.classify(path, found)
    return found


@pytest.mark.parametrize(
    ("path", "width", "height", "alpha", "expected"),
    [
        ("/kit/oak_planks.jpg", 1024, 1024, False, "texture texture"),
        ("/kit/oak_NRM.png", 1024, 1024, True, "texture normal_map"),
        ("/kit/wood_panel_normal.png", 1024, 1024, False, "texture normal_map"),
        ("/kit/oak_rough.png", 1024, 1024, False, "texture pbr_map"),
        ("/kit/Textures/control_panel.png", 1024, 1024, False, "either texture"),
        ("/kit/Textures/floor_tile.png", 512, 512, False, "either texture"),
        ("/kit/fbx/crate.png", 32, 32, True, "texture texture"),
        ("/kit/meadow_2k.exr", 2048, 1024, False, "texture hdri"),
        ("/kit/Skybox/front.png", 512, 512, False, "texture skybox"),
        ("/kit/button_normal.png", 190, 49, True, "sprite ui"),
        ("/kit/Textures/UI/heart.png", 32, 32, True, "sprite ui"),
        ("/kit/UI/playerLife.png", 37, 26, True, "sprite ui"),
        ("/kit/Items/sword_metal.png", 128, 128, True, "sprite item"),
        ("/kit/Enemies/bat.png", 70, 47, True, "sprite character"),
        ("/tiny knight pack/ladder.png", 70, 140, True, "sprite sprite"),
        ("/kit/hero_sprite_sheet.png", 1024, 1024, True, "sprite spritesheet"),
        ("/kit/spritesheet_tiles.png", 1024, 2048, True, "sprite tileset"),
        ("/kit/Tilesheet/colored.png", 815, 373, False, "sprite tileset"),
        ("/kit/Tiles/grass.png", 64, 64, True, "either tile"),
        ("/kit/Backgrounds/hills.png", 1920, 1080, False, "sprite background"),
        ("/kit/Sample_2.png", 918, 515, False, "sprite preview"),
        ("/kit/Textures/Preview.jpg", 1024, 1024, False, "sprite preview"),
        ("/kit/stone.png", 64, 64, False, "either texture"),
        ("/kit/Isometric/van_N.png", 512, 512, True, "sprite sprite"),
        ("/particlepack/PNG (Black background)/ring.png", 512, 512, False, "either effect"),
        ("/kit/projectiles/ball.png", 99, 75, True, "sprite sprite"),
        ("/ui/a/b/c/ship.png", 99, 75, True, "sprite sprite"),
    ],
)
def test_images(path, width, height, alpha, expected):
    found = classified(path, width=width, height=height, alpha=alpha)
    assert f"{'either' if found.either_image else found.file_type} {found.asset_class}" == expected


@pytest.mark.parametrize(
    ("path", "facts", "expected"),
    [
        ("/kit/door.ogg", {"seconds": 1}, "sfx"),
        ("/kit/overworld.ogg", {"seconds": 95}, "music"),
        ("/kit/Music/victory.ogg", {"seconds": 6}, "music"),
        ("/kit/Music and more/click.ogg", {"seconds": 0.2}, "sfx"),
        ("/kit/SFX/engine.wav", {"seconds": 95}, "sfx"),
        ("/kit/SFX/AMB_forest.wav", {"seconds": 95}, "ambience"),
        ("/kit/Voiceover/ready.ogg", {"seconds": 1}, "voice"),
        ("/voiceoverpack/Male/ready.ogg", {"seconds": 1}, "voice"),
        ("/kit/Preview (Male).ogg", {"seconds": 40}, "preview"),
        ("/the_character_pack_adventures/fbx/smokebomb.fbx", {}, "prop"),
        ("/kit/Enemies/blob.fbx", {}, "character"),
        ("/kit/LICENSE", {}, "license"),
        ("/kit/title.xm", {}, "music"),
        ("/kit/treeHouse.glb", {}, "building"),
        ("/kit/roadStraightArrow.glb", {}, "terrain"),
        ("/kit/shield_round_barbarian.glb", {}, "weapon"),
        ("/kit/pirate_large_ship.glb", {}, "vehicle"),
        ("/kit/goblin_with_spear.glb", {"rigged": True}, "character"),
        ("/the_piratekit/fbx/shovel.fbx", {}, "prop"),
        ("/pirates/heads/3.obj", {}, "character"),
        ("/shop/old-ambulance/scene.gltf", {}, "vehicle"),
        ("/the_voiceoverfighter/Audio/ready.ogg", {"seconds": 1}, "voice"),
        ("/modularbuildings/012.obj", {}, "building"),
        ("/kit/desert.tmx", {}, "level"),
        ("/kit/glow.fs", {}, "shader"),
        ("/kit/Weapons/mk2.fbx", {}, "weapon"),
        ("/kit/Characters/barrel.fbx", {}, "prop"),
        ("/kit/sam.fbx", {"rigged": True}, "character"),
        ("/kit/run.fbx", {"triangles": 0, "animations": ["Run"]}, "animation"),
        ("/kit/levels/cave.tscn", {}, "level"),
        ("/kit/LICENSE.txt", {}, "license"),
        ("/kit/water.gdshader", {}, "shader"),
    ],
)
def test_other_files(path, facts, expected):
    assert classified(path, **facts).asset_class == expected


def test_what_an_engine_calls_a_texture_stays_one():
    found = Inspection({"width": 190, "height": 49}, file_type="texture")
    classifying.classify("/game/Content/UI/T_Button.uasset", found)
    assert (found.file_type, found.either_image, found.asset_class) == ("texture", True, "ui")


def test_the_home_folder_says_nothing(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/home/voice"))
    monkeypatch.setattr(classifying, "_home", classifying._home.__wrapped__)
    assert classified("/home/voice/Music/door.ogg", seconds=5).asset_class == "sfx"
