"""Programs that we did not write open what was exported."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from PIL import Image, ImageChops

from assetkeep_shared.operations.exporting import Export
from tests.daemon.export.studio import PROJECT_FILES, every_asset, lay_out
from tests.harness.daemon import eventually
from tests.harness.models import png
from tests.harness.needs import program, unavailable

JUDGES = Path(__file__).with_name("judges")


def export_all(daemon, assets, dest):
    """Gives each source's path with its copy."""
    sources = {asset.id: asset.path for asset in assets}
    report = daemon.call(Export(asset_ids=list(sources), dest_dir=str(dest), on_conflict="rename"))
    assert len(report.assets) == len(sources) > 0
    return [(sources[asset.id], asset) for asset in report.assets]


def loose(daemon, *extensions):
    return [a for kind in extensions for a in every_asset(daemon, extension=kind) if not a.in_package]


def test_the_gltf_validator_finds_nothing_new_in_a_copy(corpus_daemon, tmp_path):
    if not (JUDGES.parents[2] / "node/node_modules/gltf-validator").is_dir():
        unavailable("gltf-validator is not installed in tests/node")
    taken = ("Textures/colormap.png", "prototypebits_texture.png", "Barrel_A.bin", "Box0.bin")
    lay_out(tmp_path, dict.fromkeys(taken, b"the game's own"))
    pairs = export_all(corpus_daemon, loose(corpus_daemon, "gltf", "glb"), tmp_path)
    rewritten = [
        (old, new.path) for old, new in pairs if Path(old).read_bytes() != Path(new.path).read_bytes()
    ]
    assert {Path(new).suffix for _, new in rewritten} == {".gltf", ".glb"}

    paths = json.dumps([path for old, new in pairs for path in (old, new.path)])
    run = subprocess.run(
        [program("node"), JUDGES / "validate.mjs"], input=paths, capture_output=True, text=True, check=True
    )
    errors = json.loads(run.stdout)
    for old, new in pairs:
        assert "IO_ERROR" not in errors[new.path] and set(errors[new.path]) <= set(errors[old]), new.path


def godot_loads(project, paths):
    shutil.copy(JUDGES / "load.gd", project)
    (project / "wanted.txt").write_text("\n".join(paths))
    godot = [program("godot3-server"), "--path", project]
    imports = sum(path.suffix in (".png", ".glb") for path in project.rglob("*"))
    # The headless editor imports, but may then hang on its way out.
    with subprocess.Popen([*godot, "-e"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as editor:
        try:
            eventually(
                lambda: sum(path.stat().st_size > 0 for path in project.glob(".import/*.md5")) >= imports
            )
        finally:
            editor.kill()
    run = subprocess.run([*godot, "-s", "load.gd"], capture_output=True, text=True, timeout=60)
    lines = (json.loads(line[7:]) for line in run.stdout.splitlines() if line.startswith("LOADED "))
    loaded = dict(lines)
    assert all(all(sources.values()) for sources in loaded.values()), loaded
    return {path: list(sources) for path, sources in loaded.items()}


def test_godot_3_loads_scenes_and_binary_resources_from_a_subfolder(corpus_daemon, corpus, tmp_path):
    pack = corpus / "godot3-kaykit-hexagons"
    assets = [a for a in loose(corpus_daemon, "tscn", "tres") if Path(a.path).parent == pack / "Libraries"]
    game = lay_out(
        tmp_path / "game", PROJECT_FILES["godot3"] | {"art/tiles/Models/Items/Stone.material": b"?"}
    )
    pairs = export_all(corpus_daemon, assets, game / "art/tiles")
    original = shutil.copytree(pack, tmp_path / "original", copy_function=shutil.copyfile)
    for folder in (original, *filter(Path.is_dir, original.rglob("*"))):
        folder.chmod(0o755)

    old_paths = [f"res://{Path(old).relative_to(pack).as_posix()}" for old, _ in pairs]
    before = godot_loads(original, old_paths)
    after = godot_loads(game, [new.engine_path for _, new in pairs])
    for old_path, (_, new) in zip(old_paths, pairs, strict=True):
        assert len(after[new.engine_path]) == len(before[old_path])
        assert all(source.startswith("res://art/tiles/") for source in after[new.engine_path])
    assert {".mesh", ".material"} <= {Path(source).suffix for found in after.values() for source in found}


def test_godot_3_imports_a_texture_whose_sidecar_was_mended(studio):
    sidecar = (
        '[remap]\nimporter="texture"\ntype="StreamTexture"\npath="res://.import/skin.png-'
        + "0" * 32
        + '.stex"\n'
        '[deps]\nsource_file="res://maps/skin.png"\n[params]\nflags/filter=false\n'
    )
    material = (
        '[gd_resource type="SpatialMaterial" format=2]\n'
        '[ext_resource path="res://maps/skin.png" type="Texture" id=1]\n'
        "[resource]\nalbedo_texture = ExtResource( 1 )\n"
    )
    files = {
        "paint.tres": material.encode(),
        "maps/skin.png": png(),
        "maps/skin.png.import": sidecar.encode(),
    }
    game = studio.game("godot3", {"maps/skin.png": png((0, 0, 255))})
    studio.export(game / "art", studio.pack(files)["paint.tres"])
    sources = godot_loads(game, ["res://art/paint.tres"])["res://art/paint.tres"]
    assert sources == ["res://art/paint.tres", "res://art/maps/skin.png"]
    assert "flags/filter=false" in (game / "art/maps/skin.png.import").read_text()


def test_tiled_draws_a_copy_as_it_draws_the_source(corpus_daemon, tmp_path):
    def drawn(path):
        command = [program("tmxrasterizer"), "--scale", "0.5", path, tmp_path / "map.png"]
        subprocess.run(
            command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, capture_output=True, check=True
        )
        return Image.open(tmp_path / "map.png").convert("RGBA")

    for old, new in export_all(corpus_daemon, loose(corpus_daemon, "tmx"), tmp_path / "game/maps"):
        source = drawn(old)
        assert len(source.getcolors(1 << 24)) > 2
        assert ImageChops.difference(source, drawn(new.path)).getbbox(alpha_only=False) is None, new.path
