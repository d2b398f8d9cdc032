"""Which file a reference means, as get_asset shows it."""

import pytest

from tests.harness import engines, models
from tests.harness.engines import guid
from tests.harness.packages import guid_of, unitypackage_of, zip_of

RED, BLUE = models.png((255, 0, 0)), models.png((0, 0, 255))
ARTISTS = r"C:\Users\artist\Maps\wood.psd"


def needs(studio, pack, name):
    """The paths of the listed files that it needs, and what is missing."""
    details = studio.details(pack[name])
    paths = {number: path for path, number in pack.ids.items()}
    return {
        paths[found.id] for found in details.dependencies if found.id in paths
    }, details.missing_dependencies


@pytest.mark.parametrize(
    ("reference", "images", "expected"),
    [
        (ARTISTS, {"Textures/Wood.png": RED}, "Textures/Wood.png"),
        (ARTISTS, {"obj/wood.png": RED, "far/away/wood.psd": BLUE}, "far/away/wood.psd"),
        (ARTISTS, {"obj/wood.png": RED, "x/maps/wood.png": BLUE}, "x/maps/wood.png"),
        ("wood.png", {"obj/near/wood.png": RED, "far/away/wood.png": BLUE}, "obj/near/wood.png"),
        ("../TEX/Wood.PNG", {"tex/wood.png": RED, "obj/tex/wood.png": BLUE}, "tex/wood.png"),
        ("-s 2 2 1 -clamp on ../tex/old wood.png", {"tex/old wood.png": RED}, "tex/old wood.png"),
        ("e\u0301pe\u0301e.png", {"obj/\xe9p\xe9e.png": RED}, "obj/\xe9p\xe9e.png"),
        ("wood.png", {"a/wood.png": RED, "b/wood.png": RED}, "a/wood.png"),
        ("wood.png", {"a/wood.png": RED, "b/wood.png": BLUE}, None),
        ("wood.png", {"obj/wood.ogg": b"OggS", "obj/wood.old.png": RED}, None),
        ("wood.png", {"maps.zip": zip_of({"wood.png": RED})}, "maps.zip/wood.png"),
        ("wood.png", {"kit.zip": zip_of({"wood.png": RED, "other.stl": models.stl()})}, None),
    ],
)
def test_a_texture_is_hunted_for_within_the_pack(studio, reference, images, expected):
    pack = studio.pack({"obj/a.obj": models.obj("a.mtl"), "obj/a.mtl": models.mtl(reference)} | images)
    found, missing = needs(studio, pack, "obj/a.obj")
    assert (found, len(missing)) == (({expected}, 0) if expected else (set(), 1))


def test_the_hunt_stops_at_the_pack_but_an_exact_path_does_not(studio):
    files = {"kit/LICENSE": b"", "kit/a.glb": models.glb("wood.png"), "kit/b.glb": models.glb("../wood.png")}
    pack = studio.pack(files | {"wood.png": RED})
    assert needs(studio, pack, "kit/a.glb") == (set(), ["wood.png"])
    assert needs(studio, pack, "kit/b.glb") == ({"wood.png"}, [])


def test_another_models_buffer_is_not_taken_for_a_lost_one(studio):
    model = models.gltf("scene.bin")
    pack = studio.pack({"a/scene.gltf": model, "b/scene.gltf": model, "b/scene.bin": models.gltf_buffer()})
    assert needs(studio, pack, "a/scene.gltf") == (set(), ["scene.bin"])


def test_a_cycle_ends_and_users_are_direct(studio):
    pack = studio.pack(
        {
            "project.godot": b"",
            "a.tscn": engines.godot_scene("res://b.tscn"),
            "b.tscn": engines.godot_scene("res://a.tscn", "res://art/c.png", "res://lost.gd"),
            "art/c.png": RED,
            "other/c.png": BLUE,
        }
    )
    assert needs(studio, pack, "a.tscn") == ({"b.tscn", "art/c.png"}, ["res://lost.gd"])
    assert [user.name for user in studio.details(pack["art/c.png"]).used_by] == ["b.tscn"]
    assert studio.details(pack["other/c.png"]).used_by == []


def test_a_godot_uid_wins_over_a_stale_path(studio):
    pack = studio.pack(
        {
            "project.godot": b"",
            "a.tres": engines.godot_resource(("res://old.png", "uid://moved")),
            "old.png": BLUE,
            "art/LICENSE": b"",
            "art/new.png": RED,
            "art/new.png.import": engines.godot_import("res://art/new.png", "uid://moved"),
        }
    )
    assert needs(studio, pack, "a.tres") == ({"art/new.png"}, [])
    assert [user.name for user in studio.details(pack["art/new.png"]).used_by] == ["a.tres"]


def test_engine_paths_resolve_without_the_project_file(studio):
    pack = studio.pack(
        {
            "scenes/a.tscn": engines.godot_scene("res://addons/rocks/art/c.png"),
            "art/c.png": RED,
            "Meshes/SM_Rock.uasset": engines.uasset("/Game/Rocks/Meshes/SM_Rock", "/Game/Rocks/Paint/M_Rock"),
            "Paint/M_Rock.uasset": engines.uasset("/Game/Rocks/Paint/M_Rock", kind="Material"),
        },
        name="rocks v2",
    )
    assert needs(studio, pack, "scenes/a.tscn") == ({"art/c.png"}, [])
    assert needs(studio, pack, "Meshes/SM_Rock.uasset") == ({"Paint/M_Rock.uasset"}, [])


def test_a_guid_is_followed_through_sidecars_and_into_another_package(studio):
    pack = studio.pack(
        {
            "rock.fbx": models.fbx(),
            "rock.fbx.meta": engines.unity_meta(guid("rock"), guid("paint"), guid("lost")),
            "paint/LICENSE": b"",
            "paint/paint.mat": engines.unity_material(guid_of("Assets/moss.png")),
            "paint/paint.mat.meta": engines.unity_meta(guid("paint")),
            "maps.unitypackage": unitypackage_of({"Assets/moss.png": RED}),
        }
    )
    expected = {"paint/paint.mat", "maps.unitypackage/Assets/moss.png"}
    assert needs(studio, pack, "rock.fbx") == (expected, [f"guid:{guid('lost')} (in rock.fbx.meta)"])


def test_another_unreal_projects_game_folder_is_not_this_ones(studio):
    mesh = engines.uasset("/Game/SM_Rock", "/Game/M_Rock", "/Tools/M_Base")
    pack = studio.pack(
        {
            "One/One.uproject": b"{}",
            "One/Content/SM_Rock.uasset": mesh,
            "One/Plugins/Bought/Tools.uplugin": b"{}",
            "One/Plugins/Bought/Content/M_Base.uasset": engines.uasset("/Tools/M_Base"),
            "Two/Two.uproject": b"{}",
            "Two/Content/M_Rock.uasset": engines.uasset("/Game/M_Rock"),
        }
    )
    expected = {"One/Plugins/Bought/Content/M_Base.uasset"}, ["/Game/M_Rock"]
    assert needs(studio, pack, "One/Content/SM_Rock.uasset") == expected
