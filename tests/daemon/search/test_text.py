import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assetkeep_daemon.search.words import spaced, words_of
from assetkeep_shared.operations.finding import SearchAsYouType


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tree_pineTallA", "tree pine tall a"),
        ("HDRSky02-night", "hdr sky 2 night"),
        ("tile_0000", "tile 0"),
        ("ÉpéeLongue", "epee longue"),
        ("Straße", "strasse"),
        ("木箱_01", "木 箱 1"),
        ("Бочка", "бочка"),
    ],
)
def test_names_split_into_words(text, words):
    assert words_of(text) == words.split()


@given(st.lists(st.text(max_size=8), max_size=4))
def test_texts_split_together_as_they_do_alone(texts):
    assert [line.split() for line in spaced(texts)] == [words_of(text) for text in texts]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("barrels", "Barrel.fbx"),
        ("knife", "knives.png"),
        ("torches", "torch.glb"),
        ("enemy", "enemies.png"),
        ("door opening", "doorOpen_1.ogg"),
        ("run", "running.fbx"),
        ("wooden bridge", "bridge_wood.glb"),
        ("gray armor", "armour_grey.png"),
        ("cafe", unicodedata.normalize("NFD", "Café.png")),
        ("camp fire", "campfire_logs.glb"),
        ("rocketlaunchers", "rocket_launcher.obj"),
        ("power up", "powerup.png"),
        ("sword", "longsword.glb"),
        ("img 42", "IMG_0042.PNG"),
        ("木箱", "古い木箱.glb"),
        ("some low-poly 3D tree models, please", "tree.glb"),
        ("the knight's helmet", "KnightHelmet.fbx"),
        ("barrel.gltf.glb", "barrel.gltf.glb"),
        ("can", "can.obj"),
        ("it", "it.png"),
    ],
)
def test_a_word_is_found_in_its_other_forms(shelf, query, name):
    shelf.add(name, "long_other.png")
    assert shelf.matches(query) == {name: "exact"}


@pytest.mark.parametrize(
    ("query", "name"), [("rock", "rocket"), ("star", "staring"), ("ring", "string"), ("glass", "glas")]
)
def test_a_word_with_an_exact_hit_is_not_guessed_at(shelf, query, name):
    shelf.add(f"{query}.glb", f"{name}.glb", f"{name}.png")
    assert shelf.found(query) == [f"{query}.glb"]
    assert shelf.found(query, file_type="image") == []


def test_a_short_word_may_have_two_slips_if_it_sounds_the_same(shelf):
    shelf.add("bicycle.glb", "castle.glb")
    assert shelf.matches("bycicle") == {"bicycle.glb": "corrected"}
    assert shelf.found("candle") == []


def test_a_word_without_one_is_completed_or_corrected(shelf):
    shelf.add("barrel.glb", "sword.glb", "mushroom_red.glb")
    assert shelf.matches("barr") == {"barrel.glb": "prefix"}
    for typo, name in [
        ("barel", "barrel"),
        ("barels", "barrel"),
        ("wsord", "sword"),
        ("red mushrumm", "mushroom_red"),
    ]:
        assert shelf.matches(typo) == {f"{name}.glb": "corrected"}


def test_a_removed_asset_is_no_exact_hit(shelf):
    shelf.add("rock.glb", "rocket.glb")
    shelf.update("rock.glb", removed=1)
    assert shelf.matches("rock") == {"rocket.glb": "prefix"}


def test_an_unfinished_word_is_completed_even_so(shelf):
    shelf.add("rocket.glb", "rock.glb")
    typed = {
        text: shelf.index.search(SearchAsYouType(query=text)).total for text in ("r", "rock", "rock ", "")
    }
    assert typed == {"r": 2, "rock": 2, "rock ": 1, "": 2}
    assert shelf.matches("rock*") == {"rock.glb": "exact", "rocket.glb": "prefix"}


@pytest.mark.parametrize(
    "query", ["xqzvt", "!!!", '" OR 1=1 --', "\0", "downloads", "someone", "#", "a" * 1000]
)
def test_nonsense_and_folders_above_the_import_find_nothing(shelf, query):
    shelf.add("barrel.glb")
    assert shelf.found(query) == []


def test_a_name_beats_a_tag_notes_embedded_text_and_a_folder(shelf):
    order = ["p/window.wav", "p/window_big_old.wav", "p/a.wav", "p/b.wav", "p/take_0317.wav", "windows/c.wav"]
    shelf.add(*reversed(order))
    shelf.tag("p/a.wav", "Shop window")
    shelf.update("p/b.wav", notes="For the windows upstairs.")
    shelf.read("p/take_0317.wav", "audio", text="A window breaks")
    assert shelf.found("window") == order
    assert shelf.matches("window")["windows/c.wav"] == "folder"
    assert shelf.found("window breaking") == ["p/take_0317.wav"]


def test_a_moved_asset_has_the_words_of_its_folder_and_of_its_bundle(shelf):
    shelf.add("dungeon/keg.glb", "favourites/inner/other.glb")
    shelf.update("dungeon/keg.glb", bundle_id=shelf.folders["favourites/inner"])
    assert shelf.found("dungeon favourite keg") == ["dungeon/keg.glb"]
    shelf.update_bundle("favourites", name="Tavern")
    assert shelf.found("tavern keg") == ["dungeon/keg.glb"]
    assert shelf.found("favourite keg") == []
    assert shelf.search("tavrn").bundle_ids == [shelf.folders["favourites"]]


def test_a_type_word_narrows_unless_nothing_would_be_left(shelf):
    shelf.add("rock.png", "rock_large.glb", "frame.glb")
    assert shelf.found("rock models") == ["rock_large.glb"]
    assert shelf.found("picture frame") == ["frame.glb"]
    assert shelf.found("rock icon") == ["rock.png"]
    assert shelf.found("icons") == []
    assert set(shelf.found("models")) == {"rock_large.glb", "frame.glb"}


def test_a_colour_is_found_in_previews(shelf):
    shelf.add("bottle_a.glb", "bottle_b.glb", "bottle_c.glb", "bottle_green.glb")
    for name, colours in {"a": "brown", "b": "brown green", "c": "green brown"}.items():
        shelf.read(f"bottle_{name}.glb", "model", colours=colours)
    assert shelf.found("green bottle") == ["bottle_green.glb", "bottle_c.glb", "bottle_b.glb"]
    assert shelf.matches("brown")["bottle_a.glb"] == "meaning"


def test_series_copies_and_previews_do_not_crowd_the_first_page(shelf):
    shelf.add("a/tree_preview.png", *(f"a/tree_{n}.png" for n in range(300)), "a/tree_old_oak.png")
    shelf.add("a/tree.png", "b/tree.png")
    for copy in ("a/tree.png", "b/tree.png"):
        shelf.read(copy, "sprite", digest=7)
    first = shelf.found("tree", limit=8)
    assert first[0] == "a/tree.png"
    assert "a/tree_old_oak.png" in first
    assert not {"a/tree_preview.png", "b/tree.png"} & set(first)


@pytest.mark.parametrize("query", ["", "tree", "green tree"])
def test_pages_of_any_size_make_one_order(shelf, query):
    shelf.add(*(f"{('trees', 'green')[n % 2]}/tree{'_green' * (n % 3)}_{n}.png" for n in range(1500)))
    total = shelf.search(query).total
    small, large = (
        [
            path
            for offset in range(0, total + size, size)
            for path in shelf.found(query, offset=offset, limit=size)
        ]
        for size in (17, 200)
    )
    assert small == large
    assert len(set(small)) == len(small) == total > 1000


def test_tags_and_extensions_in_a_query_are_filters(shelf):
    shelf.add("keg.obj", "keg.mtl", "keg.png", "cup.png")
    shelf.tag("keg.png", "To do", "red")
    assert shelf.found('#"to do"') == shelf.found("#RED *.PNG") == ["keg.png"]
    assert shelf.found("keg *.mtl") == ["keg.mtl"]
    assert shelf.found("*.png *.obj") == ["cup.png", "keg.obj", "keg.png"]


def test_a_hint_names_what_emptied_the_result(shelf):
    shelf.add("keg.glb", "cup.glb")
    assert shelf.search("keg").hint is None
    assert "file_type" in shelf.search("keg", file_type="audio", untagged=True).hint
    assert "'zzzz'" in shelf.search("keg zzzz").hint


@pytest.mark.parametrize("count", [3, 4000])
def test_facets_count_each_group_once(shelf, count):
    shelf.add("keg.fbx", "keg.glb", *(f"keg_{n}.ogg" for n in range(count)))
    shelf.read("keg.glb", "model", asset_class="prop")
    for name in ("keg.fbx", "keg.glb"):
        shelf.tag(name, "Old", "wood")
    assert shelf.search("keg", limit=1).facets.model_dump() == {
        "file_types": {"audio": count, "model": 1},
        "asset_classes": {"prop": 1},
        "categories": {},
        "tags": {"Old": 1, "wood": 1},
    }


def test_a_title_that_runs_together_gives_its_word_to_the_pack(shelf):
    shelf.add("piratekit/ship.glb", "spacekit/ship.glb", "swordfish/ship.glb")
    assert shelf.matches("pirate ship") == {"piratekit/ship.glb": "folder"}
    assert "folder" not in shelf.matches("sword ship").values()
