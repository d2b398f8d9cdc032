import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from assetkeep_daemon.render.colours import main_colours
from assetkeep_daemon.render.looks import LOOK_BYTES, likeness, look_of, subject

SHAPES = {
    "disc": lambda draw, side, fill: draw.ellipse((side * 0.2,) * 2 + (side * 0.8,) * 2, fill),
    "bar": lambda draw, side, fill: draw.rectangle((side * 0.45, side * 0.1, side * 0.55, side * 0.9), fill),
}


def drawn(shape, fill, side=64, background=None):
    picture = Image.new("RGB" if background else "RGBA", (side, side), background or 0)
    SHAPES[shape](ImageDraw.Draw(picture), side, fill)
    return picture


@pytest.mark.parametrize(
    ("name", "shades"),
    [
        ("red", "red firebrick crimson darkred tomato"),
        ("orange", "orange darkorange #e86a17"),
        ("yellow", "yellow gold khaki"),
        ("green", "green lime olivedrab darkgreen seagreen palegreen #2cd8b8"),
        ("cyan", "cyan darkturquoise"),
        ("blue", "blue navy skyblue steelblue dodgerblue"),
        ("purple", "purple blueviolet indigo mediumpurple"),
        ("pink", "pink hotpink deeppink"),
        ("brown", "saddlebrown sienna tan peru #4a2f1c"),
        ("black", "black #202028"),
        ("grey", "gray silver dimgray slategray"),
        ("white", "white ivory whitesmoke"),
    ],
)
def test_shades_get_their_everyday_name(name, shades):
    assert {shade: main_colours(subject(drawn("disc", shade))) for shade in shades.split()} == {
        shade: [name] for shade in shades.split()
    }


@pytest.mark.parametrize("background", [None, "white", "black", "magenta"])
def test_the_background_is_not_a_main_colour(background):
    assert main_colours(subject(drawn("bar", "green", background=background))) == ["green"]


def test_a_coloured_surface_with_a_small_mark_keeps_its_colour():
    assert main_colours(subject(drawn("bar", "red", background="green"))) == ["green"]


def test_a_bright_accent_counts_and_an_outline_does_not():
    ship = Image.new("RGBA", (64, 64), "gray")
    ImageDraw.Draw(ship).rectangle((0, 0, 63, 63), outline="black", width=3)
    ImageDraw.Draw(ship).rectangle((20, 20, 44, 44), "red")
    assert main_colours(subject(ship)) == ["grey", "red"]


def test_an_empty_picture_has_no_colour_and_no_look():
    nothing = subject(Image.new("RGBA", (8, 8)))
    assert (main_colours(nothing), look_of(nothing)) == ([], b"")


def test_likeness_follows_shape_and_colour_but_not_size():
    others = [
        drawn("disc", "red", 200),
        drawn("disc", "orangered"),
        drawn("disc", "blue"),
        drawn("bar", "blue"),
    ]
    looks = np.frombuffer(b"".join(look_of(subject(other)) for other in others) + bytes(LOOK_BYTES), np.int8)
    scores = likeness(looks.reshape(-1, LOOK_BYTES), look_of(subject(drawn("disc", "red"))))
    assert scores[0] == pytest.approx(1, abs=0.03) and scores[-1] == 0
    assert scores[1] > scores[2] + 0.1 and scores[2] > scores[3] + 0.1


def test_comparing_looks_needs_no_pillow():
    script = "import sys, assetkeep_daemon.render.looks; sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
