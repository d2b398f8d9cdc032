import pytest

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.identity import ITSELF
from assetkeep_daemon.formats.engines.unity import guids
from tests.daemon.formats.engines.samples import SAMPLES, main_hue
from tests.harness import models
from tests.harness.engines import guid, unity_meta, unity_pointer, unity_prefab, unity_yaml


def by(name, optional=False):
    return Reference("", guid(name), "unity", optional)


def test_references_are_guids_without_the_built_in_ones(folder):
    assert folder.found["paint.mat"].references == folder.found["old.mat"].references == [by("absent")]
    assert folder.found["thing.prefab"].references == [by("mesh"), by("paint")]


def test_a_guid_is_found_however_it_is_punctuated():
    text = (
        f"  a: {{fileID: -12,\n    guid: {guid('wrapped')}, type: 3}}\n"
        f'  "{{\\"fileID\\":2800000,\\"guid\\":\\"{guid("graph")}\\"}}"\n'
        f"  m_AssetGUID: {guid('addressable').upper()}\n"
    )
    assert guids.references(text.encode()) == [by("wrapped"), by("graph"), by("addressable", optional=True)]


def test_a_meta_file_has_a_guid_of_its_own_that_a_copy_can_change(folder):
    found = folder.found["paint.mat.meta"]
    assert (found.uid, found.references) == (guid("paint"), [by("other")])
    assert guids.rewrite(SAMPLES["paint.mat.meta"], {ITSELF: by("new")}) == unity_meta(
        guid("new"), guid("other")
    )


def test_facts(folder):
    mesh = folder.found["mesh.asset"]
    assert (mesh.file_type, mesh.facts["triangles"]) == ("model", 1)
    clip = folder.add("a.anim", unity_yaml((74, 1, "AnimationClip:\n  m_Name: 'Run: fast'")))
    assert clip.facts["animations"] == ["Run: fast"]
    assert "not a Unity asset" in folder.add("numbers.mat", "MATLAB 5.0 MAT-file").problem


def test_materials_are_drawn_from_yaml_of_any_age_and_from_binary(folder):
    pair = "      data:\n        first:\n          name: {}\n        second: {{r: 1, g: 0, b: {}, a: 1}}\n"
    text = (
        "Material:\n  m_SavedProperties:\n    m_Colors:\n" + pair.format("_Color", 0) + pair.format("_Rim", 1)
    )
    folder.add("unity4.mat", unity_yaml((21, 1, text)))
    hues = [main_hue(folder.picture(name)) for name in ("paint.mat", "old.mat", "unity4.mat")]
    assert hues == ["blue", "green", "red"]


def test_a_prefab_shows_its_model_in_its_own_material(folder):
    folder.add("box.fbx", models.fbx())
    folder.add("box.fbx.meta", unity_meta(guid("box")))
    folder.add("box.prefab", unity_prefab(guid("box"), guid("paint")))
    assert main_hue(folder.picture("box.prefab")) == main_hue(folder.picture("thing.prefab")) == "blue"


def test_a_scene_shows_its_prefabs_where_they_stand(folder):
    def instance(number, height):
        change = f"{{target: {{fileID: 2}}, propertyPath: m_LocalPosition.y, value: {height}}}"
        changes = f"{{m_TransformParent: {{fileID: 0}}, m_Modifications: [{change}]}}"
        source = unity_pointer(guid("thing"))
        return 1001, number, f"PrefabInstance:\n  m_Modification: {changes}\n  m_SourcePrefab: {source}"

    folder.add("thing.prefab.meta", unity_meta(guid("thing")))
    folder.add("level.unity", unity_yaml(instance(1, 0), instance(2, 20)))
    left, top, right, bottom = folder.picture("level.unity").getbbox()
    assert bottom - top > 10 * (right - left)


def test_unitys_own_ui_components_are_not_missed(folder):
    image = "  m_Script: {fileID: 11500000, guid: fe87c0e1cc204ed48ad3b37840f39efc, type: 3}\n"
    assert folder.add("hud.prefab", f"%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n{image}").references == []


RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def slice_sheet(folder, table="", ids=(5, 7)):
    sprites = "".join(
        f"    - {{name: s{n}, rect: {{x: {8 * n}, y: 0, width: 8, height: 8}}, internalID: {ids[n]}}}\n"
        for n in range(2)
    )
    importer = f"{table}  spriteMode: 2\n  spritePixelsToUnits: 8\n  spriteSheet:\n    sprites:\n{sprites}"
    folder.add("sheet.png.meta", f"fileFormatVersion: 2\nguid: {guid('sheet')}\nTextureImporter:\n{importer}")


@pytest.mark.parametrize(
    ("table", "ids"),
    [
        ("", (5, 7)),
        ("  fileIDToRecycleName:\n    7: s1\n", (0, 0)),
        ("  internalIDToNameTable:\n  - first:\n      213: 7\n    second: s1\n", (0, 0)),
    ],
)
def test_a_tile_shows_its_own_part_of_the_sheet(folder, table, ids):
    slice_sheet(folder, table, ids)
    tile = f"MonoBehaviour:\n  m_Sprite: {unity_pointer(guid('sheet'), 7)}\n  m_ColliderType: 1"
    assert folder.add("water.asset", unity_yaml((114, 1, tile))).asset_class == "tile"
    assert folder.picture("water.asset").getcolors() == [(64, BLUE)]
    folder.add("sheet.png.meta", f"fileFormatVersion: 2\nguid: {guid('sheet')}\nTextureImporter: {{")
    assert folder.picture("water.asset").size == (16, 8)


def test_a_prefab_shows_its_sprites_in_place_and_in_order(folder):
    def part(number, sprite, order, place):
        owner, shown = f"m_GameObject: {{fileID: {number}}}", unity_pointer(guid("sheet"), sprite)
        return [
            (4, number + 1, f"Transform: {{{owner}, m_Father: {{fileID: 1}}, m_LocalPosition: {place}}}"),
            (212, number + 2, f"SpriteRenderer: {{{owner}, m_Sprite: {shown}, m_SortingOrder: {order}}}"),
        ]

    slice_sheet(folder)
    parts = [*part(10, 5, 1, "{x: 0.5, y: 0.5, z: 0}"), *part(20, 7, 0, "{x: 0, y: 0, z: 0}")]
    folder.add("hero.prefab", unity_yaml(*parts))
    picture = folder.picture("hero.prefab")
    assert [picture.getpixel(at) for at in ((11, 0), (6, 6), (0, 11))] == [RED, RED, BLUE]
