import json
import struct

import DracoPy
import meshopt
import numpy as np
import pytest
from PIL import Image

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Reference, Source
from assetkeep_daemon.formats.models import textures
from assetkeep_daemon.formats.models.loading import load_scene
from assetkeep_daemon.formats.registry import format_of
from assetkeep_shared.errors import Unreadable
from tests.daemon.formats.models.library import BLUE, GREEN, RED, linked, main_channel, picture, saved
from tests.harness import engines, models

_halves = Image.new("RGB", (8, 8), BLUE)
_halves.paste(RED, (0, 0, 8, 4))
RED_OVER_BLUE = models.encoded(_halves)
TOP, BOTTOM = (0, 0, 256, 90), (0, 190, 256, 256)

TEXTURED = {
    "gltf": {"a.gltf": models.gltf("a b.bin", "maps/t.png"), "a b.bin": models.gltf_buffer()},
    "glb": {"a.glb": models.glb("maps/t.png")},
    "obj": {"a.obj": models.obj("maps/a.mtl"), "maps/a.mtl": models.mtl("-bm 1 t.png")},
    "fbx": {"a.fbx": models.fbx("maps\\t.png")},
    "text fbx": {"a.fbx": models.fbx("maps/t.png", binary=False)},
    "dae": {"a.dae": models.dae("maps/t.png")},
}
EMBEDDED = {
    "embedded glb": {"a.glb": models.glb(RED_OVER_BLUE)},
    "embedded fbx": {"a.fbx": models.fbx("gone.png", embedded=RED_OVER_BLUE)},
    "embedded text fbx": {"a.fbx": models.fbx("gone.png", embedded=RED_OVER_BLUE, binary=False)},
}
COLOURED = {
    "glb": {"a.glb": models.glb(colour=(0.02, 0.6, 0.02, 1))},
    "obj": {"a.obj": models.obj("a.mtl"), "a.mtl": models.mtl(colour=(0.1, 0.8, 0.1))},
    "obj vertices": {"a.obj": b"v 0 0 0 0 1 0\nv 1 0 0 0 1 0\nv 0 1 0 0 1 0\nf 1 2 3"},
    "fbx": {"a.fbx": models.fbx(colour=(0.1, 0.8, 0.1))},
    "dae": {"a.dae": models.dae(colour=(0.1, 0.8, 0.1))},
    "ply": {"a.ply": models.ply(colour=GREEN)},
    "points": {"a.ply": models.ply(colour=GREEN, faces=[])},
    "vox": {"a.vox": models.vox(colour=GREEN)},
}


@pytest.mark.parametrize("kind", TEXTURED | EMBEDDED)
def test_textures_are_upright(tmp_path, kind):
    image = picture(tmp_path, (TEXTURED | EMBEDDED)[kind] | {"maps/t.png": RED_OVER_BLUE})
    assert (image.mode, image.size) == ("RGBA", (256, 256))
    assert (main_channel(image, TOP), main_channel(image, BOTTOM)) == (0, 2)


@pytest.mark.parametrize("kind", TEXTURED)
@pytest.mark.parametrize("texture", [{}, {"maps/t.png": b"not an image"}], ids=["missing", "damaged"])
def test_a_model_without_its_texture_is_grey(tmp_path, kind, texture):
    image = picture(tmp_path, TEXTURED[kind] | texture)
    assert main_channel(image) is None
    assert 80 < image.getpixel((100, 150))[0] < 200


@pytest.mark.parametrize("kind", TEXTURED)
def test_a_file_that_the_library_did_not_offer_is_not_opened(tmp_path, kind):
    source = linked(saved(tmp_path, TEXTURED[kind]))
    saved(tmp_path, {"maps/t.png": RED_OVER_BLUE})
    assert [mesh.material.colour_map for mesh in load_scene(source).meshes] == [None]


@pytest.mark.parametrize("kind", COLOURED)
def test_colours(tmp_path, kind):
    assert main_channel(picture(tmp_path, COLOURED[kind])) == 1


def test_one_colour_looks_the_same_however_a_format_stores_it(tmp_path):
    picked, light = (0.8, 0.4, 0.2), (0.604, 0.133, 0.033)
    ways = [
        {"a.glb": models.glb(colour=(*light, 1))},
        {"a.glb": models.glb(models.png((204, 102, 51)))},
        {"a.obj": models.obj("a.mtl"), "a.mtl": models.mtl(colour=picked)},
        {"a.obj": models.obj("a.mtl"), "a.mtl": b"# Blender MTL File\n" + models.mtl(colour=light)},
        {"a.ply": models.ply(colour=(204, 102, 51))},
    ]
    tops = np.array([picture(tmp_path, files).getpixel((128, 50))[:3] for files in ways])
    assert np.ptp(tops, axis=0).max() <= 2
    assert np.abs(tops[0] - (204, 102, 51)).max() < 15


def test_a_changed_texture_is_drawn_afresh(tmp_path):
    for channel, colour in enumerate((RED, GREEN)):
        assert (
            main_channel(picture(tmp_path, {"a.glb": models.glb("t.png"), "t.png": models.png(colour)}))
            == channel
        )


def test_many_textures_are_decoded_small(monkeypatch):
    monkeypatch.setattr(textures, "MAX_TEXTURE_BYTES", 1)
    held = [textures.texture_from(models.png((7, 7, shade), 300)) for shade in range(2)]
    assert held[1].width == 128
    monkeypatch.undo()
    assert textures.texture_from(models.png((7, 7, 1), 300)).width == 300


def test_a_missing_buffer_is_named(tmp_path):
    with pytest.raises(Unreadable, match=r"box\.bin, which is missing"):
        reading.draw(Source(saved(tmp_path, {"a.gltf": models.gltf("box.bin")})))


def as_gltf(document):
    return {"a.gltf": json.dumps(document).encode()}


def add_buffer(document, data):
    document["buffers"].append({"uri": models.data_uri(data), "byteLength": len(data)})
    document["bufferViews"].append({"buffer": len(document["buffers"]) - 1, "byteLength": len(data)})
    return len(document["bufferViews"]) - 1


def add_accessor(document, rows, kind):
    view = add_buffer(document, rows.tobytes())
    component = 5126 if rows.dtype == np.float32 else 5121
    document["accessors"].append(
        {"bufferView": view, "componentType": component, "count": len(rows), "type": kind}
    )
    return len(document["accessors"]) - 1


def bounds(folder, document):
    points = np.concatenate(
        [mesh.positions for mesh in load_scene(Source(saved(folder, as_gltf(document)))).meshes]
    )
    return np.round([points.min(axis=0), points.max(axis=0)], 2).tolist()


def test_draco(tmp_path):
    document = models.gltf_document()
    view = add_buffer(document, DracoPy.encode(models.CORNERS * 4, models.TRIANGLES))
    packed = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    document["meshes"][0]["primitives"][0]["extensions"] = packed
    assert bounds(tmp_path, document) == [[-2] * 3, [2] * 3]


def test_meshopt(tmp_path):
    document = models.gltf_document()
    view = add_buffer(document, meshopt.encode_gltf_buffer((models.CORNERS * 4).astype("f4"), "ATTRIBUTES"))
    packed = document["bufferViews"][view] | {"count": 8, "byteStride": 12, "mode": "ATTRIBUTES"}
    document["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": packed}
    assert bounds(tmp_path, document) == [[-2] * 3, [2] * 3]


def test_a_skinned_mesh_follows_its_joints_and_not_its_node(tmp_path):
    nodes = [{"mesh": 0, "skin": 0, "scale": [9, 9, 9], "children": []}, {"translation": [0, 2, 0]}]
    document = models.gltf_document(nodes=nodes, scenes=[{"nodes": [0, 1]}], skins=[{"joints": [1]}])
    document["meshes"][0]["primitives"][0]["attributes"] |= {
        "JOINTS_0": add_accessor(document, np.zeros((8, 4), "u1"), "VEC4"),
        "WEIGHTS_0": add_accessor(document, np.tile(np.float32([1, 0, 0, 0]), (8, 1)), "VEC4"),
    }
    assert bounds(tmp_path, document) == [[-0.5, 1.5, -0.5], [0.5, 2.5, 0.5]]


def test_sparse_values_and_instances(tmp_path):
    document = models.gltf_document()
    document["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": add_buffer(document, b"\7"), "componentType": 5121},
        "values": {"bufferView": add_buffer(document, struct.pack("<3f", 0, 3, 0))},
    }
    places = add_accessor(document, np.float32([[0, 0, 0], [5, 0, 0]]), "VEC3")
    document["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}
    assert bounds(tmp_path, document) == [[-0.5] * 3, [5.5, 3, 0.5]]


def test_an_animation_without_a_mesh_shows_its_bones(tmp_path):
    nodes = [{"children": [1]}, {"translation": [0, 1, 0]}]
    left, top, right, bottom = picture(
        tmp_path, {"a.glb": models.glb(nodes=nodes, meshes=[], animations=[{}])}
    ).getbbox()
    assert bottom - top > 3 * (right - left)


def test_a_collision_hull_does_not_hide_its_model(tmp_path):
    nodes = [{"children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "name": "UCX_Box", "scale": [3, 2, 2]}]
    hulled, bare = (picture(tmp_path, {"a.glb": data}) for data in (models.glb(nodes=nodes), models.glb()))
    assert hulled.tobytes() == bare.tobytes()


def test_blend_shows_its_embedded_picture_unless_we_can_draw_it(tmp_path):
    embedded = _halves.convert("RGBA")
    assert (
        picture(tmp_path, {"a.blend": models.blend(size=None, picture=embedded)}).tobytes()
        == embedded.tobytes()
    )
    assert picture(tmp_path, {"a.blend": models.blend(picture=embedded)}).size == (256, 256)


@pytest.mark.parametrize(("name", "channel"), [("Paint", 2), ("Other", 0)])
def test_a_unity_project_may_replace_a_material_by_name(tmp_path, name, channel):
    guid = "1234567890abcdef" * 2
    meta = f"ModelImporter:\n  externalObjects:\n  - first:\n      name: {name}\n"
    meta += f"    second: {{fileID: 2100000, guid: {guid}, type: 2}}\n"
    files = {"a.fbx": models.fbx(colour=(1, 0, 0)), "a.fbx.meta": meta.encode()}
    path = saved(tmp_path, files | {"a.mat": engines.unity_material(colour=(0, 0, 1))})
    links = {f"{path}.meta": {Reference("", guid, "unity"): (tmp_path / "a.mat").as_posix()}}
    assert main_channel(format_of(path).reader.preview(Source(path, links))) == channel


def test_an_old_blend_wears_the_image_that_is_on_its_faces(tmp_path):
    files = {"a.blend": models.blend("t.png", version=279), "t.png": models.png(GREEN)}
    assert main_channel(picture(tmp_path, files), BOTTOM) == 1
