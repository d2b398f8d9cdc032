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
