import io
import struct
import subprocess

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.sources.naming import library_path
from tests.harness.mutation import cleanly, damaged
from tests.harness.needs import program
from tests.harness.pictures import previewed, written

RATE = 16_000


def tone_then_silence(seconds=1.0):
    times = np.arange(int(seconds * RATE)) / RATE
    return np.column_stack([0.5 * np.sin(times * 2 * np.pi * 440) * (times < seconds / 2)] * 2)


def recorded(kind, subtype=None, seconds=1.0, **tags):
    data = io.BytesIO()
    with soundfile.SoundFile(data, "w", RATE, 2, subtype, format=kind) as sound:
        for name, text in tags.items():
            setattr(sound, name, text)
        sound.write(tone_then_silence(seconds))
    return data.getvalue()


def chunk(name, body, padding=b"\0"):
    return name + struct.pack("<I", len(body)) + body + padding * (len(body) % 2)


def wav(*chunks):
    return chunk(b"RIFF", recorded("WAV", seconds=0.005)[8:] + b"".join(chunks))


def bext(description):
    return chunk(b"bext", description.encode().ljust(602, b"\0"))


def shows_tone_then_silence(path):
    heights = (np.asarray(previewed(path).convert("L")) > 90).sum(axis=0)
    return heights[10:110].min() > 50 and heights[150:].max() < 5


LOOP = chunk(b"smpl", struct.pack("<28xI12xII8x", 1, 20, 79))


@pytest.mark.parametrize(
    ("name", "kind", "subtype", "bits"),
    [
        ("a.WAV", "WAV", "PCM_24", 24),
        ("long.wav", "RF64", "FLOAT", 32),
        ("a.aiff", "AIFF", None, 16),
        ("a.flac", "FLAC", None, 16),
        ("a.ogg", "OGG", "VORBIS", None),
        ("a.opus", "OGG", "OPUS", None),
        ("a.mp3", "MP3", None, None),
        ("really ogg.wav", "OGG", "VORBIS", None),
    ],
)
def test_each_format_gives_its_facts_and_its_shape(tmp_path, name, kind, subtype, bits):
    path = written(tmp_path, name, recorded(kind, subtype))
    facts = reading.inspect(path).facts
    assert facts["seconds"] == pytest.approx(1, abs=0.1)
    assert (facts["sample_rate"], facts["channels"], facts.get("bit_depth")) == (RATE, 2, bits)
    assert shows_tone_then_silence(path)
    assert reading.draw(Source(path)).colours == []


def test_a_long_sound_is_drawn_from_samples_of_it(tmp_path):
    assert shows_tone_then_silence(written(tmp_path, "theme.flac", recorded("FLAC", seconds=80)))


@pytest.mark.parametrize("kind", ["WAV", "AIFF", "FLAC", "OGG", "MP3"])
def test_tags_are_facts_and_can_be_searched(tmp_path, kind):
    data = recorded(kind, title="Window breaking", comment="Recorded in a barn, from close by")
    found = reading.inspect(written(tmp_path, f"take_0317.{kind}", data))
    assert found.facts["title"] == "Window breaking"
    assert "Window breaking" in found.text and "in a barn" in found.text


@pytest.mark.parametrize(
    "note",
    [
        bext("Window breaking"),
        bext("sSPEED=025.000-ND\r\nsTAKE=3\r\nsNOTE=Window breaking\r\n"),
        chunk(b"iXML", b"<BWFXML><TAKE>3</TAKE><NOTE>Window&#32;breaking</NOTE></BWFXML>\0\0\0"),
        chunk(b"iXML", b"<BWFXML><USER><FXNAME><![CDATA[Window breaking]]></FXNAME> R&D </USER>"),
        chunk(b"LIST", b"INFO" + chunk(b"IKEY", b"Window breaking\0")),
        chunk(b"LIST", b"adtl" + chunk(b"labl", b"\1\0\0\0Window breaking\0")),
    ],
)
def test_a_recording_is_found_by_its_description_and_not_by_its_settings(tmp_path, note):
    assert reading.inspect(written(tmp_path, "take_0317.wav", wav(note))).text == "Window breaking"


@pytest.mark.parametrize("padding", [b"\0", b"\2", b""])
def test_loop_points_are_found_however_the_chunk_before_is_padded(tmp_path, padding):
    facts = reading.inspect(written(tmp_path, "a.wav", wav(chunk(b"JUNK", b"odd", padding), LOOP))).facts
    assert (facts["loop_start"], facts["loop_end"]) == (20, 79)


def converted(folder, name, *options):
    original = written(folder, "original.wav", recorded("WAV"))
    subprocess.run([program("ffmpeg"), "-v", "error", "-i", original, *options, folder / name], check=True)
    return library_path(folder / name)


def test_loop_points_are_read_from_vorbis_comments(tmp_path):
    path = converted(tmp_path, "a.flac", "-metadata", "LOOPSTART=100", "-metadata", "LOOPLENGTH=900")
    facts = reading.inspect(path).facts
    assert (facts["loop_start"], facts["loop_end"]) == (100, 999)


def test_aac_is_drawn_through_ffmpeg(tmp_path):
    path = converted(tmp_path, "a.m4a")
    assert reading.inspect(path).facts["seconds"] == pytest.approx(1, abs=0.1)
    assert shows_tone_then_silence(path)


def test_what_holds_no_sound_says_so(tmp_path):
    assert "no sound" in reading.inspect(written(tmp_path, "a.wav", b"<html>Not found</html>")).problem


@settings(max_examples=150)
@given(damaged(wav(LOOP, chunk(b"iXML", b"<NOTE>a</NOTE>"), chunk(b"LIST", b"INFO" + chunk(b"IKEY", b"b")))))
def test_a_damaged_recording_is_drawn_or_refused_cleanly(tmp_path, data):
    path = written(tmp_path, "a.wav", data)
    with cleanly():
        assert reading.inspect(path).file_type == "audio"
        assert previewed(path).width == 256
