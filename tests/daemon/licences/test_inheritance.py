import pytest

from assetkeep_daemon.licences import inheritance
from assetkeep_daemon.licences.credits import attribution_owed
from tests.daemon.licences.folders import MIT


def test_the_nearest_source_counts_and_is_named(pack):
    pack.write({"LICENSE": MIT, "trees/License.txt": "CC0", "trees/oak/README.md": "Forty oaks."})
    assert pack.ids("trees/oak/big/a.glb", "rocks/a.glb") == ["CC0-1.0", "MIT"]
    assert pack.of("trees/oak/a.glb").source == pack.file("trees/License.txt").path


def test_nothing_is_inherited_from_outside_the_imported_folder(pack):
    licence = pack.write({"../LICENSE": MIT}).of("a.png")
    assert (licence.id, licence.source) == (None, None)


def test_a_change_shows_once_it_is_forgotten(pack):
    assert pack.write({"LICENSE": "CC0"}).ids("a.png") == ["CC0-1.0"]
    assert pack.write({"LICENSE": "CC-BY 4.0"}).ids("a.png") == ["CC-BY-4.0"]


def test_an_unreadable_licence_is_unknown_and_not_the_outer_one(pack, monkeypatch):
    pack.write({"LICENSE": "CC0", "paid/LICENSE": "Do not resell."}).of("a.png")
    with monkeypatch.context() as patch:
        patch.setattr(inheritance, "open_file", lambda path: open(f"{path}.unplugged", "rb"))  # noqa: SIM115
        assert pack.ids("a.png", "paid/a.png") == ["CC0-1.0", None]
    pack.licences.forget()
    assert pack.ids("paid/a.png") == ["custom"]


@pytest.mark.parametrize(
    "readme",
    [
        "The assets are CC-BY 4.0, by Jo Example.",
        "Code is MIT, and the art is CC-BY 4.0 by Jo Example.",
        "## Code\nMIT\n\n## Graphics\nAuthor: Jo Example\nLicense: CC BY 4.0",
        "This uses the Oak Pack sprites by Jo Example (CC BY 4.0).",
    ],
)
def test_art_in_a_software_project_takes_the_arts_licence(pack, readme):
    pack.write({"LICENSE": MIT, "README.md": readme})
    assert pack.ids("a.png", "a.gd") == ["CC-BY-4.0", "MIT"]
    assert "Jo Example" in pack.of("a.png").authors
    assert pack.of("a.png").source.endswith("README.md")


def test_kinds_of_file_can_differ(pack):
    pack.write(
        {"README.md": "All assets are CC0.\n\nMusic is CC-BY 3.0.", "OFL.txt": "SIL Open Font License 1.1"}
    )
    assert pack.ids("a.png", "a.prefab", "a.ogg", "a.ttf") == ["CC0-1.0", "CC0-1.0", "CC-BY-3.0", "OFL-1.1"]


def test_sources_that_disagree_are_mixed_and_keep_their_credit(pack):
    pack.write({"LICENSE": "CC0", "README.md": "Made by Jo Example. Licensed under CC-BY 4.0."})
    assert pack.ids("a.png") == ["mixed"]
    assert "by Jo Example: CC-BY-4.0" in attribution_owed(pack.items("a.png"))[0]


@pytest.mark.parametrize(
    "credits",
    [
        "- `art/old oak.png` by Jo Example, CC-BY 3.0\n- rock.png by Al Example, CC0",
        "old_oak.png - by Jo Example - CC-BY 3.0\nrock.png - by Al Example - CC0",
        "| File | Author | Licence |\n|--|--|--|\n| old-oak.png | Jo Example | CC-BY 3.0 |\n"
        "| rock.png | Al | CC0 |",
        "### Trees\n- **Author:** Jo Example\n- **License:** CC-BY 3.0\n- Files: `old_oak.png`\n\n"
        "### Stones\n- **Author:** Al\n- **License:** CC0\n- Files: `rock.png`",
        "Title:\n Trees\n\nAuthor:\n Jo Example\n\nLicense(s):\n * CC-BY 3.0\n * GPL 2.0\n\n"
        "File(s):\n * old_oak.png\n"
        "\n------\n\nTitle:\n Stones\n\nAuthor:\n Al\n\nLicense(s):\n * CC0\n\nFile(s):\n * rock.png",
        "Drawn by Jo Example (CC-BY 3.0):\n\n* old\\_oak.png\n* elm.png\n\nDrawn by Al (CC0):\n* rock.png",
    ],
    ids=["list", "lines", "table", "sections", "records", "grouped"],
)
def test_a_credits_file_speaks_for_the_files_that_it_names(pack, credits):
    pack.write({"LICENSE": MIT, "CREDITS.md": credits})
    assert pack.ids("art/Old_Oak.png", "rock.png", "rock.wav", "other.png") == [
        "CC-BY-3.0",
        "CC0-1.0",
        "MIT",
        "MIT",
    ]
    assert pack.of("art/Old_Oak.png").authors == ["Jo Example"]


def test_a_work_that_cannot_be_placed_may_be_any_file(pack):
    pack.write({"LICENSE": MIT, "CREDITS.md": "- Big Orchestra music by Jo Example (CC BY 4.0)"})
    assert pack.ids("track1.ogg", "a.png") == ["mixed", "MIT"]
    assert any("Jo Example" in line for line in attribution_owed(pack.items("track1.ogg")))


def test_a_likeness_of_names_cancels_no_debt(pack):
    pack.write({"LICENSE": "CC-BY 4.0", "CREDITS.md": "- Rock by Al Example (CC0)"})
    assert pack.ids("rock.png") == ["mixed"]


def test_a_list_of_packs_leaves_alone_those_with_their_own_licence_and_those_it_omits(pack):
    listing = "| Folder | Licence |\n|---|---|\n| `own-kit` | CC-BY-4.0 |\n| `bare-kit` | CC-BY-SA-3.0 |"
    pack.write({"README.md": listing, "own-kit/License.txt": "CC0"})
    assert pack.ids("own-kit/a.png", "bare-kit/sub/a.png", "other/a.png") == ["CC0-1.0", "CC-BY-SA-3.0", None]
    assert attribution_owed(pack.items("own-kit/a.png")) == []


def test_a_licence_named_after_a_file_is_for_that_file(pack):
    pack.write(
        {
            "rock.png": "",
            "rock.LICENSE.md": "CC-BY 3.0",
            "Forest Kit.png": "",
            "Forest_Kit_License.txt": "CC0",
        }
    )
    assert pack.ids("rock.png", "tree.png") == ["CC-BY-3.0", "CC0-1.0"]


def test_licences_filed_in_a_folder_of_their_own(pack):
    assert pack.write({"Documentation/License.txt": "CC0"}).ids("art/a.png") == ["CC0-1.0"]
    assert pack.write({"LICENSE": "CC0", "LICENSES/CC-BY-4.0.txt": "CC-BY 4.0"}).ids("art/a.png") == ["mixed"]


def test_a_licence_that_cannot_be_read_as_text_is_custom(pack):
    assert pack.write({"EULA.pdf": "%PDF CC0", "../LICENSE": "CC0"}).ids("a.png") == ["custom"]


@pytest.mark.parametrize("pattern", ["`oak_*.png`", "art/oak*.png"])
def test_a_pattern_speaks_for_the_files_that_match_it(pack, pattern):
    pack.write({"LICENSE": MIT, "art/oak.LICENSE.md": f"# For {pattern}\n\nCopyright 2020 Jo Example\n\nCC0"})
    assert pack.ids("art/oak_1.png", "art/oak_1.wav", "art/elm.png") == ["CC0-1.0", "MIT", "MIT"]
    assert pack.of("art/oak_1.png").authors == ["Jo Example"]
    assert pack.of("art/elm.png").authors == ["Example Studio"]


def test_a_pattern_for_numbered_takes(pack):
    pack.write({"LICENSE": MIT, "README.txt": "By Jo Example (CC BY 3.0):\n  step.*.ogg"})
    assert pack.ids("step.1.ogg", "stepladder.ogg") == ["CC-BY-3.0", "MIT"]


def test_a_listed_file_with_other_terms_or_none_does_not_take_the_outer_licence(pack):
    rows = [
        "| a.png | CC0 | - |",
        "| b.png | Freeware | - |",
        "| c.png | ? | Found |",
        "| d.png | Unknown | |",
    ]
    table = "\n".join(["| File | Licence | Notes |", "|--|--|--|", *rows])
    pack.write({"LICENSE": MIT, "art/LICENSE.md": table})
    assert pack.ids(*(f"art/{name}.png" for name in "abcde")) == ["CC0-1.0", "custom", None, None, "MIT"]


def test_a_fonts_licence_is_for_its_own_family_and_credits_nothing_else(pack):
    font_licence = "Copyright 2020 Jo Example\n\nSIL Open Font License 1.1"
    pack.write({"fonts/Oak-Bold.ttf": "", "fonts/Oak_OFL.txt": font_licence})
    assert pack.ids("fonts/Oak-Bold.ttf", "fonts/Elm.ttf") == ["OFL-1.1", None]
    pack.write({"LICENSE": MIT, "ui/OFL.txt": font_licence})
    assert pack.of("ui/icon.png").authors == ["Example Studio"]


def test_a_reuse_sidecar(pack):
    notice = "SPDX-FileCopyrightText: 2020 Jo Example\nSPDX-License-Identifier: CC-BY-4.0"
    pack.write({"LICENSE": MIT, "rock.png": "", "rock.png.license": notice})
    assert pack.ids("rock.png", "tree.png") == ["CC-BY-4.0", "MIT"]
    assert pack.of("rock.png").authors == ["Jo Example"]


def test_the_licence_of_source_code_is_not_that_of_the_art(pack):
    code = (
        f"License of source code\n------\n\n{MIT}\nFor more details:\nhttps://opensource.org/licenses/MIT\n"
    )
    assert pack.write({"license.txt": code}).ids("a.lua", "a.png") == ["MIT", None]
    art = "\nLicense of media\n------\n\nCC BY 3.0\n\nFor more details:\nhttp://creativecommons.org/licenses/by/3.0/"
    assert pack.write({"license.txt": code + art}).ids("a.lua", "a.png") == ["MIT", "CC-BY-3.0"]


def test_titled_paragraphs_are_each_about_one_work(pack):
    cards = "Old Oak\nAuthor: Jo Example\nLicense: CC-BY 3.0\n\nRiver Song\nAuthor: Al Example\nLicense: CC0"
    pack.write({"LICENSE": MIT, "CREDITS.md": f"# Credits\n\n{cards}"})
    assert pack.ids("old_oak.png", "River Song.ogg", "a.gd") == ["CC-BY-3.0", "CC0-1.0", "MIT"]


def test_a_named_file_does_not_borrow_the_version_of_anothers_licence(pack):
    pack.write({"CREDITS": "oak.png - Public Domain\nSome others, Apache 2\nelm.png - CC0"})
    assert pack.ids("oak.png", "elm.png") == ["custom", "CC0-1.0"]
