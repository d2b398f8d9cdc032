import base64
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.images.decoding import decode
from assetkeep_shared.errors import Unreadable
from tests.harness import pictures as build
from tests.harness.mutation import cleanly, damaged
from tests.harness.pictures import (
    BLUE,
    GREEN,
    RED,
    SVG_QUARTERS,
    YELLOW,
    Aseprite,
    encoded,
    light_of,
    previewed,
    quarters,
    shows_quarters,
    written,
)

RGB, RGBA = quarters(), quarters().convert("RGBA")
SAMPLES = np.asarray(RGB)
INDICES = Image.frombytes("L", (2, 2), bytes((1, 2, 3, 4))).resize(RGB.size, Image.Resampling.NEAREST)
OURS = {
    "srgb.dds": build.dds(RGB.size, build.bc1(RGB), 72),
    "bgra.dds": build.dds(RGB.size, RGBA.tobytes("raw", "BGRA"), 91),
    "half.dds": build.dds(RGB.size, light_of(RGBA).astype("<f2").tobytes(), 10),
    "masks.dds": encoded(RGB, "DDS"),
    "plain.ktx2": build.ktx2(RGB.size, [RGBA.tobytes()]),
    "zstd.ktx2": build.ktx2(RGB.size, [RGB.tobytes()], 29, scheme=2),
    "zlib.ktx2": build.ktx2(RGB.size, [build.bc1(RGB)], 132, scheme=3),
    "upwards.ktx2": build.ktx2(
        RGB.size, [SAMPLES[::-1].tobytes()], 23, notes=b"\x12\0\0\0KTXorientation\0ru\0"
    ),
    "plain.exr": build.exr({"RGB": light_of(RGB)}),
    "render.exr": build.exr({f"View.Combined.{name}": light_of(RGB.getchannel(name)) for name in "RGB"}),
    "packed.hdr": build.radiance(light_of(RGB)),
    "flat.hdr": build.radiance(light_of(RGB), packed=False),
    "packed.psd": build.psd(SAMPLES),
    "deep.psd": build.psd((SAMPLES.astype(int) * 257).astype(">u2"), packed=False),
    "float.psd": build.psd(light_of(RGB).astype(">f4")),
    "cmyk.psd": build.psd(np.asarray(RGBA), mode=4),
    "selection.psd": build.psd(np.dstack((SAMPLES, SAMPLES[..., 0])), layers=2),
    "big.psb": build.psd(SAMPLES, big=True, layers=1),
    "paint.kra": build.krita(RGB),
    "colour.aseprite": Aseprite.file(RGB.size, [Aseprite.layer(), Aseprite.tags("a"), Aseprite.cel(0, RGBA)]),
    "indexed.ase": Aseprite.file(
        RGB.size,
        [Aseprite.palette([RED, RED, GREEN, BLUE, YELLOW]), Aseprite.layer(), Aseprite.cel(0, INDICES)],
        bits=8,
    ),
    "tiles.ase": Aseprite.file(
        RGB.size,
        [
            Aseprite.tileset([RED, GREEN, BLUE, YELLOW], 8),
            Aseprite.layer(kind=2),
            Aseprite.tilemap(0, [[0, 0, 1, 1], [2, 2, 3, 3]]),
        ],
    ),
    "plain.svg": build.svg(SVG_QUARTERS),
}
EVERY = {
    **OURS,
    **{f"a.{kind}": encoded(RGB, kind) for kind in ("PNG", "GIF", "BMP", "TGA", "TIFF", "QOI", "PCX")},
    "a.jpg": encoded(RGB, "JPEG", quality=95, subsampling=0),
    "cmyk.jpg": encoded(RGB.convert("CMYK"), "JPEG", quality=95),
    "a.webp": encoded(RGB, "WEBP", lossless=True),
    "rle.tga": encoded(RGBA, "TGA", compression="tga_rle"),
    "unfilled alpha.tga": encoded(Image.merge("RGBA", (*RGB.split(), Image.new("L", RGB.size))), "TGA"),
    "really a png.jpg": encoded(RGB),
    "packed.svgz": gzip.compress(build.svg(SVG_QUARTERS), mtime=0),
    "no namespace.svg": build.svg(SVG_QUARTERS, 'viewBox="0,0,32,16" width="100%"'),
    "marked.svg": b"\xef\xbb\xbf<?xml version='1.0'?>\r\n" + build.svg(SVG_QUARTERS),
    "blank first line.svg": b"\n<?xml version='1.0'?>" + build.svg(SVG_QUARTERS),
    "wide.svg": build.svg(SVG_QUARTERS).decode().encode("utf-16"),
}


@pytest.mark.parametrize("name", EVERY)
def test_each_format_gives_its_size_and_its_own_colours(tmp_path, name):
    path = written(tmp_path, name, EVERY[name])
    found = reading.inspect(path)
    assert (found.problem, found.facts["width"], found.facts["height"]) == ("", 32, 16)
    picture = previewed(path)
    assert shows_quarters(picture) and picture.width == 2 * picture.height
    assert reading.draw(Source(path)).facts == {"alpha": False}


@pytest.mark.parametrize("name", OURS)
@settings(max_examples=60)
@given(data=st.data())
def test_a_damaged_image_is_drawn_or_refused_cleanly(tmp_path, name, data):
    path = written(tmp_path, name, data.draw(damaged(OURS[name])))
    # A canvas may be as large as it claims with next to nothing on it.
    with cleanly(memory=300_000_000):
        reading.inspect(path)
        assert max(previewed(path).size) <= 256


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("top", [65_535, 1_000])
def test_a_sixteen_bit_height_map_shows_its_ramp(tmp_path, kind, top):
    ramp = Image.fromarray(np.tile(np.linspace(0, top, 64).astype(np.uint16), (64, 1)))
    levels = np.asarray(previewed(written(tmp_path, f"height.{kind}", encoded(ramp, kind))))[0, :, 0]
    assert np.abs(levels - np.linspace(0, 255, 64)).max() < 2


@pytest.mark.parametrize("exposure", [0.001, 1, 500])
@pytest.mark.parametrize("name", ["sky.hdr", "sky.exr"])
def test_bright_and_dim_light_is_tone_mapped(tmp_path, name, exposure):
    light = np.tile(np.geomspace(0.1, 10, 64, dtype=np.float32)[:, None] * exposure, (32, 1, 3))
    data = build.radiance(light) if name == "sky.hdr" else build.exr({"RGB": light})
    levels = np.asarray(previewed(written(tmp_path, name, data)), int)[0, ::8, 0]
    assert (np.diff(levels) > 8).all() and 90 < levels[4] < 170


def test_a_photo_stands_upright(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    sideways = encoded(RGB.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif, quality=95, subsampling=0)
    path = written(tmp_path, "photo.jpg", sideways)
    assert reading.inspect(path).facts["width"] == 32
    assert shows_quarters(previewed(path))


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_counts_its_frames_and_skips_an_empty_start(tmp_path, kind):
    frames = [RGBA, RGBA.rotate(180)]
    data = encoded(Image.new("RGBA", RGB.size), kind, save_all=True, append_images=frames, lossless=True)
    path = written(tmp_path, f"blast.{kind}", data)
    assert reading.inspect(path).facts["frames"] == 3
    assert shows_quarters(previewed(path))


def test_the_smallest_sufficient_mipmap_is_read(tmp_path):
    levels = [bytes(1024 * 1024 // 2), bytes(512 * 512 // 2), build.bc1(quarters(256, 256)), bytes(8192)]
    assert shows_quarters(
        previewed(written(tmp_path, "a.dds", build.dds((1024, 1024), b"".join(levels), 71, 4)))
    )
    assert shows_quarters(previewed(written(tmp_path, "a.ktx2", build.ktx2((1024, 1024), levels, 131))))


def test_basis_universal_pixels_match_their_plain_twin(corpus):
    folder = corpus / "ktx2-samples/test/data/reference"
    plain, *packed = (
        np.asarray(decode((folder / f"color_grid_{name}.ktx2").read_bytes(), 1024).reduce(16), int)
        for name in ("zstd", "basis", "uastc_zstd")
    )
    assert all(np.abs(other - plain).mean() < 4 for other in packed)


def test_photoshop_transparency_loses_its_white_matte(tmp_path):
    half_black = np.tile(np.array([127, 127, 127, 128], np.uint8), (4, 4, 1))
    path = written(tmp_path, "shade.psd", build.psd(half_black, layers=-1))
    assert previewed(path).getpixel((0, 0)) == (0, 0, 0, 128)


def test_photoshop_without_a_flattened_picture_shows_its_thumbnail_or_says_what_to_do(tmp_path):
    white, unflattened = np.full((16, 32, 3), 255, np.uint8), (1057, b"\0\0\0\1\0")
    thumbnail = (1036, bytes(28) + EVERY["a.jpg"])
    assert shows_quarters(
        previewed(written(tmp_path, "a.psd", build.psd(white, resources=[unflattened, thumbnail])))
    )
    with pytest.raises(Unreadable, match="Maximize Compatibility"):
        previewed(written(tmp_path, "b.psd", build.psd(white, resources=[unflattened])))


def test_aseprite_layers_are_hidden_blended_and_placed(tmp_path):
    def solid(*colour):
        return Image.new("RGBA", (2, 1), (*colour, 255))

    layers = [
        Aseprite.layer(),
        Aseprite.layer(visible=False, kind=1),
        Aseprite.layer(depth=1),
        Aseprite.layer(blend=1),
        Aseprite.layer(opacity=51),
    ]
    cels = [
        Aseprite.cel(4, solid(0, 0, 255), (2, 0)),
        Aseprite.cel(0, solid(200, 100, 50)),
        Aseprite.cel(2, solid(0, 255, 0)),
        Aseprite.cel(3, solid(255, 0, 255), (-1, 0)),
    ]
    picture = previewed(written(tmp_path, "a.ase", Aseprite.file((3, 1), layers + cels)))
    assert np.asarray(picture)[0].tolist() == [[200, 0, 50, 255], [200, 100, 50, 255], [0, 0, 255, 51]]


def test_aseprite_tags_are_searchable_animations(tmp_path):
    start = [Aseprite.layer(), Aseprite.tags("Idle", "Épée swing")]
    data = Aseprite.file(RGB.size, start, [Aseprite.cel(0, RGBA)], [Aseprite.linked_cel(0, 1)], [])
    path = written(tmp_path, "hero.aseprite", data)
    found = reading.inspect(path)
    assert (found.facts["frames"], found.facts["animations"]) == (4, ["Idle", "Épée swing"])
    assert "Épée swing" in found.text
    assert shows_quarters(previewed(path))


def test_an_svg_is_drawn_without_the_files_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secret = encoded(Image.new("RGB", (32, 16), "white"))
    path = written(tmp_path, "secret.png", secret)
    written(tmp_path, "#secret", secret)
    nested = base64.b64encode(build.svg(f'<image width="32" height="16" href="{path}"/>')).decode()
    targets = (path, "secret.png", "#secret", f"file://{path}", f"data:image/svg+xml;base64,{nested}")
    for target in targets:
        for mention in (
            f'<image width="32" height="16" href="{target}"/>',
            f'<image width="32" height="16" xmlns:x="http://www.w3.org/1999/xlink" x:href="{target}"/>',
            f'<filter id="f"><feImage href="{target}"/></filter><circle r="99" filter="url(#f)"/>',
        ):
            assert shows_quarters(previewed(written(tmp_path, "a.svg", build.svg(SVG_QUARTERS + mention)))), (
                mention
            )


def test_an_svg_keeps_its_own_images_and_shapes(tmp_path):
    embedded = base64.b64encode(encoded(RGB)).decode()
    body = f'<defs><image id="i" width="32" height="16" href="data:image/png;base64,{embedded}"/></defs>'
    assert shows_quarters(previewed(written(tmp_path, "a.svg", build.svg(body + '<use href="#i"/>'))))


def test_decoding_for_a_model_keeps_colour_under_transparency():
    picture = quarters(512, 256)
    picture.putalpha(0)
    texture = decode(encoded(picture), 64)
    assert (texture.mode, texture.size) == ("RGBA", (64, 32))
    assert shows_quarters(texture) and texture.getchannel("A").getextrema() == (0, 0)
    with pytest.raises(Unreadable):
        decode(b"not an image", 64)


def test_a_ktx2_with_a_shared_exponent(tmp_path):
    light = np.asarray(RGB, np.uint32)
    pixels = light[..., 0] | light[..., 1] << 9 | light[..., 2] << 18 | 16 << 27
    packed = build.ktx2(RGB.size, [pixels.astype("<u4").tobytes()], 123)
    plain = build.ktx2(RGB.size, [(light / 256).astype("<f4").tobytes()], 106)
    one, other = (build.previewed(build.written(tmp_path, "sky.ktx2", data)) for data in (packed, plain))
    assert one.tobytes() == other.tobytes()
