from assetkeep_shared.operations.browsing import GetAsset, GetProject
from assetkeep_shared.operations.organising import AddToProject, CreateProject, UpdateAssets
from tests.harness.daemon import eventually
from tests.harness.library import write


def test_a_licence_outlasts_an_unplugged_drive(library, tmp_path):
    kit = write(tmp_path / "drive/Forest", {"License.txt": "License: CC-BY 4.0", "oak.png": None})
    library.add(kit)
    oak, project = library.named("oak.png").id, library.call(CreateProject(name="Game")).id
    library.call(AddToProject(project_id=project, asset_ids=[oak]))
    library.stop()
    kit.parent.rename(tmp_path / "away")
    library.start().wait()
    details = library.call(GetAsset(id=oak))
    assert (details.availability, details.license) == ("offline", "CC-BY-4.0")
    assert "Forest: [CC-BY-4.0]" in library.call(GetProject(id=project)).credits


def test_a_project_counts_every_asset_and_follows_changes_of_licence(library, tmp_path):
    files = {
        "Oaks/LICENSE": "By Jo Example\nCC-BY 4.0",
        "Elms/LICENSE": "By Al Example\nCC-BY 4.0",
        **dict.fromkeys(["Oaks/a.png", "Oaks/b.png", "Oaks/sub/own.png", "Elms/c.png", "d.png", "e.png"]),
    }
    bundle = library.add(write(tmp_path / "all", files)).root_bundle_id
    project = library.call(CreateProject(name="Game")).id
    library.call(AddToProject(project_id=project, bundle_ids=[bundle]))
    library.call(UpdateAssets(asset_ids=[library.named("own.png").id], license="MIT"))
    found = library.call(GetProject(id=project))
    assert (found.licenses, found.unlicensed) == ({"CC-BY-4.0": 5, "MIT": 1}, 2)
    assert "Jo Example" in found.credits and "Al Example" in found.credits
    write(tmp_path / "all", {"Oaks/sub/LICENSE": "CC0", "Oaks/b_license.txt": "CC0"})
    expected = {"CC-BY-4.0", "CC0-1.0", "MIT"}
    eventually(lambda: library.call(GetProject(id=project)).licenses.keys() == expected)
    library.wait()
    each = [asset.license for asset in library.call(GetProject(id=project)).assets]
    assert library.call(GetProject(id=project)).licenses == {one: each.count(one) for one in expected}
