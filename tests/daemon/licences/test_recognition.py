import pytest
from hypothesis import given
from hypothesis import strategies as st

from assetkeep_daemon.licences.statements import statements_of
from tests.daemon.licences.folders import MIT, Imported
from tests.harness.mutation import damaged


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("License: (Creative Commons Zero, CC0)\nCredit would be nice but is not mandatory.", "CC0-1.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0-1.0"),
        ("Released into the public domain under CC-0. See example.com/packs/", "CC0-1.0"),
        ("Licensed under Creative Commons: By Attribution 3.0", "CC-BY-3.0"),
        ("cc by sa 4.0", "CC-BY-SA-4.0"),
        ("Attribution-NonCommercial-NoDerivatives 4.0 International. No commercial use.", "CC-BY-NC-ND-4.0"),
        ("Creative Commons Attribution-Share Alike 3.0 Unported", "CC-BY-SA-3.0"),
        ("Use it under CC BY.\n\nhttp://creativecommons.org/licenses/by/4.0/", "CC-BY-4.0"),
        ("Under the Creative Commons 3.0 BY", "CC-BY-3.0"),
        ("* All the files that go with the model:\n  * CC-BY-4.0", "CC-BY-4.0"),
        ("The font is under the OFL. The rest is subject to the store's EULA.", "custom"),
        ("OGA-BY 3.0", "OGA-BY-3.0"),
        (MIT, "MIT"),
        ("Licensed under the Apache License, Version 2.0", "Apache-2.0"),
        ("GPLv3+", "GPL-3.0-or-later"),
        ("Dual-licensed, at your option.\n\nMIT\n\nApache-2.0", "MIT"),
        ("This is NOT CC0. It is CC-BY 4.0.", "CC-BY-4.0"),
        ("These files are not in the public domain.", "custom"),
        ("CC-BY", "custom"),
        ("Dedicated to the public domain.", "custom"),
        ("You may use these in any game. Do not resell them.", "custom"),
        ("CC0\n\n- You may not redistribute or resell this pack.", "mixed"),
        (" \n", None),
    ],
)
def test_what_a_licence_file_says(pack, text, expected):
    assert pack.write({"License.txt": text}).of("tree.png").id == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Forest Kit\n\nForty trees. Submit bugs by email. Ein Baum mit Ast.", None),
        ("# Forest Kit\n\nFree for commercial use, no credit needed.", "custom"),
        ("## License\n\n[CC BY 4.0](https://example.com/terms)", "CC-BY-4.0"),
        ("The code is under the MIT license.", None),
        ("Music by Jo Example, CC-BY 3.0", None),
        ("* 200 tiles\n* Released under CC0, enjoy!", "CC0-1.0"),
        ("Looking for CC0 tiles? Try my other packs.", None),
        ("Everything except the font is CC0.", "CC0-1.0"),
    ],
)
def test_what_a_readme_says_of_an_image(pack, text, expected):
    assert pack.write({"README.md": text}).of("tree.png").id == expected


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("LICENSE.TXT", "By Zoë Example\r\nCC BY 4.0\r\n".encode("utf-16")),
        ("licence.txt", "By Zoë Example\rCC\u00a0BY\u20114.0".encode("utf-8-sig")),
        (
            "license.html",
            b"<p>By Zo&euml; Example</p><a href='https://creativecommons.org/licenses/by/4.0/'>Terms</a>",
        ),
        ("license.rtf", rb"{\rtf1{\fonttbl{\f0 Arial;}}\f0 By Zo\'eb Example\par CC BY 4.0\par}"),
    ],
)
def test_however_it_was_saved(pack, name, data):
    licence = pack.write({name: data}).of("tree.png")
    assert (licence.id, licence.authors) == ("CC-BY-4.0", ["Zoë Example"])


@pytest.mark.parametrize(
    ("text", "authors"),
    [
        ("Created/distributed by Example Studio (www.example.com)", ["Example Studio"]),
        ("* author:\tj_example (https://example.com/j)", ["j_example"]),
        ("Copyright © 2012-present J. R. Example. All rights reserved.", ["J. R. Example"]),
        ("Give credit to [**Jo Example**](https://example.com).", ["Jo Example"]),
        ("ARTIST(S): Jo Example (jo), Al (al), Example, Inc.", ["Jo Example", "Al", "Example, Inc"]),
        ("Made by Jo Example and can be used anywhere.", ["Jo Example"]),
        ("Inspired by Chess and by Go. Used by: Level One. Ask by email.", []),
        ("Support us by crediting us. Inspired by Chess, and limited by law.", []),
    ],
)
def test_authors(pack, text, authors):
    assert pack.write({"LICENSE": f"CC-BY 4.0\n\n{text}"}).of("tree.png").authors == authors


CREDITS = f"""# Credits
| File | Author | License |
|---|---|---|
| `art/a.png` | [Jo](https://example.com) | CC-BY 3.0 |

## Music
- "Song" by Jo, CC0; the rest is GPLv3
{MIT}"""


@given(damaged(CREDITS.encode()).map(lambda data: data.decode(errors="replace")) | st.text())
def test_any_text_is_read(text):
    assert all(all(statement.terms) for statement in statements_of("LICENSE", text))


REAL = {
    "bmfont-pixthulhu/raw/font.png": ("CC-BY-4.0", "Buckley"),
    "fbx-exporters/a.fbx": ("MIT", "Samuli Raivio"),
    "freesound-effects/sfx/glass_breaking.wav": ("CC0-1.0", "chewiesmissus"),
    "gltf-bevy/assets/models/animated/MorphStressTest.gltf": ("CC-BY-4.0", "Ed Mackey"),
    "godot4-kenney-platformer/models/platform.glb": ("CC0-1.0", "Kenney"),
    "kaykit-dungeon/a.glb": ("CC0-1.0", "Kay Lousberg"),
    "metro-minis/unity-plugin/core/prefabs/veh_bus.prefab": ("CC-BY-4.0", "Mike Judge"),
    "openexr-samples/a.exr": ("BSD-3-Clause", "Industrial Light"),
    "superpowers/3d-warriors/preview.png": ("CC0-1.0", "Pixel-boy"),
    "usd-samples/test_assets/USDZ/BoxAnimated/BoxAnimated.usdz": ("CC-BY-4.0", "Cesium"),
}


def test_real_packs(corpus):
    everything = Imported(corpus)
    for name, (expected, author) in REAL.items():
        licence = everything.of(name)
        assert (licence.id, author in " ".join(licence.authors)) == (expected, True), name
