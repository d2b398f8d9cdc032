import subprocess

import numpy as np
import pytest
from PIL import ImageFont

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.sources.naming import library_path
from assetkeep_shared.errors import Unreadable
from tests.harness.needs import program
from tests.harness.pictures import encoded, previewed, quarters, shows_quarters, written


def test_a_font_gives_its_family_and_a_specimen_within_the_page(tmp_path):
    path = written(tmp_path, "body.TTF", ImageFont.load_default(12).font_bytes)
    found = reading.inspect(path)
    assert (found.file_type, found.facts["family"], found.text) == ("font", "Aileron", "Aileron")
    ink = np.asarray(previewed(path).convert("L")) < 128
    assert 0.05 < ink.mean() < 0.4 and ink.sum() == ink[8:-8, 8:-8].sum()
    assert reading.draw(Source(path)).colours == []


@pytest.fixture
def clip(tmp_path):
    still = written(tmp_path, "still.png", encoded(quarters(320, 160)))
    options = ["-t", "3", "-r", "10", "-vf", "fade=in:0:5", "-c:v", "mpeg4", "-q:v", "2"]
    subprocess.run(
        [program("ffmpeg"), "-v", "error", "-loop", "1", "-i", still, *options, tmp_path / "-a b.mp4"],
        check=True,
    )
    return library_path(tmp_path / "-a b.mp4")


def test_a_video_gives_its_facts_and_a_frame_past_its_fade(clip):
    facts = reading.inspect(clip).facts
    assert facts == {"seconds": 3, "width": 320, "height": 160, "codec": "mpeg4", "frame_rate": 10}
    assert shows_quarters(previewed(clip))


def test_without_ffmpeg_a_video_is_listed_and_the_reason_names_it(clip, monkeypatch):
    monkeypatch.setattr("assetkeep_daemon.formats.ffmpeg.find_program", lambda *names: None)
    assert reading.inspect(clip).problem == ""
    with pytest.raises(Unreadable, match="Install FFmpeg"):
        previewed(clip)


def test_a_playlist_named_as_a_video_is_not_followed(clip, tmp_path):
    (tmp_path / "-a b.mp4").rename(tmp_path / "other.mp4")
    with pytest.raises(Unreadable, match="not really in AVI format"):
        previewed(written(tmp_path, "list.avi", b"ffconcat version 1.0\nfile other.mp4\n"))
