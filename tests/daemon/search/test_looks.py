import io

import pytest
from PIL import Image, ImageDraw

from assetkeep_daemon.render.looks import look_of, subject
from assetkeep_shared.errors import AssetkeepError
from tests.daemon.search.models import tiny_clip, tiny_meaning


def draw(shelf, path, colour, sides, digest=0):
    picture, stored = Image.new("RGBA", (64, 64)), io.BytesIO()
    ImageDraw.Draw(picture).regular_polygon((32, 32, 30), sides, fill=colour)
    picture.save(stored, "WEBP", lossless=True)
    shelf.read(path, "sprite", preview=stored.getvalue(), look=look_of(subject(picture)), digest=digest)


def test_copies_come_first_and_then_what_looks_alike(shelf):
    shelf.add("a/1.png", "a/1.jpg", "a/2.png", "a/3.png", "b/copy.png", "a/4.wav")
    for path in ("a/1.png", "a/1.jpg", "b/copy.png"):
        draw(shelf, path, "red", 3, digest=5)
    draw(shelf, "a/2.png", "blue", 4)
    draw(shelf, "a/3.png", "crimson", 3)
    assert list(shelf.matches(similar_to=1).items()) == [("b/copy.png", "exact"), ("a/3.png", "meaning")]
    assert shelf.found(similar_to=1, bundle_id=shelf.folders["b"]) == ["b/copy.png"]


def test_without_a_preview_the_name_decides(shelf, tmp_path):
    shelf.add("sofa.glb", "sofa_red.glb", "couch.glb", "keg.glb")
    assert shelf.found(similar_to=1) == ["sofa_red.glb"]
    shelf.configure(semantic_model_folder=str(tiny_meaning(tmp_path, "sofa couch", "keg")))
    assert set(shelf.found(similar_to=1)) == {"sofa_red.glb", "couch.glb"}
    with pytest.raises(AssetkeepError, match="no asset with id 99"):
        shelf.search(similar_to=99)


def test_appearance_finds_a_picture_whose_name_says_nothing(shelf, tmp_path):
    shelf.add("IMG_0041.png", "IMG_0042.png")
    draw(shelf, "IMG_0041.png", "blue", 4)
    assert shelf.index.appearance_status.state == "off"
    shelf.configure(appearance=True, appearance_model_folder=str(tiny_clip(tmp_path)))
    draw(shelf, "IMG_0042.png", "red", 4)
    shelf.wait()
    assert shelf.matches("red door") == {"IMG_0042.png": "meaning"}
    assert shelf.found("red door", mode="text") == []
    draw(shelf, "IMG_0042.png", "green", 4)
    shelf.wait()
    assert (shelf.found("red door"), shelf.found("green door")) == ([], ["IMG_0042.png"])


def test_a_model_that_fails_its_check_stays_off(shelf, tmp_path):
    shelf.configure(
        appearance=True, appearance_model_folder=str(tiny_clip(tmp_path, ("blue", "red", "green")))
    )
    assert shelf.index.appearance_status.state == "unavailable"
    assert "red circle" in shelf.index.appearance_status.detail
