from assetkeep_shared.operations.browsing import GetAsset, GetProject
from assetkeep_shared.operations.organising import AddToProject, CreateProject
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
