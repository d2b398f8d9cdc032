import shutil
import sys
from pathlib import Path

import pytest

from assetkeep_shared.operations.exporting import Export, GetLocalFiles
from assetkeep_shared.operations.running import Backup
from tests.harness.assistant import Assistant
from tests.harness.library import write


def test_every_file_that_a_daemon_writes_is_in_the_manual_and_the_token_is_in_one(stocked):
    url, token = stocked.serve_mcp()
    Assistant(url, token).call("search", query="coin")
    stocked.call(GetLocalFiles(asset_ids=[stocked.named("heart.png").id]))
    stocked.call(Backup())
    stocked.restart()
    manual, home = (Path(__file__).parents[2] / "docs/files.md").read_text("utf-8"), stocked.home
    written = [path for folder in home.folders for path in folder.iterdir() if path not in home.folders]
    names = {path.name.replace("readings.db-wal", "readings.db").replace("-shm", "") for path in written}
    assert [name for name in names if f"`{name}`" not in manual and f"`{name}/`" not in manual] == []
    stocked.stop()
    holders = [
        path for path in home.config.rglob("*") if path.is_file() and token.encode() in path.read_bytes()
    ]
    assert holders == [home.token_file]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize("swapped", ["art", "art/notes.txt"])
def test_what_has_become_a_link_leads_no_export_out_of_the_library(library, tmp_path, swapped):
    pack = write(tmp_path / "pack", {"art/notes.txt": "public", "readme.txt": ""})
    outside = write(tmp_path / "outside", {"art/notes.txt": "private", "art/diary.txt": "private"})
    bundle = library.add(pack).root_bundle_id
    library.stop()
    (shutil.rmtree if swapped == "art" else Path.unlink)(pack / swapped)
    (pack / swapped).symlink_to(outside / swapped)
    library.start().wait()
    library.call(Export(bundle_ids=[bundle], dest_dir=str(tmp_path / "game")))
    assert [path.name for path in (tmp_path / "game").rglob("*.txt")] == ["readme.txt"]
    assert library.assets(name_contains="diary") == []
