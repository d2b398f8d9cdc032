"""Has Blender open a sample of exported models, and compares each with its source.

    python -m tests.daemon.export.judges.blender BPY_PYTHON FOLDER

BPY_PYTHON is the interpreter of an environment with the `bpy` package. FOLDER holds the assets.
"""

import hashlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

KINDS = ("blend", "fbx", "obj", "gltf", "glb", "usda")
SAMPLE = 12


def look_at(path):
    """Runs in Blender: the number of vertices, a hash of each image that loads, and how many do not."""
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, wm = bpy.ops.import_scene, bpy.ops.wm
    openers = {"blend": wm.open_mainfile, "fbx": scene.fbx, "obj": wm.obj_import, "usda": wm.usd_import}
    try:
        openers.get(path.rpartition(".")[2].lower(), scene.gltf)(filepath=path)
    except RuntimeError:
        return None
    found, lost = set(), 0
    for image in (image for image in bpy.data.images if image.source == "FILE"):
        file = Path(bpy.path.abspath(image.filepath).replace("\\", "/"))
        if image.packed_file or file.is_file():
            found.add(
                hashlib.sha1(image.packed_file.data if image.packed_file else file.read_bytes()).hexdigest()
            )
        else:
            lost += 1
    return sum(len(mesh.vertices) for mesh in bpy.data.meshes), sorted(found), lost


def exported_sample(folder, scratch):
    from assetkeep_shared.operations.browsing import GetAsset
    from assetkeep_shared.operations.exporting import Export
    from tests.daemon.export.studio import every_asset, lay_out
    from tests.harness.daemon import Daemon, new_home

    with Daemon(new_home(scratch / "home")) as daemon:
        daemon.add(folder, wait=False)
        sources, needed = {}, {}
        for kind in KINDS:
            loose = [asset for asset in every_asset(daemon, extension=kind) if not asset.in_package]
            random.Random(0).shuffle(loose)
            details = (daemon.call(GetAsset(id=asset.id)) for asset in loose)
            for asset in [asset for asset in details if asset.dependencies][:SAMPLE]:
                sources[asset.id] = asset.path
                needed |= {dependency.name: b"taken" for dependency in asset.dependencies}
        # With the usual names taken, most copies have to be rewritten.
        game = lay_out(scratch / "game", needed)
        report = daemon.call(Export(asset_ids=list(sources), dest_dir=str(game), on_conflict="rename"))
    return [(sources[asset.id], asset.path) for asset in report.assets]


def main(blender, folder):
    with tempfile.TemporaryDirectory() as scratch:
        pairs = exported_sample(Path(folder).resolve(), Path(scratch))
        answers = Path(scratch, "answers.json")
        paths = [path for pair in pairs for path in pair]
        subprocess.run([blender, "-P", __file__, "--look", answers, *paths], capture_output=True, check=True)
        seen = json.loads(answers.read_text())
    judged = [(old, seen[old], seen[new]) for old, new in pairs if seen[old]]
    worse = [
        old
        for old, was, now in judged
        if not now or now[0] != was[0] or not set(was[1]) <= set(now[1]) or now[2] > was[2]
    ]
    mended = sum(bool(now) and now[2] < was[2] for _, was, now in judged)
    print(f"Blender opened {len(judged)} of {len(pairs)} sources. Copies with fewer lost images: {mended}.")
    print(f"Copies that are worse: {len(worse)}.", *worse, sep="\n")
    return bool(worse) or not judged


if __name__ == "__main__":
    if sys.argv[1] == "--look":
        Path(sys.argv[2]).write_text(json.dumps({path: look_at(path) for path in sys.argv[3:]}))
    else:
        sys.exit(main(*sys.argv[1:]))
