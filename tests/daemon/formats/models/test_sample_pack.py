import subprocess
import sys
from pathlib import Path

from assetkeep_daemon.formats import reading
from tests.daemon.formats.models.library import linked

ROOT = Path(__file__).resolve().parents[4]
PACK = ROOT / "docs/sample-pack"


def sizes(folder):
    return {path.relative_to(folder): path.stat().st_size for path in folder.rglob("*") if path.is_file()}


def test_the_pack_is_small_and_its_script_makes_all_of_it(tmp_path):
    subprocess.run([sys.executable, "-B", ROOT / "packaging/sample_pack", tmp_path], check=True)
    assert sizes(tmp_path).keys() == sizes(PACK).keys()
    assert sum(sizes(PACK).values()) < 500_000


def test_both_barrels_are_brown_and_alike():
    paths = [(PACK / f"models/{kind}/barrel.{kind}").as_posix() for kind in ("gltf", "obj")]
    assert reading.inspect(paths[0]).facts == reading.inspect(paths[1]).facts
    assert [reading.draw(linked(path)).colours[0] for path in paths] == ["brown", "brown"]
