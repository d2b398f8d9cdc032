import struct

import numpy as np
import pytest

from assetkeep_daemon.formats import base, reading
from assetkeep_daemon.render import scene
from tests.daemon.formats.models.library import facts, linked, saved
from tests.harness import models

SIZE, Z_UP_SIZE = (1, 2, 3), (1, 3, 2)
BOXES = {
    "box.gltf": models.gltf("absent.bin", size=SIZE),
    "box.GLB": models.glb(size=SIZE),
    "box.obj": models.obj(size=SIZE),
    "box.fbx": models.fbx(size=SIZE),
    "wide.fbx": models.fbx(size=SIZE, version=7700),
    "text.fbx": models.fbx(size=SIZE, binary=False),
    "z_up.fbx": models.fbx(size=Z_UP_SIZE, up=2),
    "turned.fbx": models.fbx(
        size=(3, 1, 1), placement={"Lcl Rotation": (0.0, 90, 0), "Lcl Scaling": (1.0, 2, 1)}
    ),
    "box.dae": models.dae(size=SIZE),
    "centimetres.dae": models.dae(size=(100, 300, 200), up="Z_UP", metres=0.01),
    "box.stl": models.stl(size=Z_UP_SIZE),
    "text.stl": models.stl(size=Z_UP_SIZE, binary=False),
    "text.ply": models.ply(size=SIZE),
    "little.ply": models.ply(size=SIZE, form="binary_little_endian"),
    "mixed.ply": models.ply(
        size=SIZE, form="binary_big_endian", faces=[*models.QUADS[:5], *models.TRIANGLES[10:]]
    ),
    "box.blend": models.blend(size=Z_UP_SIZE),
    "new.blend": models.blend(size=Z_UP_SIZE, version=500),
}
TEXT_BOXES = ["box.gltf", "box.obj", "text.fbx", "box.dae", "text.stl", "text.ply"]


def shape(folder, name, data):
    found = facts(folder, {name: data})
    return found["triangles"], tuple(found["size_metres"])


@pytest.mark.parametrize("name", BOXES)
def test_every_format_measures_the_same_box(tmp_path, name):
    assert shape(tmp_path, name, BOXES[name]) == (12, SIZE)


@pytest.mark.parametrize("name", TEXT_BOXES)
def test_text_as_windows_saves_it(tmp_path, name):
    assert shape(tmp_path, name, b"\xef\xbb\xbf" + BOXES[name].replace(b"\n", b" \r\n")) == (12, SIZE)


@pytest.mark.parametrize(
    "faces",
    [
        "f 1 2 3 4",
        "f -4 -3 -2 -1",
        "f 1//1 2//1 3//1\n\tf\t1/1/1  3/1 4 # last",
        "f 1 2 \\\n3 4",
        "l 1 2\nf 1/ 2/ 3/ 4/",
    ],
)
def test_obj_faces(tmp_path, faces):
    text = f"v 0 0 0\nv 2 0 0 1.0\nvt 0\nvn 0 0 1\nv 2 1e0 0\nv 0 1,0 0\n{faces}\nv 9 9 9"
    assert shape(tmp_path, "a.obj", text.encode()) == (2, (2, 1, 0))


def test_gltf_counts_each_use_of_a_mesh_in_its_place(tmp_path):
    nodes = [
        {"children": [1, 2], "scale": [2, 2, 2]},
        {"mesh": 0},
        {"mesh": 0, "translation": [3, 0, 0]},
        {"mesh": 0},
    ]
    assert shape(tmp_path, "a.glb", models.glb(nodes=nodes)) == (24, (8, 2, 2))


def test_animations_are_named_and_searchable(tmp_path):
    data = models.glb(animations=[{"name": "Walk\n"}, {}], skins=[{"joints": [0]}])
    found = reading.inspect(saved(tmp_path, {"a.glb": data}))
    assert (found.facts["animations"], found.facts["rigged"]) == (["Walk", "Animation 2"], True)
    assert "Walk" in found.text


@pytest.mark.parametrize(("curves", "expected"), [(1, ["Run"]), (0, [])])
def test_an_fbx_stack_is_an_animation_only_if_something_moves(tmp_path, curves, expected):
    records = models.fbx_records()
    records[2][2].append(("AnimationStack", [7, "AnimStack::Armature|Run", ""], []))
    records[2][2].extend([("AnimationCurve", [8, "AnimCurve::", ""], [])] * curves)
    assert facts(tmp_path, {"a.fbx": models.fbx_binary(records)})["animations"] == expected


def test_fbx_6_keeps_geometry_in_the_model(tmp_path):
    text = """; FBX 6.1.0 project file
        Objects:  {
            Model: "Model::Sail", "Mesh" {
                Properties60:  { Property: "Lcl Scaling", "Lcl Scaling", "A+",100,100,100 }
                Shading: T
                Vertices: 0,0,0,2,0,0
                    ,0,1,0
                PolygonVertexIndex: 0,1,-3
                Edges: 0,1,2
            }
        }
        Connections:  { Connect: "OO", "Model::Sail", "Model::Scene" }"""
    assert shape(tmp_path, "a.fbx", text.encode()) == (1, (2, 1, 0))


def test_vox_counts_only_bare_faces_and_follows_its_nodes(tmp_path):
    assert shape(tmp_path, "a.vox", models.vox(size=(2, 3, 4))) == (104, (0.2, 0.4, 0.3))
    quarter_turn = struct.pack("<7i", 0, 0, 1, -1, 0, 1, 1) + b"\2\0\0\0_r\2\0\0\x0017"
    nodes = models.vox_chunk(b"nTRN", quarter_turn) + models.vox_chunk(
        b"nSHP", struct.pack("<5i", 1, 0, 1, 0, 0)
    )
    assert shape(tmp_path, "a.vox", models.vox(size=(2, 3, 4), extra=nodes)) == (104, (0.3, 0.4, 0.2))


def test_a_size_that_is_no_number_is_left_out(tmp_path):
    assert "size_metres" not in facts(tmp_path, {"a.stl": models.stl(size=(np.nan, 1, 1))})


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("loop.glb", models.glb(nodes=[{"children": [0] * 1000}]), "loop"),
        ("short.glb", models.glb()[:200], "cut short"),
        ("short.fbx", models.fbx()[:900], "cut short"),
        ("short.stl", models.stl()[:200], "cut short"),
        ("short.ply", models.ply(form="binary_little_endian")[:-9], "cut short"),
        ("short.blend", models.blend()[:200], "cut short"),
        ("main.obj", b"\x64\x86\x07\0" + bytes(99), "compilers"),
        ("picture.fbx", models.png(), "not an FBX"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_has_a_reason(tmp_path, name, data, reason):
    assert reason in reading.inspect(saved(tmp_path, {name: data})).problem


def test_limits_refuse_by_name(tmp_path, monkeypatch):
    path = saved(tmp_path, {"a.obj": models.obj()})
    monkeypatch.setattr(scene, "MAX_TRIANGLES", 11)
    assert "more than 11 triangles" in reading.inspect(path).problem
    monkeypatch.setattr(base, "MAX_READ_BYTES", 100)
    assert "larger than 100 bytes" in reading.inspect(path).problem


def test_drawing_a_gltf_measures_a_turned_part_by_the_vertices_in_its_bin(tmp_path):
    buffer = bytearray(models.gltf_buffer())
    corners = np.frombuffer(buffer, "<f4", 24).reshape(8, 3)
    corners[:, 2] = corners[:, 0]
    turned = [{"mesh": 0, "rotation": [0, np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]}]
    corners[corners[:, 1] > 0, 2] *= 0.5
    path = saved(tmp_path, {"a.gltf": models.gltf("a.bin", nodes=turned), "a.bin": buffer})
    assert reading.draw(linked(path)).facts["size_metres"] == pytest.approx([1.414, 1, 0.354], abs=0.001)


def test_a_gltf_tells_who_made_it(tmp_path):
    asset = {"version": "2.0", "copyright": "Jo", "extras": {"license": "CC-BY-4.0", "author": {"id": 1}}}
    found = facts(tmp_path, {"a.glb": models.glb(asset=asset)})
    assert (found["copyright"], found["license"], "author" in found) == ("Jo", "CC-BY-4.0", False)
