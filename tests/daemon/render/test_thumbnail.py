import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from assetkeep_daemon.render.thumbnail import as_png, as_stored, miniature, png_bytes
from tests.harness.pictures import quarters, shows_quarters


def seen(picture):
    return Image.open(io.BytesIO(as_png(as_stored(miniature(picture)))), formats=["PNG"])


def disc(fill, side=64, box=(8, 8, 56, 56)):
    picture = Image.new("RGBA", (side, side))
    ImageDraw.Draw(picture).ellipse(box, fill)
    return picture


def test_pixel_art_is_enlarged_with_crisp_edges():
    art = Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8))
    assert seen(art).tobytes() == art.resize((256, 256), Image.Resampling.NEAREST).tobytes()


@pytest.mark.parametrize(
    "fill", ["white", "black", "#e8e8e8", "#383838", "#909090", "#00000060", "#ffffff60"]
)
def test_an_icon_on_transparency_is_visible_without_alpha(fill):
    picture = seen(disc(fill))
    assert picture.mode == "RGB"
    assert abs(picture.getpixel((128, 128))[0] - picture.getpixel((0, 0))[0]) > 70


def test_an_icon_of_both_black_and_white_shows_both():
    picture = disc("white")
    ImageDraw.Draw(picture).pieslice((8, 8, 56, 56), 0, 180, "black")
    assert 100 < seen(picture).getpixel((0, 0))[0] < 160


def test_shrinking_keeps_transparency_and_leaves_no_dark_fringe():
    pixels = np.asarray(miniature(disc("white", 1000, (20, 20, 980, 980))))
    assert pixels[0, 0, 3] == 0 and pixels[pixels[..., 3] > 30][:, :3].min() > 240


def test_a_small_subject_in_a_wide_empty_margin_is_brought_closer():
    left, _, right, _ = miniature(disc("red", 2048, (900, 900, 1200, 1200))).getbbox()
    assert right - left > 200


@pytest.mark.parametrize("turned", [False, True])
def test_a_long_strip_of_frames_is_wrapped(turned):
    frames = np.arange(16, dtype=np.uint8)[None] * 16
    strip = Image.fromarray(frames.T if turned else frames)
    wrapped = miniature(strip.resize((strip.width * 32, strip.height * 32), Image.Resampling.NEAREST))
    middles = np.asarray(wrapped)[16::32, 16::32, 0]
    assert ((middles.T if turned else middles).ravel() == frames).all()


def test_a_large_picture_keeps_its_shape_and_colours():
    picture = seen(quarters(3000, 1500))
    assert picture.size == (256, 128) and shows_quarters(picture)


@settings(max_examples=60)
@given(
    st.integers(1, 1500), st.integers(1, 300), st.sampled_from(["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"])
)
def test_any_size_and_mode_gives_a_thumbnail_within_bounds(width, height, mode):
    assert 128 < max(seen(quarters(width, height).convert(mode)).size) <= 256


@given(st.integers(1, 9), st.integers(1, 9), st.data())
def test_our_png_holds_the_very_same_pixels(width, height, data):
    pixels = data.draw(st.binary(min_size=3 * width * height, max_size=3 * width * height))
    assert (
        Image.open(io.BytesIO(png_bytes(Image.frombytes("RGB", (width, height), pixels)))).tobytes() == pixels
    )
