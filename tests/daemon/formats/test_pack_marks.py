import pytest

from assetkeep_daemon.formats.pack_marks import is_licence_source, mark_of


@pytest.mark.parametrize(
    ("names", "mark"),
    [
        (["barrel.glb", "README.md"], ""),
        (["license_plate.png", "licence plates", "License.txt.meta", "copy of terms.png"], ""),
        (["barrel.glb", "LICENSE"], "generic"),
        (["KitLicence.TXT"], "generic"),
        (["OFL.txt"], "generic"),
        (["project.godot", "LICENSE"], "godot"),
        (["Assets", "ProjectSettings"], "unity"),
        (["Assets"], ""),
        (["Content", "Game.uproject"], "unreal"),
        (["Tools.uplugin"], "unreal"),
    ],
)
def test_a_folder_is_marked_by_its_names(names, mark):
    assert mark_of(names) == mark


def test_readmes_and_credits_are_sources_and_assets_are_not():
    sources = ["README", "Read Me.txt", "credits.md", "LICENSE-MIT", "rock.LICENSE.md", "Attribution.html"]
    assert all(map(is_licence_source, sources))
    assert not any(map(is_licence_source, ["credits.png", "credits.tscn", "notes.txt", "readme.txt.meta"]))
