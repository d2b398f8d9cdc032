"""Files whose references cannot be rewritten. With the size limit at nothing, that is every file."""

import pytest

from assetkeep_daemon.export import contents
from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.library import Library
from tests.daemon.export.studio import Studio, names_in
from tests.harness import models


@pytest.fixture
def studio(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_REWRITTEN_BYTES", 0)
    inside = Studio(tmp_path)
    library = Library(inside.home)
    library.start()
    inside.call = lambda request: library.call(request, Actor("test", is_assistant=False))
    yield inside
    library.close()


def test_they_are_laid_out_so_that_their_references_hold(studio):
    files = {"models/obj/a.obj": models.obj("a.mtl"), "models/obj/a.mtl": models.mtl("../../maps/Skin.png")}
    red, blue = (
        studio.pack(files | {"maps/skin.png": models.png(colour)})["models/obj/a.obj"]
        for colour in ((255, 0, 0), (0, 0, 255))
    )
    game = studio.game()
    first = studio.export(game / "art", red)
    assert names_in(game) == ["art/maps/Skin.png", "art/models/obj/a.mtl", "art/models/obj/a.obj"]
    second = studio.export(game / "art", blue, on_conflict="rename")
    studio.assert_working(game, first, second)
    assert len(names_in(game / "art")) == 6
    assert not studio.export(game / "art", blue, red, on_conflict="rename").written


def test_a_path_that_no_layout_can_satisfy_is_warned_of(studio):
    pack, game = (
        studio.pack({"a.fbx": models.fbx("C:/art/skin.png"), "skin.png": models.png()}),
        studio.game(),
    )
    assert "C:/art/skin.png" in studio.export(game, pack["a.fbx"]).warnings[0]
    assert names_in(game) == ["a.fbx", "skin.png"]
