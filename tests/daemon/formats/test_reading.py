import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from assetkeep_daemon.formats import engines, images, models, plain, reading, sounds
from assetkeep_daemon.formats.base import Inspection, Source, Trait
from assetkeep_daemon.formats.images import pictures
from assetkeep_shared.errors import Unreadable
from tests.harness.packages import unitypackage_of
from tests.harness.pictures import encoded, previewed, quarters, shows_quarters, written

FORMATS = [known for family in (plain, images, sounds, models, engines) for known in family.FORMATS]


def test_each_extension_has_one_format():
    extensions = [extension for known in FORMATS for extension in known.extensions]
    assert sorted(extensions) == sorted(set(extensions))


@pytest.mark.parametrize("known", FORMATS, ids=lambda known: known.extensions[0])
def test_each_reader_does_what_its_format_says(known):
    assert Trait.PREVIEW not in known.traits or callable(known.reader.preview)
    assert Trait.REWRITE not in known.traits or callable(known.reader.rewrite)


def test_what_the_daemon_imports_is_light():
    modules = "assetkeep_daemon.formats.reading, assetkeep_daemon.formats.images.texture_sets"
    script = f"import sys, {modules}; print(sorted({{'PIL', 'numpy'}} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "It is empty."),
        (b"plain words", "It is damaged, cut short or not really in PNG format."),
        (b"<!DOCTYPE html><html></html>", "It is a web page or other XML, not an image."),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
    ],
)
def test_a_bad_file_is_listed_with_its_reason(tmp_path, data, reason):
    path = written(tmp_path, "wall.png", data)
    found = reading.inspect(path)
    assert reason in found.problem and found.digest and found.file_type in ("texture", "sprite")
    with pytest.raises(Unreadable, match=reason):
        reading.draw(Source(path))


def test_a_file_that_cannot_be_reached_is_not_blamed(tmp_path):
    with pytest.raises(FileNotFoundError):
        reading.inspect((tmp_path / "gone.png").as_posix())
    with pytest.raises(FileNotFoundError):
        reading.draw(Source((tmp_path / "gone.png").as_posix()))


@pytest.mark.parametrize("name", ["notes.txt", "player.gd", "data.unknown"])
def test_documents_and_scripts_get_no_preview(tmp_path, name):
    assert reading.draw(Source(written(tmp_path, name, encoded(quarters())))) is None


def test_unity_s_own_preview_stands_in_only_where_we_draw_nothing(tmp_path):
    unitys, ours = encoded(quarters()), encoded(Image.new("RGB", (4, 4)))
    files = {"Assets/a.max": b"?", "Assets/cut.fbx": b"?", "Assets/a.png": ours, "Assets/a.txt": b"words"}
    package = written(tmp_path, "kit.unitypackage", unitypackage_of(files, dict.fromkeys(files, unitys)))
    assert shows_quarters(previewed(f"{package}/Assets/a.max"))
    assert shows_quarters(previewed(f"{package}/Assets/cut.fbx"))
    assert previewed(f"{package}/Assets/a.png").size == (4, 4)
    assert reading.draw(Source(f"{package}/Assets/a.txt")) is None


@pytest.mark.parametrize("size", [10, 5 * 2**20])
def test_the_digest_follows_the_content_and_not_the_name(tmp_path, size):
    first, copy, changed = (
        reading.inspect(written(tmp_path, name, bytes(size) + end)).digest
        for name, end in (("a.bin", b"x"), ("b.txt", b"x"), ("c.bin", b"y"))
    )
    assert first == copy != changed and -(2**63) <= first < 2**63


def test_a_sampled_digest_still_notices_the_size_and_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_HASHED_BYTES", 0)
    ends = (b"", b"\0", b"x")
    assert (
        len({reading.inspect(written(tmp_path, "a.bin", bytes(5 * 2**20) + end)).digest for end in ends}) == 3
    )


def test_text_and_facts_from_a_file_are_capped_and_cleaned(tmp_path, monkeypatch):
    facts = {
        "names": ["\x1b[2Jevil\u202e" + "é" * 900] * 5000,
        "size": np.array([1.5, np.nan]),
        "count": np.int64(7),
        "scale": float("inf"),
    }
    monkeypatch.setattr(pictures, "inspect", lambda source: Inspection(facts, "word\0" * 100_000))
    found = reading.inspect(written(tmp_path, "a.png", b"x"))
    assert (
        len(json.dumps(found.facts, allow_nan=False, ensure_ascii=False).encode()) <= reading.MAX_FACTS_BYTES
    )
    assert (found.facts["size"], found.facts["count"], "scale" in found.facts) == ([1.5, None], 7, False)
    assert found.facts["names"][0].isprintable() and found.text.isprintable()
    assert len(found.text) <= reading.MAX_TEXT_LENGTH


def test_drawing_tells_whether_an_alpha_channel_is_really_used(tmp_path):
    picture = Image.new("RGBA", (8, 8), "red")
    assert reading.draw(Source(written(tmp_path, "a.png", encoded(picture)))).facts == {"alpha": False}
    picture.putpixel((0, 0), (0, 0, 0, 0))
    assert reading.draw(Source(written(tmp_path, "a.png", encoded(picture)))).facts == {"alpha": True}
