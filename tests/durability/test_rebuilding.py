import shutil

import pytest

from assetkeep_shared.operations.exporting import Export
from assetkeep_shared.operations.finding import Search
from assetkeep_shared.operations.organising import CreateBundle, Redo, Undo, UpdateAssets
from assetkeep_shared.operations.running import GetStatus
from tests.daemon.search.models import tiny_meaning
from tests.durability import damage
from tests.durability.stock import assert_whole, organisation
from tests.harness.library import write
from tests.harness.models import png


def cached_files(daemon):
    """The journal's index is left out: it is mapped into memory, and so is part of the process."""
    files = [path for path in daemon.home.cache.rglob("*") if path.is_file() and path.stat().st_size]
    return [path for path in files if not path.name.endswith("-shm")]


@pytest.mark.parametrize("harm", [damage.header, damage.middle, damage.deleted])
def test_caches_that_went_bad_while_stopped_come_back(stocked, tmp_path, harm):
    stocked.set("search.semantic_model_folder", str(tiny_meaning(tmp_path / "model", "coin money")))
    stocked.set("search.semantic", True)
    stocked.wait()
    before = organisation(stocked)
    stocked.stop()
    assert len(cached_files(stocked)) >= 3
    for path in cached_files(stocked):
        harm(path)

    stocked.start().wait()
    assert organisation(stocked) == before
    assert_whole(stocked)
    assert stocked.call(GetStatus()).semantic.state == "ready"
    assert stocked.call(Search(query="money")).assets[0].name == "coin.png"


def test_caches_from_an_earlier_day_are_brought_up_to_date(stocked, tmp_path):
    stocked.stop()
    shutil.copytree(stocked.home.cache, tmp_path / "earlier")
    stocked.start()
    stocked.add(write(tmp_path / "more", {"leaf.png": png((0, 200, 0))}))
    before = organisation(stocked)
    stocked.stop()
    shutil.copytree(tmp_path / "earlier", stocked.home.cache, dirs_exist_ok=True)

    stocked.start().wait()
    assert organisation(stocked) == before
    assert [asset.name for asset in stocked.assets(color="green")] == ["leaf.png"]
    assert_whole(stocked)


@pytest.mark.parametrize("harm", [damage.middle, damage.emptied, None])
def test_caches_that_go_bad_in_use_come_back(stocked, tmp_path, harm):
    stocked.wait()
    coin, entries = stocked.named("coin.png").id, len(stocked.labels())
    for path in cached_files(stocked) if harm else ():
        harm(path)
    if not harm:
        shutil.rmtree(stocked.home.cache)

    stocked.call(CreateBundle(name="Once"))
    stocked.call(UpdateAssets(asset_ids=[coin], notes="Shiny"))
    stocked.call(Undo())
    stocked.call(Redo())
    assert stocked.add(write(tmp_path / "more", {"leaf.png": png((0, 200, 0))})).state == "done"
    report = stocked.call(Export(asset_ids=[stocked.named("barrel.obj").id], dest_dir=str(tmp_path / "game")))
    assert len(report.written) == 3
    assert len(stocked.labels()) == entries + 2
    assert_whole(stocked)
