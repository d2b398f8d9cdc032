from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from assetkeep_daemon.formats.models.geometry import euler_rotation, scaling, translation
from assetkeep_daemon.render import coverage
from assetkeep_daemon.render.camera import view_of
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Material, Mesh, Scene
from assetkeep_daemon.render.sphere import draw_sphere
from assetkeep_daemon.render.texture import Texture
from tests.harness.models import CORNERS, TRIANGLES

FRONT = view_of(0, 0)
RED, BLUE = Material((1, 0, 0)), Material((0, 0, 1))
BOX = Mesh(CORNERS, TRIANGLES)


def card(material, z=0):
    corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0)], float)
    points = np.column_stack([corners * (1, -1), [z] * 4])
    return Mesh(points, np.array([(0, 1, 2), (0, 2, 3)]), material, uvs=corners)


def pixels(*meshes, view=None):
    return np.asarray(draw_scene(Scene(list(meshes)), view)).astype(int)


def texture(rows):
    return Texture(Image.fromarray(np.array(rows, np.uint8)))


@settings(max_examples=25)
@given(st.tuples(*[st.integers(0, 359)] * 3), st.sampled_from([1e-4, 1, 1e5]))
def test_a_solid_is_centred_fills_the_frame_and_has_no_cracks(turn, scale):
    alpha = pixels(BOX.transformed(scaling([scale] * 3) @ translation((50, 0, 9)) @ euler_rotation(turn)))[
        ..., 3
    ]
    left, top, right, bottom = Image.fromarray(alpha.astype(np.uint8)).getbbox()
    assert 232 <= max(right - left, bottom - top) <= 238
    assert abs(left + right - 256) <= 3 and abs(top + bottom - 256) <= 3
    for row in alpha:
        solid = np.flatnonzero(row == 255)
        assert len(solid) == 0 or solid[-1] - solid[0] + 1 == len(solid)


@pytest.mark.parametrize("grey", [0, 0.5, 1])
def test_the_faces_of_a_box_differ_and_its_edges_are_soft(grey):
    image = pixels(replace(BOX, material=Material((grey,) * 3)))
    top, front, side = image[50, 128, 0], image[160, 80, 0], image[160, 200, 0]
    assert top > front + 3 and front > side + 3
    assert {63, 127, 191} & set(image[..., 3].ravel())


def test_the_nearer_surface_wins_in_any_order():
    for meshes in ((card(RED, 1), card(BLUE)), (card(BLUE), card(RED, 1))):
        assert pixels(*meshes, view=FRONT)[128, 128, :3].argmax() == 0


def test_surfaces_that_cross_meet_in_the_middle():
    tilted = card(RED).transformed(euler_rotation((0, 10, 0)) @ translation((-0.5, 0, 0)))
    row = pixels(tilted, card(BLUE).transformed(translation((-0.5, 0, 0))), view=FRONT)[128]
    assert (row[124, :3].argmax(), row[131, :3].argmax()) == (0, 2)


def test_a_mirrored_model_is_not_inside_out():
    box = replace(BOX, material=Material(two_sided=False))
    assert np.abs(pixels(box.transformed(scaling((-1, 1, 1)))) - pixels(box)).mean() < 0.1


def test_an_outline_shell_does_not_hide_its_model():
    shell = Mesh(CORNERS * 1.1, TRIANGLES[:, ::-1], replace(BLUE, two_sided=False))
    assert pixels(replace(BOX, material=RED), shell)[128, 100, :3].argmax() == 0


def test_a_wall_that_faces_away_is_still_seen():
    assert pixels(card(Material(two_sided=False)), view=view_of(180, 0))[128, 128, 3] == 255


def test_cut_out_alpha_shows_what_is_behind():
    leaf = Material(colour_map=texture([[(255, 0, 0, 255), (255, 0, 0, 0)]]), alpha="cutout")
    row = pixels(card(leaf, 1), card(BLUE), view=FRONT)[128]
    assert (row[60, :3].argmax(), row[200, :3].argmax()) == (0, 2)
    assert pixels(card(leaf), view=FRONT)[128, 200, 3] == 0
    assert pixels(card(replace(leaf, alpha="opaque")), view=FRONT)[128, 200, 0] > 200


def test_glass_mixes_with_what_is_behind_and_is_never_invisible():
    red, _, blue, _ = pixels(card(replace(RED, alpha="blend", opacity=0.5), 1), card(BLUE), view=FRONT)[
        128, 128
    ]
    assert red == blue > 100
    assert pixels(card(replace(RED, alpha="blend", opacity=0)))[..., 3].any()


def test_a_fine_pattern_averages_out():
    checks = texture(np.indices((64, 64)).sum(axis=0) % 2 * 255)
    image = pixels(card(Material(colour_map=checks, uv_scale=(30, 30))), view=FRONT)
    assert np.ptp(image[40:200, 40:200, 0]) <= 2


def test_a_large_texture_is_smooth_and_pixel_art_is_crisp():
    def shades(side):
        material = Material(colour_map=texture([[0, 255] * (side // 2)]), uv_scale=(2 / side, 1), unlit=True)
        return len(set(pixels(card(material), view=FRONT)[128, 30:220, 0]))

    assert shades(16) <= 3 and shades(512) > 50


def test_stray_and_broken_vertices_do_not_spoil_the_picture():
    points = np.vstack([CORNERS, (np.nan, 0, 0), (900, 0, 0)])
    assert (pixels(Mesh(points, np.vstack([TRIANGLES, (0, 1, 8)]))) == pixels(BOX)).all()


def test_nothing_to_see():
    assert draw_scene(Scene()) is None
    assert draw_scene(Scene([Mesh(np.zeros((3, 3)), np.array([(0, 1, 2)]))])) is None


def test_past_the_fragment_limit_the_nearest_are_drawn(monkeypatch):
    monkeypatch.setattr(coverage, "MAX_FRAGMENTS", 500_000)
    cards = [card(BLUE, -layer / 100) for layer in range(1, 50)]
    assert pixels(*cards, card(RED), view=FRONT)[128, 100, :3].argmax() == 0


def test_a_sphere_is_round_and_its_normal_map_turns_it_to_the_light():
    def middle(normal):
        return draw_sphere(Material((0.3,) * 3, normal_map=texture([[normal]]))).getpixel((128, 128))[0]

    alpha = np.asarray(draw_sphere(RED))[..., 3] / 255
    assert alpha.sum() == pytest.approx(np.pi * 117.7**2, rel=0.02)
    assert middle((128, 200, 230)) > middle((128, 128, 255)) > middle((128, 56, 230))
    assert middle((56, 128, 230)) > middle((200, 128, 230))
