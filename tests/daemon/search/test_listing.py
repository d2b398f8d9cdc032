import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assetkeep_daemon.search.postings import page_of
from assetkeep_shared.operations.finding import Filters


def group_of(shelf, path):
    return [shelf.paths[one] for one in shelf.index.groups([shelf.ids[path]])[0]]


def test_variants_are_shown_by_the_best_format_that_passes(shelf):
    group = [
        "p/gltf/barrel.gltf.glb",
        "p/fbx/Barrel.fbx",
        "p/fbx(unity)/barrel.fbx",
        "p/OBJ format/barrel.obj",
    ]
    shelf.add(group[3], group[1], "p/OBJ format/barrel.mtl")
    shelf.add(group[2], group[0])
    assert group_of(shelf, group[3]) == group
    [hit] = shelf.search("barrel").hits
    assert [shelf.paths[one] for one in (hit.id, *hit.variant_ids)] == group
    assert shelf.found("barrel", extension="fbx") == [group[1]]
    shelf.update(group[0], removed=1)
    assert shelf.found("barrel") == [group[1]]


@pytest.mark.parametrize(
    "pair",
    [
        ("p/Tiles/tile_01.png", "p/Tiles/Characters/tile_01.png"),
        ("p/troll.png", "p/troll.tscn"),
        ("p/keg.fbx", "q/keg.obj"),
        ("p/red png/keg.png", "p/blue png/keg.png"),
        ("p/level.1.png", "p/level.2.png"),
    ],
)
def test_what_is_no_variant(shelf, pair):
    shelf.add(*pair)
    assert group_of(shelf, pair[0]) == [pair[0]]


def test_a_format_word_may_be_plural(shelf):
    shelf.add("p/FBX/keg.fbx", "p/Blends/keg.blend")
    assert group_of(shelf, "p/Blends/keg.blend") == ["p/FBX/keg.fbx", "p/Blends/keg.blend"]


def test_a_group_holds_however_its_images_are_classed(shelf):
    shelf.add("icon.png", "icon.jpg")
    assert shelf.listed(file_type="sprite") == shelf.listed(file_type="texture") == ["icon.jpg", "icon.png"]
    shelf.read("icon.png", "sprite")
    shelf.read("icon.jpg", "texture", either_image=1)
    assert shelf.listed(file_type="texture") == ["icon.jpg"]
    assert shelf.listed(file_type="sprite") == shelf.listed(file_type="image") == ["icon.jpg", "icon.png"]
    assert group_of(shelf, "icon.jpg") == ["icon.png", "icon.jpg"]


@pytest.mark.parametrize(
    ("filters", "passing"),
    [
        ({}, "boom.wav hero.glb hero.png level.tscn"),
        ({"extension": ".MTL"}, "hero.mtl"),
        ({"extension": "zip"}, "kit.zip"),
        ({"asset_class": "SFX"}, "boom.wav"),
        ({"ecosystem": "godot"}, "level.tscn"),
        ({"tags": ["OLD", "red"]}, "hero.glb"),
        ({"any_tags": ["old", "absent"]}, "boom.wav hero.glb"),
        ({"untagged": True}, "hero.png level.tscn"),
        ({"category_ids": [3, 4]}, "hero.png"),
        ({"license": "cc0-1.0"}, "boom.wav"),
        ({"license": "none"}, "hero.glb hero.png level.tscn"),
        ({"max_triangles": 500}, "hero.glb"),
        ({"max_triangles": 499}, ""),
        ({"max_triangles": 10**400}, "hero.glb"),
        ({"animated": True}, "hero.glb"),
        ({"animated": False}, "boom.wav hero.png level.tscn"),
        ({"min_pixels": 64, "max_pixels": 64}, "hero.png"),
        ({"min_seconds": 0.3, "max_seconds": 0.3}, "boom.wav"),
        ({"color": "blue"}, "hero.png"),
    ],
)
def test_filters(shelf, filters, passing):
    shelf.add("hero.glb", "hero.png", "hero.mtl", "boom.wav", "level.tscn", "kit.zip")
    shelf.update("kit.zip", opened=1)
    shelf.read("hero.glb", "model", {"triangles": 500, "animations": ["Run"]}, license="MIT")
    shelf.read("hero.png", "sprite", {"width": 16, "height": 64, "animations": []}, colours="red blue")
    shelf.read("boom.wav", "audio", {"seconds": 0.3}, asset_class="sfx", license="CC0-1.0")
    shelf.update("hero.glb", license="none")
    shelf.update("hero.png", category_id=4)
    shelf.tag("hero.glb", "Old", "red")
    shelf.tag("boom.wav", "Old")
    assert shelf.listed(**filters) == shelf.found(**filters) == passing.split()


def test_bundles_and_projects_hold_all_that_is_beneath_them(shelf):
    shelf.add("a/top.png", "a/b/keg.obj", "a/b/keg.mtl", "a/b/c/deep.png", "z/loose.png", "z/other.png")
    top, middle = shelf.folders["a"], shelf.folders["a/b"]
    with shelf.store.writing() as writing:
        writing.run("INSERT INTO projects VALUES (1, 'Tavern Brawl', '')")
        writing.run("INSERT INTO project_bundles VALUES (?, 1)", middle)
        writing.run("INSERT INTO project_assets VALUES (?, 1)", shelf.ids["z/loose.png"])
        writing.changes.projects.add(1)
    shelf.update("z/loose.png", license="MIT")
    assert shelf.index.bundle_counts([top, middle]) == [(1, 1, 3), (1, 1, 2)]
    assert shelf.index.bundle_assets(middle, 0, 20) == ([2], 1)
    assert shelf.index.held_by([middle]) == [2, 3]
    assert shelf.index.select(Filters(project_id=1)) == [2, 4, 5]
    assert shelf.search("brawls").project_ids == [1]
    shelf.update_bundle("a/b/c", parent_id=shelf.folders["z"])
    assert shelf.index.project_count(1) == 2
    assert shelf.listed(bundle_id=top) == ["a/b/keg.obj", "a/top.png"]


def test_names_sort_and_are_searched_as_whole_names(shelf):
    names = ["a b.png", "A.png", "a.wav", "B.fbx", "b.glb", "b.gltf.glb", "Éa.png", "noext"]
    names += [f"m{n}.ogg" for n in range(200)]
    for some in (names[4:], names[:2], names[2:4]):
        shelf.add(*some)
        assert shelf.listed(limit=200) == sorted(shelf.ids, key=str.lower)[:200]
    assert shelf.listed(sort="-name", offset=1, limit=2) == ["noext", "m99.ogg"]
    assert shelf.listed(sort="-size", limit=1) == ["b.gltf.glb"]
    assert shelf.listed(sort="-added", offset=len(names) - 1) == [names[4]]
    for part in ("a", "É", "A.P", ".gl", "b.gltf.g", "a b", "t", "gm", "%", "/", "m199.ogg"):
        expected = sorted((name for name in names if part.lower() in name.lower()), key=str.lower)
        assert shelf.listed(name_contains=part) == expected


@given(st.integers(0, 2000), st.integers(1, 3000), st.integers(0, 2100), st.integers(1, 200))
def test_a_page_is_that_of_a_stable_sort(length, spread, offset, limit):
    keys = np.random.default_rng(length).integers(0, spread, length)
    assert (
        page_of(keys, offset, limit).tolist() == keys.argsort(kind="stable")[offset : offset + limit].tolist()
    )
