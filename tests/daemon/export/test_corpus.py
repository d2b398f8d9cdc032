"""Every linked asset of the corpus, judged by a checker that shares no code with the exporter."""

import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

from assetkeep_shared.operations.exporting import Export, GetExportStatus
from tests.daemon.export.judges.checker import Checker, extension, files_in, unpacked
from tests.daemon.export.studio import PROJECT_FILES, every_asset, lay_out

LINKED = {
    *("glb", "gltf", "fbx", "obj", "dae", "stl", "ply", "vox", "blend", "usd", "usda", "usdz"),
    *("tscn", "tres", "res", "scn", "material", "mesh", "prefab", "mat", "unity", "controller", "anim"),
    *("uasset", "umap", "tmx", "tsx", "tx", "world", "ldtk", "ldtkl", "fnt", "atlas", "xml"),
}
SUBFOLDER = {"godot": "art/bought", "unity": "Assets/Art/Bought", "unreal": ""}


def engine_for(path):
    if extension(path) in ("uasset", "umap"):
        return "unreal"
    return "unity" if "unity" in path else "godot"


@pytest.fixture(scope="module")
def checker(corpus):
    def pack_of(path):
        package = re.match(r".*\.(?:zip|unitypackage)(?=/)", path)
        return package[0] if package else f"{corpus.as_posix()}/{Path(path).relative_to(corpus).parts[0]}"

    return Checker(unpacked(files_in(corpus)), pack_of)


@pytest.fixture(scope="module")
def linked(corpus_daemon):
    found = {asset.id: Path(asset.path).as_posix() for asset in every_asset(corpus_daemon)}
    return {number: path for number, path in found.items() if extension(path) in LINKED}


def exported(daemon, ids, dest, **options):
    report = daemon.call(Export(asset_ids=ids, dest_dir=str(dest), **options))
    while report.state == "running":
        report = daemon.call(GetExportStatus(export_id=report.export_id, wait_seconds=45))
    return report


def faults_of(daemon, checker, sources, engine, folder, **options):
    game = lay_out(folder / "game", PROJECT_FILES[engine])
    dest = game / SUBFOLDER[engine]
    before = files_in(folder)
    report = exported(daemon, list(sources), dest, **options)
    after = files_in(folder)
    assert {asset.id for asset in report.assets} == set(sources), (sources, report.failed, report.skipped)
    assert not report.failed and all(asset.engine_path for asset in report.assets)
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {Path(file.path).as_posix() for file in report.written}
    assert all(Path(file.path).is_relative_to(dest) for file in report.written)
    again = exported(daemon, list(sources), dest, **options)
    assert (again.written, again.assets) == ([], report.assets)
    assert {problem.reason for problem in again.skipped} == {"identical"}
    return checker.faults(
        after, [(sources[asset.id], Path(asset.path).as_posix()) for asset in report.assets]
    )


@pytest.mark.timeout(900)
def test_each_asset_works_alone_in_a_fresh_project(corpus_daemon, checker, linked, tmp_path):
    faults = []
    for number, path in linked.items():
        faults += faults_of(corpus_daemon, checker, {number: path}, engine_for(path), tmp_path / "alone")
        shutil.rmtree(tmp_path / "alone")
    assert faults == []
    assert checker.references_followed > len(linked) > 1000


@pytest.mark.timeout(900)
def test_all_assets_work_together_in_one_project(corpus_daemon, checker, linked, tmp_path):
    by_engine = defaultdict(dict)
    for number, path in linked.items():
        by_engine[engine_for(path)][number] = path
    for engine, sources in by_engine.items():
        assert (
            faults_of(corpus_daemon, checker, sources, engine, tmp_path / engine, on_conflict="rename") == []
        )


def test_the_checker_notices_a_lost_or_a_swapped_texture(corpus_daemon, checker, linked, tmp_path):
    number, path = next(item for item in linked.items() if item[1].endswith("objects/platform.tscn"))
    assert faults_of(corpus_daemon, checker, {number: path}, "godot", tmp_path) == []
    game = files_in(tmp_path)
    texture, scene = (next(name for name in game if name.endswith(end)) for end in (".png", ".tscn"))
    assert checker.faults(game | {texture: b"another"}, [(path, scene)])
    assert checker.faults({name: data for name, data in game.items() if name != texture}, [(path, scene)])
