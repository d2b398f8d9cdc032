"""Bundles, projects and variants; credit; and exports that run for a while."""

import shutil
from pathlib import Path

import pytest

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.exporting import CancelExport, GetExportStatus, GetLocalFiles
from assetkeep_shared.operations.organising import AddToProject, CreateProject, RenameBundle, UpdateAssets
from tests.daemon.export.studio import names_in
from tests.harness import models
from tests.harness.packages import zip_of

KIT = {
    "gltf/barrel.glb": models.glb(),
    "fbx/barrel.fbx": models.fbx(),
    "fbx(unity)/barrel.fbx": models.fbx(size=(2, 2, 2)),
    "obj/barrel.obj": models.obj("barrel.mtl"),
    "obj/barrel.mtl": models.mtl("../skin.png"),
    "skin.png": models.png(),
    "levels/one.bin": b"data",
}
ALWAYS = {"skin.png", "levels/one.bin"}


@pytest.mark.parametrize(
    ("engine", "options", "expected"),
    [
        ("plain", {}, {"gltf/barrel.glb"}),
        ("godot", {}, {"gltf/barrel.glb"}),
        ("unity", {}, {"fbx(unity)/barrel.fbx"}),
        ("unreal", {"formats": ["dae"]}, {"fbx/barrel.fbx"}),
        ("unity", {"formats": ["dae", ".OBJ", "glb"]}, {"obj/barrel.obj", "obj/barrel.mtl"}),
        ("plain", {"all_variants": True}, set(KIT)),
    ],
)
def test_a_bundle_lands_in_its_folder_with_one_variant_of_each(studio, engine, options, expected):
    pack, dest = studio.pack(KIT), studio.game(engine) / "Assets"
    studio.export(dest, bundle_ids=[pack.bundle], **options)
    assert {name: (dest / "kit" / name).read_bytes() for name in names_in(dest / "kit")} == {
        name: KIT[name] for name in expected | ALWAYS
    }


def test_a_bundles_name_cannot_lead_out_of_dest_dir(studio):
    pack, game = studio.pack({"a.png": models.png()}), studio.game()
    studio.call(RenameBundle(id=pack.bundle, name="../.git"))
    studio.export(game / "art", bundle_ids=[pack.bundle])
    assert names_in(game) == ["art/_._.git/a.png"]


def test_a_project_gives_its_assets_and_bundles(studio):
    pack, other, game = studio.pack(KIT), studio.pack({"a.png": models.png()}, "icons"), studio.game()
    project = studio.call(CreateProject(name="Caves")).id
    studio.call(
        AddToProject(project_id=project, asset_ids=[pack["fbx/barrel.fbx"]], bundle_ids=[other.bundle])
    )
    studio.export(game, project_id=project)
    assert names_in(game) == ["barrel.fbx", "icons/a.png"]


def test_a_projects_own_assets_come_in_the_format_asked_for(studio):
    pack, game = studio.pack(KIT), studio.game()
    project = studio.call(CreateProject(name="Caves")).id
    studio.call(AddToProject(project_id=project, asset_ids=[pack["gltf/barrel.glb"]]))
    studio.export(game, project_id=project, formats=["fbx"])
    assert names_in(game) == ["barrel.fbx"]


def test_a_chosen_asset_brings_every_format_on_request_and_is_never_swapped(studio):
    pack, game = studio.pack(KIT), studio.game()
    [warning] = studio.export(game, pack["gltf/barrel.glb"], formats=["fbx"]).warnings
    assert "variant's id" in warning and names_in(game) == ["barrel.glb"]
    report = studio.export(game, pack["gltf/barrel.glb"], all_variants=True)
    assert sorted(Path(one.path).suffix for one in report.assets) == [".fbx", ".fbx", ".glb", ".obj"]
    assert studio.export(game, pack["gltf/barrel.glb"], all_variants=True).written == []


def test_credit_is_owed_for_dependencies_too_and_follows_the_users_word(studio):
    licence = b"Textures by Ann Example, licensed under CC BY 4.0."
    pack = studio.pack(
        {"a.glb": models.glb("maps/a.png"), "maps/a.png": models.png(), "maps/License.txt": licence}
    )
    assert "CC-BY-4.0" in studio.export(studio.game(), pack["a.glb"]).attribution[0]
    studio.call(UpdateAssets(asset_ids=[pack["maps/a.png"]], license="CC0-1.0"))
    assert studio.export(studio.game(), pack["a.glb"]).attribution == []


def test_a_file_that_has_gone_fails_with_a_reason(studio):
    pack, game = studio.pack({"a/gone.png": models.png(), "here.png": models.png()}), studio.game()
    shutil.rmtree(pack.folder / "a")
    report = studio.export(game, pack["a/gone.png"], pack["here.png"])
    assert ["gone.png" in problem.reason for problem in report.failed] == [True]
    assert [asset.id for asset in report.assets] == [pack["here.png"]] and names_in(game) == ["here.png"]


@pytest.mark.parametrize(
    "options", [{}, {"asset_ids": [2**40]}, {"bundle_ids": [2**40]}, {"project_id": 2**40}]
)
def test_nothing_or_an_unknown_id_is_a_mistake(studio, options):
    with pytest.raises(AssetkeepError, match=r"asset_ids|1099511627776"):
        studio.export(studio.game(), *options.pop("asset_ids", ()), **options)


@pytest.mark.parametrize("operation", [GetExportStatus, CancelExport])
def test_an_unknown_export_is_a_mistake(studio, operation):
    with pytest.raises(AssetkeepError, match="no export"):
        studio.call(operation(export_id=2**40))


def test_a_package_member_is_unpacked_with_what_it_needs_for_a_drag(studio):
    pack = studio.pack({"kit.zip": zip_of(KIT), "loose.png": models.png()})
    request = GetLocalFiles(asset_ids=[pack["kit.zip/obj/barrel.obj"], pack["loose.png"]])
    model, loose = map(Path, studio.call(request).paths)
    assert names_in(model.parent) == ["barrel.mtl", "barrel.obj", "skin.png"]
    assert loose == pack.folder / "loose.png" and studio.call(request).paths == [str(model), str(loose)]
