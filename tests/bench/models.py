"""Model previews, against f3d with one warm engine. f3d needs EGL or OSMesa, or else a desktop."""

import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from tests.bench.figures import Figure, median, milliseconds
from tests.daemon.formats.models.library import linked

SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".dae", ".stl", ".ply")
SAMPLE = 200
GRID = 500


def run(bench):
    found = [path.as_posix() for path in sorted(bench.corpus.rglob("*")) if path.suffix.lower() in SUFFIXES]
    large = _terrain(bench.scratch / "terrain.ply")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        sample = [*found[:: max(len(found) // SAMPLE, 1)], large]
        theirs, smoothed = (apart.submit(_f3d_times, sample, mode).result() for mode in ("none", "fxaa"))
    their_large = theirs.pop(large)
    sources = [linked(path) for path in theirs if not reading.inspect(path).problem]
    reading.draw(sources[0])
    ours = [milliseconds(reading.draw, source) for source in sources]
    peer = [theirs[source.path] for source in sources]
    yield Figure(
        f"Model previews against f3d, {len(ours)} corpus models",
        sum(peer) / sum(ours),
        "times as fast",
        at_least=5,
        beside=f"mean {np.mean(ours):.1f} ms, f3d {np.mean(peer):.0f} ms; "
        f"median {median(ours):.1f} ms, f3d {median(peer):.0f} ms",
    )
    smooth = np.mean([smoothed[source.path] for source in sources])
    yield Figure(
        "The same, with f3d anti-aliasing as we do",
        smooth / np.mean(ours),
        "times as fast",
        beside=f"f3d with FXAA {smooth:.0f} ms",
    )
    yield Figure(
        "Facts of a corpus model, mean", np.mean([milliseconds(reading.inspect, p) for p in found]), "ms"
    )
    what = f"Preview of {2 * GRID**2:,} triangles"
    tracemalloc.start()
    reading.draw(Source(large))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Figure(what, milliseconds(reading.draw, Source(large)), "ms", beside=f"f3d {their_large:.0f} ms")
    yield Figure(f"{what}, peak memory", peak / 1e6, "MB")


def _f3d_times(paths, antialiasing):
    """Of those that it can read. Like ours, each time runs from the file to an encoded picture."""
    import f3d

    f3d.Log.set_verbose_level(f3d.Log.VerboseLevel.QUIET)
    f3d.Engine.autoload_plugins()
    engine = f3d.Engine.create(offscreen=True)
    engine.options["render.effect.antialiasing.mode"] = antialiasing
    engine.window.size = 256, 256

    def draw(path):
        engine.scene.clear()
        engine.scene.add(path)
        engine.window.render_to_image(True).save_buffer()

    times = {}
    for path in [paths[-1], *paths]:
        try:
            times[path] = milliseconds(draw, path)
        except RuntimeError:
            continue
    return times


def _terrain(path):
    x, z = np.mgrid[: GRID + 1, : GRID + 1].reshape(2, -1)
    points = np.stack([x, 30 * np.sin(x / 40) * np.cos(z / 30), z], axis=1).astype("<f4")
    first = np.flatnonzero((x < GRID) & (z < GRID))
    faces = np.zeros(2 * len(first), [("size", "u1"), ("corners", "<i4", 3)])
    faces["size"] = 3
    faces["corners"] = (first[:, None] + [0, 1, GRID + 2, 0, GRID + 2, GRID + 1]).reshape(-1, 3)
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    path.write_bytes(header.encode() + points.tobytes() + faces.tobytes())
    return path.as_posix()
