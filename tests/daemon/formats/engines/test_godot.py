import json
import struct
import subprocess

import pytest

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines import scripts
from assetkeep_daemon.formats.engines.godot import resources, sidecars
from assetkeep_daemon.formats.engines.identity import ITSELF, derived_uid, godot_number, godot_uid
from tests.daemon.formats.engines.samples import SAMPLES, main_hue
from tests.harness import models
from tests.harness.engines import godot_binary, godot_import, godot_resource, godot_scene
from tests.harness.needs import program


def at(path, uid="", optional=False):
    return Reference(path, uid, "godot", optional)


def test_a_scene_gives_its_uid_references_and_animations(folder):
    body = r"""[sub_resource type="GDScript" id="a"]
script/source = "var x = preload(\"res://inner.png\")
[node name=\"not a node\"]"

[sub_resource type="AnimationLibrary" id="b"]
_data = {
&"RESET": SubResource("c"),
&"walk": SubResource("d")
}

[node name="Root" type="Node3D"]
next_level = "uid://level2"
"""
    found = folder.add(
        "a.tscn", godot_scene(("res://a b.glb", "uid://b1"), "../up.gd", uid="uid://me", body=body)
    )
    assert found.uid == "uid://me"
    assert found.references == [
        at("a b.glb", "uid://b1"),
        Reference("../up.gd"),
        at("inner.png", optional=True),
        at("", "uid://level2", optional=True),
    ]
    assert found.facts == {"class": "PackedScene", "godot_version": 4, "nodes": 1, "animations": ["walk"]}


def test_a_resource_is_typed_by_its_class(folder):
    assert folder.found["paint.material"].uid == "uid://paint"
    assert folder.add("a.tres", godot_resource()).file_type == "material"
    assert folder.add("b.res", godot_binary(kind="BoxShape3D")).file_type == "other"
    mesh = folder.found["mesh.tres"]
    assert (mesh.file_type, mesh.facts["triangles"], mesh.facts["size_metres"]) == ("model", 1, [1, 2, 0])


def test_a_uid_can_be_dropped_and_a_path_keeps_its_inner_id():
    scene = godot_scene(("res://a.tscn::3", "uid://b1"))
    assert resources.rewrite(scene, {at("a.tscn", "uid://b1"): at("b.tscn")}) == godot_scene(
        "res://b.tscn::3"
    )


@pytest.mark.parametrize("build", [godot_scene, godot_resource, godot_binary])
def test_a_copy_takes_a_uid_of_its_own(build):
    new = derived_uid("uid://old", "props/a")
    assert new == godot_uid(godot_number(new)) != derived_uid("uid://old", "props/b")
    assert resources.rewrite(build(uid="uid://old"), {ITSELF: at("a", new)}) == build(uid=new)


@pytest.mark.parametrize("compressed", [False, True])
def test_a_binary_rewrite_mends_the_offsets(compressed):
    data = godot_binary(("res://a.png", "uid://b1"), note="res://n.ogg", compressed=compressed)
    long = "far/" * 2000 + "a.png"
    changes = {at("a.png", "uid://b1"): at(long, "uid://c2"), at("n.ogg", optional=True): at("sub/n.ogg")}
    document = resources.parse(resources.rewrite(data, changes))
    expected = {
        "note": "res://sub/n.ogg",
        "albedo_color": (1, 0, 0, 1),
        "albedo_texture": at(long, "uid://c2"),
    }
    assert document.main.properties == document.inner["0"].properties == expected


def test_a_resource_that_expands_without_end_is_refused(folder):
    assert "expands" in folder.add("a.res", b"RSCC" + struct.pack("<3I", 2, 4096, 2**31)).problem


def test_sidecars_follow_their_file(folder):
    found = folder.found["sheet.png.import"]
    assert (found.uid, found.references) == ("uid://sheet", [at("bump.png", optional=True)])
    changes = {ITSELF: at("art/new.png", "uid://new"), found.references[0]: at("art/bump.png")}
    expected = godot_import("res://art/new.png", "uid://new", 'normal="res://art/bump.png"')
    assert sidecars.rewrite(SAMPLES["sheet.png.import"], changes) == expected
    assert folder.add("a.gd.uid", "uid://abc\n").uid == "uid://abc"
    assert sidecars.rewrite(b"uid://abc\n", changes) == b"uid://new\n"


@pytest.mark.parametrize(
    ("code", "references"),
    [
        ("var a = preload('../a.tscn')  # preload(\"res://old.png\")", [Reference("../a.tscn")]),
        ('load("res://a.png"); load("user://save.res"); print("it\'s")', [at("a.png")]),
        ('load("res://levels/" + name); load("res://level_%d.tscn" % n)', []),
        ('const NEXT = "res://b.tscn"', [at("b.tscn", optional=True)]),
        ('GD.Load<Texture2D>("uid://abc"); // "res://no.png"', [at("", "uid://abc")]),
        (
            '#include "res://n.gdshaderinc"\n#include "m.gdshaderinc"',
            [at("n.gdshaderinc"), Reference("m.gdshaderinc")],
        ),
        ('#include "UnityCG.cginc"', [Reference("UnityCG.cginc", optional=True)]),
    ],
)
def test_what_a_script_needs(code, references):
    assert scripts.references(code.encode()) == references


def test_a_new_path_cannot_end_a_scripts_string():
    assert (
        scripts.rewrite(b"load('res://a.png')", {at("a.png"): at("jo's/a.png")})
        == rb"load('res://jo\'s/a.png')"
    )


def test_materials_meshes_and_sprites_are_drawn(folder):
    assert [main_hue(folder.picture(name)) for name in ("paint.material", "mesh.tres")] == ["red", "red"]
    assert folder.picture("sprite.tscn").getpixel((15, 7)) == (0, 0, 255, 255)


def test_a_scene_shows_its_instances_where_they_stand(folder):
    folder.add("box.fbx", models.fbx(colour=(0, 1, 0)))
    folder.add("inner.tscn", godot_scene("res://box.fbx", "res://outer.tscn"))
    body = """[node name="Root" type="Node3D"]

[node name="Low" parent="." groups=["a", "b"] instance=ExtResource("1")]

[node name="High" parent="." instance=ExtResource("1")]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 0)

[node name="Hidden" type="CSGBox3D" parent="."]
visible = false
size = Vector3(50, 50, 50)"""
    folder.add("outer.tscn", godot_scene("res://inner.tscn", body=body))
    picture = folder.picture("outer.tscn")
    left, top, right, bottom = picture.getbbox()
    assert main_hue(picture) == "green"
    assert bottom - top > 3 * (right - left)


SAVE = """extends SceneTree
func _init():
    var paint = SpatialMaterial.new()
    paint.albedo_color = Color(0, 0, 1)
    ResourceSaver.save("res://paint.tres", paint)
    var root = Spatial.new()
    var child = MeshInstance.new()
    child.mesh = CubeMesh.new()
    child.material_override = load("res://paint.tres")
    root.add_child(child)
    child.owner = root
    var scene = PackedScene.new()
    scene.pack(root)
    ResourceSaver.save("res://plain.scn", scene)
    ResourceSaver.save("res://packed.scn", scene, ResourceSaver.FLAG_COMPRESS)
    quit()
"""
LOAD = """extends SceneTree
func _init():
    for name in ["plain", "packed"]:
        print("uses ", load("res://" + name + ".scn").instance().get_child(0).material_override.resource_path)
    quit()
"""


def test_godot_loads_the_binary_scenes_that_it_saved_after_a_rewrite(folder):
    def run(script):
        folder.add("run.gd", script)
        command = [program("godot3-server"), "--path", folder.root, "-s", "run.gd"]
        return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout

    folder.add("project.godot", "config_version=4\n")
    run(SAVE)
    folder.add("a longer way/paint.tres", (folder.root / "paint.tres").read_bytes())
    for name in ("plain.scn", "packed.scn"):
        data = (folder.root / name).read_bytes()
        folder.add(name, resources.rewrite(data, {at("paint.tres"): at("a longer way/paint.tres")}))
        assert main_hue(folder.picture(name)) == "blue"
    assert run(LOAD).count("uses res://a longer way/paint.tres") == 2


def test_a_binary_animation_is_not_taken_for_unitys(folder):
    found = folder.add("walk.anim", godot_binary("res://step.wav", kind="Animation"))
    assert (found.problem, found.facts["class"], found.references) == ("", "Animation", [at("step.wav")])


def test_a_material_takes_the_colour_of_its_noise(folder):
    body = """[sub_resource type="Gradient" id="1"]
colors = PackedColorArray(0, 0.4, 0, 1, 0.1, 0.9, 0.1, 1)
[sub_resource type="NoiseTexture2D" id="2"]
color_ramp = SubResource("1")
[resource]
albedo_texture = SubResource("2")
"""
    folder.add("grass.tres", godot_resource(body=body))
    assert main_hue(folder.picture("grass.tres")) == "green"


@pytest.mark.parametrize(("metres", "hue"), [(10, "blue"), (1000, "red")])
def test_a_scene_that_starts_hidden_is_drawn_without_a_vast_ground(folder, metres, hue):
    parts = [
        ("PlaneMesh", f"Vector2({metres}, {metres})", "0, 0, 1"),
        ("BoxMesh", "Vector3(1, 1, 1)", "1, 0, 0"),
    ]
    inner, nodes = "", '[node name="Root" type="Node3D"]\nvisible = false\n'
    for kind, size, colour in parts:
        inner += f'[sub_resource type="StandardMaterial3D" id="m{kind}"]\nalbedo_color = Color({colour}, 1)\n'
        inner += f'[sub_resource type="{kind}" id="{kind}"]\nsize = {size}\n'
        inner += f'material = SubResource("m{kind}")\n'
        nodes += f'[node name="{kind}" type="MeshInstance3D" parent="."]\nmesh = SubResource("{kind}")\n'
    folder.add("yard.tscn", godot_scene(body=inner + nodes))
    assert main_hue(folder.picture("yard.tscn")) == hue


def test_a_sprite_that_lies_flat_in_space_is_seen_from_above(folder):
    body = """[node name="Mark" type="Sprite3D"]
transform = Transform3D(1, 0, 0, 0, -4e-08, -1, 0, 1, -4e-08, 0, 0, 0)
texture = ExtResource("1")
"""
    folder.add("mark.tscn", godot_scene("res://sheet.png", body=body))
    assert folder.picture("mark.tscn").size == (16, 8)


def test_a_scene_changes_the_nodes_of_its_instances(folder):
    body = '[node name="Root" type="Node2D"]\n[node name="Skin" type="Sprite2D" parent="."]'
    folder.add("base.tscn", godot_scene(body=body))
    body = """[sub_resource type="AtlasTexture" id="a"]
atlas = ExtResource("2")
region = Rect2(8, 0, 8, 8)
[node name="Root" type="Node2D"]
[node name="Ghost" parent="." instance=ExtResource("1")]
[node name="Skin" parent="Ghost" index="0"]
texture = SubResource("a")"""
    folder.add("ghost.tscn", godot_scene("res://base.tscn", "res://sheet.png", body=body))
    assert folder.picture("ghost.tscn").getcolors() == [(64, (0, 0, 255, 255))]


@pytest.mark.parametrize(
    ("part", "change", "hue"),
    [
        ("Big_001", 'material_override = ExtResource("2")', "red"),
        ("Small", 'material_override = ExtResource("2")', "green"),
        ("Big_001", "visible = false", "green"),
    ],
)
def test_a_change_to_one_part_of_a_model_leaves_the_others(folder, part, change, hue):
    nodes = [{"mesh": 0, "name": "Big.001", "scale": [9, 9, 9]}, {"mesh": 0, "name": "Small"}]
    document = models.gltf_document(colour=(0, 1, 0, 1), nodes=nodes, scenes=[{"nodes": [0, 1]}])
    folder.add("pair.gltf", json.dumps(document))
    body = f'[node name="Root" instance=ExtResource("1")]\n[node name="{part}" parent="."]\n{change}'
    folder.add("pair.tscn", godot_scene("res://pair.gltf", "res://paint.material", body=body))
    assert main_hue(folder.picture("pair.tscn")) == hue


def test_a_model_has_the_scale_of_its_import(folder):
    folder.add("huge.glb", models.glb(size=(100, 100, 100), colour=(0, 1, 0, 1)))
    folder.add("small.glb", models.glb(colour=(1, 0, 0, 1)))
    folder.add("huge.glb.import", godot_import("res://huge.glb", "uid://huge", "nodes/root_scale=0.001"))
    folder.add("both.tscn", godot_scene("res://huge.glb", "res://small.glb"))
    assert main_hue(folder.picture("both.tscn")) == "red"


def test_a_tile_map_of_godot_3(folder):
    scene = """[gd_scene format=2]
[ext_resource path="res://sheet.png" type="Texture" id=1]
[sub_resource type="TileSet" id=1]
0/texture = ExtResource( 1 )
0/region = Rect2( 0, 0, 16, 8 )
0/tile_mode = 2
0/autotile/tile_size = Vector2( 8, 8 )
[node name="Map" type="TileMap"]
tile_set = SubResource( 1 )
cell_size = Vector2( 8, 8 )
format = 1
tile_data = PoolIntArray( -65536, 0, 1, 0, 0, 0 )
"""
    folder.add("map.tscn", scene)
    picture = folder.picture("map.tscn")
    assert [picture.getpixel((4, y))[:3] for y in (4, 12)] == [(0, 0, 255), (255, 0, 0)]


def test_a_resource_shows_the_model_or_the_font_that_it_holds(folder):
    body = '[resource]\nheld = ExtResource("1")'
    folder.add("box.glb", models.glb(colour=(0, 1, 0, 1)))
    folder.add("item.tres", godot_resource("res://box.glb", kind="Resource", body=body))
    assert main_hue(folder.picture("item.tres")) == "green"
    font = next(name for name in SAMPLES if name.endswith(".fnt"))
    folder.add("title.tres", godot_resource(f"res://{font}", kind="FontVariation", body=body))
    assert folder.picture("title.tres") == folder.picture(font) is not None
