"""Exports, beside `cp -r` and `unzip`."""

import hashlib
import itertools
import os
import random
import shutil
import subprocess

from assetkeep_shared.operations.exporting import Export, GetExportStatus
from assetkeep_shared.operations.finding import ListAssets
from tests.bench.figures import Figure, median, milliseconds
from tests.harness import engines, models

FILES = 5000
PROJECT_FILES = 50_000
ROUNDS = 5


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def make_kit(folder, seed):
    """Mostly images of a few to a few dozen KB. A fifth of the files are models and their materials."""
    chance = random.Random(seed)
    for number in range(FILES // 10):
        place = folder / f"set{number // 10}"
        write(place / f"prop{number}.obj", models.obj(f"prop{number}.mtl"))
        write(place / f"prop{number}.mtl", models.mtl(f"image{number}_0.png"))
        for part in range(8):
            noise = chance.randbytes(int(chance.lognormvariate(9, 1)))
            body = noise if part % 2 else noise.hex().encode()[: len(noise)]
            write(place / f"image{number}_{part}.png", models.png() + body)


def make_project(folder, engine):
    write(folder / ("project.godot" if engine == "Godot" else "ProjectSettings/ProjectVersion.txt"), b"")
    for number in range(PROJECT_FILES // 2):
        path = folder / f"Assets/area{number // 1000}/set{number // 20}/image{number}.png"
        write(path, b"image")
        if engine == "Godot":
            uid = "uid://" + hashlib.md5(str(number).encode()).hexdigest()[:12].replace("9", "x")
            write(path.with_suffix(".png.import"), engines.godot_import(f"res://{path.name}", uid))
        else:
            write(path.with_suffix(".png.meta"), engines.unity_meta(engines.guid(str(number))))


def export(daemon, dest, expected, **what):
    report = daemon.call(Export(dest_dir=str(dest), **what))
    while report.state == "running":
        report = daemon.call(GetExportStatus(export_id=report.export_id, wait_seconds=45))
    assert len(report.written) == expected, report.counts


def against(daemon, source, scratch, what, peer_name, peer, at_most):
    bundle = daemon.add(source).root_bundle_id
    ours, theirs = [], []
    for number in range(ROUNDS):
        os.sync()
        theirs.append(milliseconds(subprocess.check_call, peer(scratch / f"peer{number}")))
        os.sync()
        dest = scratch / f"ours{number}"
        ours.append(milliseconds(lambda dest=dest: export(daemon, dest, FILES, bundle_ids=[bundle])))
    beside = f"{median(ours):.0f} ms; `{peer_name}` {median(theirs):.0f} ms"
    return Figure(what, median(ours) / median(theirs), f"× `{peer_name}`", at_most=at_most, beside=beside)


def into_large_project(daemon, scratch, engine):
    kit, game = scratch / "kit", scratch / "game"
    for number, name in enumerate(f"{engine}{letter}" for letter in "abcdefghijkl"):
        write(kit / f"{name}.fbx", models.fbx(f"{name}.png"))
        write(kit / f"{name}.png", models.png((number, 0, 0)))
        for end in ("fbx", "png"):
            uid = f"uid://{end}{name[-1]}"
            write(kit / f"{name}.{end}.import", engines.godot_import(f"res://{name}.{end}", uid))
            write(kit / f"{name}.{end}.meta", engines.unity_meta(engines.guid(uid)))
    bundle = daemon.add(kit).root_bundle_id
    make_project(game, engine)
    first, *later = (
        milliseconds(lambda asset=asset: export(daemon, game / "Assets/props", 4, asset_ids=[asset.id]))
        for asset in daemon.call(ListAssets(bundle_id=bundle, extension="fbx")).items
    )
    what = f"Export one model into a {engine} project of {PROJECT_FILES:,} files"
    beside = f"the first time {first:.0f} ms; slowest after that {max(later):.0f} ms"
    return Figure(what, median(later), "ms", at_most=100, beside=beside)


def run(bench):
    root = bench.scratch / "export"
    folders = (root / str(number) for number in itertools.count())
    kit = root / "kit"
    make_kit(kit, bench.seed)
    archive = shutil.make_archive(root / "packed", "zip", kit)

    def fresh():
        (folder := next(folders)).mkdir()
        return folder

    with bench.empty_daemon() as daemon:
        what = f"Export {FILES:,} files"
        yield against(daemon, kit, fresh(), what, "cp -r", lambda to: ["cp", "-r", kit, to], 1.5)
        yield against(
            daemon,
            archive,
            fresh(),
            f"{what} from a zip",
            "unzip",
            lambda to: ["unzip", "-q", archive, "-d", to],
            1,
        )
        for engine in ("Godot", "Unity"):
            yield into_large_project(daemon, fresh(), engine)
