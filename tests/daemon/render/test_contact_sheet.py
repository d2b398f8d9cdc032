import io

import numpy as np
import pytest
from PIL import Image

from assetkeep_daemon.render.contact_sheet import contact_sheet
from assetkeep_daemon.render.thumbnail import as_stored


def sheet(cells):
    return np.asarray(Image.open(io.BytesIO(contact_sheet(cells)), formats=["PNG"]))


@pytest.mark.parametrize("count", [1, 2, 5, 13, 24, 36])
def test_every_asset_has_a_cell_in_reading_order(count):
    colours = [(7 * number, 0, 200) for number in range(count)]
    pixels = sheet([(1, "a.png", as_stored(Image.new("RGB", (4, 4), colour))) for colour in colours])
    assert max(pixels.shape) <= 1024
    cells = [np.argwhere((pixels == colour).all(axis=2)) for colour in colours]
    assert min(map(len, cells)) >= 128**2
    corners = [tuple(cell[0]) for cell in cells]
    assert corners == sorted(corners)


def test_labels_tell_ids_and_both_ends_of_long_names_apart():
    middle = "very_long_name_" * 20
    labels = [(1, f"a{middle}1.png"), (2, f"a{middle}1.png"), (1, f"b{middle}1.png"), (1, f"a{middle}2.png")]
    assert len({sheet([(*label, None)]).tobytes() for label in labels}) == len(labels)


def test_a_long_name_stays_in_its_own_cell():
    long, short = (sheet([(1, name, None), (2, "b", None)]) for name in ("Wé樽\n" * 200, "a"))
    middle = long.shape[1] // 2
    assert (long[:, middle:] == short[:, middle:]).all()


def test_a_long_extension_does_not_crowd_out_the_end_of_the_stem():
    names = [f"bottle_with_a_cork_{colour}_A.gltf.glb" for colour in ("red", "tan")]
    one, other = (sheet([(1, name, None)] * 36) for name in names)
    assert (one != other).any()


def test_other_alphabets_are_written_in_a_system_font():
    one, other = (sheet([(1, name, None)]) for name in ("дуб.png", "ель.png"))
    assert (one != other).any()
