import numpy as np
import pytest
from PIL import Image

from assetkeep_daemon.formats.images.texture_sets import map_name, set_prefix
from tests.harness.pictures import RED, encoded, previewed, written

FLAT_NORMALS = (128, 128, 255)


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        ("rock_albedo.jpg", "rock_"),
        ("Bricks076A_2K-JPG_Color.jpg", "Bricks076A_2K-JPG_"),
        ("old_wood_diff_4k.PNG", "old_wood_"),
        ("Sword_Base_Color.tga", "Sword_"),
        ("T_Crate_D.tga", "T_Crate_"),
        ("GroundDirt_COL_VAR1_3K.jpg", "GroundDirt_"),
        ("MetalPlateBaseColor.png", "MetalPlate"),
        ("albedo.png", ""),
        ("wood.png", "wood_"),
        ("watercolor.png", "watercolor_"),
        ("rock_normal.png", None),
        ("rock_albedo.txt", None),
    ],
)
def test_a_colour_map_gives_the_prefix_of_its_set(name, prefix):
    assert set_prefix(name) == prefix


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("a_nor_gl_1k.exr", "normal"),
        ("a_NormalDX.png", "normal"),
        ("a_Normal_OpenGL.png", "normal"),
        ("a_AmbientOcclusion.png", "occlusion"),
        ("a_OcclusionRoughnessMetallic.png", "packed"),
        ("a_MetallicSmoothness.png", "other"),
        ("a-rough.png", "roughness"),
        ("a_Displacement.tif", "height"),
    ],
)
def test_each_map_is_known_by_its_ending(name, role):
    assert map_name(name)[:2] == (name[:2], role)


def shown(folder, name, others, colour=RED):
    def solid(file, fill):
        return written(folder, file, encoded(Image.new("RGBA", (64, 64), fill)))

    return previewed(solid(name, colour), companions=[solid(*other) for other in others.items()])


def is_ball(picture):
    return picture.size == (256, 256) and picture.getpixel((0, 0))[3] == 0


def test_a_set_shows_on_a_ball_of_its_colour(tmp_path):
    ball = shown(tmp_path, "brick_albedo.png", {"brick_normal.png": FLAT_NORMALS})
    red, green, blue, alpha = ball.getpixel((128, 128))
    assert is_ball(ball) and alpha == 255 and red > 2 * max(green, blue)


def test_gloss_is_the_opposite_of_roughness(tmp_path):
    polished, glossy, matt = (
        np.asarray(shown(tmp_path, "a_color.png", {name: fill}), int)
        for name, fill in (("a_rough.png", "black"), ("a_gloss.png", "white"), ("a_rough.png", "white"))
    )
    assert (polished == glossy).all() and (polished != matt).any()


@pytest.mark.parametrize(
    ("name", "others", "colour"),
    [
        ("brick_albedo.png", {"brick_ao.png": "white"}, RED),
        ("brick_albedo.png", {"brick_old_normal.png": FLAT_NORMALS}, RED),
        ("tiles.png", {"tiles_n.png": FLAT_NORMALS}, RED),
        ("leaves_albedo.png", {"leaves_normal.png": FLAT_NORMALS}, (*RED, 100)),
    ],
)
def test_what_is_no_surface_in_a_real_set_stays_flat(tmp_path, name, others, colour):
    assert shown(tmp_path, name, others, colour).size == (64, 64)


def test_a_damaged_map_does_not_cost_the_preview(tmp_path):
    colour = written(tmp_path, "a_albedo.png", encoded(Image.new("RGB", (64, 64), RED)))
    assert is_ball(previewed(colour, companions=[written(tmp_path, "a_normal.png", b"\x89PNG")]))
