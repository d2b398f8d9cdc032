import struct

from assetkeep_daemon.formats.base import Reference
from tests.daemon.formats.engines.samples import SAMPLES, main_hue
from tests.harness.engines import uasset


def test_a_package_names_what_it_needs_but_not_the_engine_or_itself(folder):
    imports, soft = ("/Game/Wood", "/Script/Engine", "/Engine/Grid"), ("/Tools/Icon", "/Game/Props/Crate")
    tags = {"Triangles": "194", "ApproxSize": "100x200x300"}
    found = folder.add("Crate.uasset", uasset("/Game/Props/Crate", *imports, soft=soft, tags=tags))
    assert found.references == [Reference(name, anchor="unreal") for name in ("/Game/Wood", "/Tools/Icon")]
    assert found.file_type == "model"
    assert found.facts == {
        "engine_version": "5.3",
        "package": "/Game/Props/Crate",
        "class": "StaticMesh",
        "triangles": 194,
        "size_metres": [1, 3, 2],
    }


def test_the_thumbnail_has_red_and_blue_put_right(folder):
    assert main_hue(folder.picture("Barrel.uasset")) == "red"


def test_a_map_without_a_thumbnail_shows_its_main_model(folder):
    folder.add("Town.umap", uasset("/Game/Town", "/Game/Barrel", kind="World"))
    assert folder.picture("Town.umap") is None
    thumbnail = folder.picture("sheet.xml").crop((0, 0, 8, 8))
    folder.add("Barrel.uasset", uasset("/Game/Barrel", tags={"Triangles": "9"}, thumbnail=thumbnail))
    assert main_hue(folder.picture("Town.umap")) == "blue"


def test_a_cooked_package_says_so(folder):
    data = SAMPLES["Barrel.uasset"]
    assert "cooked" in folder.add("a.uasset", data[:12] + struct.pack("<2i", 0, 0) + data[20:]).problem
