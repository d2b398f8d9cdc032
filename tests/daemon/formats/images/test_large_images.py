import contextlib
import io
import itertools
import subprocess
import sys
import time

import numpy as np
import OpenEXR
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.images import strips
from assetkeep_daemon.formats.images.decoding import decode
from tests.harness import pictures as build
from tests.harness.mutation import cleanly, damaged
from tests.harness.pictures import encoded, light_of, quarters, shows_quarters, written

NOISE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (61, 45, 4), np.uint8))


def noisy_png(depth, colour_type, channels):
    """Random bytes under every filter in turn, at depths that Pillow does not write."""
    random = np.random.default_rng(2)
    rows = (bytes([row % 5]) + random.bytes((45 * channels * depth + 7) // 8) for row in range(61))
    return build.png(45, 61, depth, colour_type, rows)


IN_PARTS = {
    **{f"png {mode}": encoded(NOISE.convert(mode)) for mode in ("1", "L", "LA", "RGB", "RGBA", "P")},
    **{
        f"png {layout}": noisy_png(*layout)
        for layout in ((16, 0, 1), (16, 2, 3), (16, 4, 2), (16, 6, 4), (2, 0, 1))
    },
    **{
        f"{kind} {mode}": encoded(NOISE.convert(mode), kind)
        for kind in ("BMP", "TGA", "TIFF")
        for mode in ("L", "RGB")
    },
    "bmp palette": encoded(NOISE.convert("RGB").convert("P"), "BMP"),
    "tga palette": encoded(NOISE.convert("RGB").convert("P"), "TGA"),
    "tiff lzw": encoded(NOISE, "TIFF", compression="tiff_lzw", strip_size=1000, tiffinfo={317: 2}),
    "tiff deep": encoded(
        NOISE.convert("L").convert("I;16"), "TIFF", compression="tiff_deflate", strip_size=500
    ),
}


def in_parts(data):
    file = io.BytesIO(data)
    return strips.sampled(Image.open(file), file, 64)


@pytest.mark.parametrize("name", IN_PARTS)
def test_reading_in_strips_gives_the_same_pixels_as_reading_whole(monkeypatch, name):
    monkeypatch.setattr(strips, "_STRIP_BYTES", 1000)
    parts, whole = in_parts(IN_PARTS[name]), Image.open(io.BytesIO(IN_PARTS[name]))
    assert parts.convert("RGBA").tobytes() == whole.convert("RGBA").tobytes()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["png RGB", "tiff lzw", "BMP RGB"])
@settings(max_examples=40)
@given(data=st.data())
def test_damaged_strips_are_refused_cleanly(monkeypatch, name, data):
    monkeypatch.setattr("assetkeep_daemon.formats.images.common._LARGE_PIXELS", 0)
    with cleanly():
        decode(data.draw(damaged(IN_PARTS[name])), 64)


LARGE = quarters(520, 264)
SAMPLED = {
    "exr zip": lambda: build.exr({"RGB": light_of(LARGE)}),
    "exr piz": lambda: build.exr({"RGB": light_of(LARGE).astype("f2")}, OpenEXR.PIZ_COMPRESSION),
    "hdr": lambda: build.radiance(light_of(LARGE)),
    "psd": lambda: build.psd(np.asarray(LARGE)),
    "dds": lambda: build.dds(LARGE.size, build.bc1(LARGE), 71),
    "ktx2": lambda: build.ktx2(LARGE.size, [LARGE.tobytes()], 23, scheme=2),
}


@pytest.mark.parametrize("name", SAMPLED)
def test_a_sample_of_a_large_image_looks_like_it(name):
    picture = decode(SAMPLED[name](), 16)
    assert picture.size == (16, 8) and shows_quarters(picture)


def huge_png(side, interlaced=False):
    halves = [b"\0" + quarters(side, 2).crop((0, y, side, y + 1)).tobytes() for y in (0, 1)]
    rows = itertools.chain.from_iterable(itertools.repeat(half, side // 2) for half in halves)
    full_side = side * 8 if interlaced else side
    return build.png(full_side, full_side, 8, 2, rows, interlaced)


def test_an_interlaced_png_is_drawn_from_its_first_pass():
    assert shows_quarters(decode(huge_png(1024, interlaced=True), 256))


def test_a_16384_pixel_texture_is_previewed_in_little_memory(tmp_path):
    path = written(tmp_path, "terrain.png", huge_png(16_384))
    script = (
        "import sys; from assetkeep_daemon.formats import base, reading;"
        "open(sys.argv[2], 'wb').write(reading.draw(base.Source(sys.argv[1])).image)"
    )
    worker = psutil.Popen(
        [sys.executable, "-c", script, path, tmp_path / "out.webp"], stdin=subprocess.DEVNULL
    )
    peak = 0
    while worker.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, worker.memory_info().rss)
        time.sleep(0.01)
    assert shows_quarters(Image.open(tmp_path / "out.webp"))
    assert 0 < peak < 200_000_000


def test_an_impossible_size_is_refused_from_the_header(tmp_path):
    found = reading.inspect(written(tmp_path, "a.png", build.png(2**30, 2**30, 8, 2, [b""])))
    assert "the limit is 65,536" in found.problem
