"""Importing and processing a benchmark's library, and what that costs."""

import time
from contextlib import closing

import apsw
import psutil

from assetkeep_shared.operations.running import Wait

MOST_DRAWN_IN_FULL = 200_000
_DRAWN_AS_A_SAMPLE = 20_000


def fill(daemon, tree):
    """The seconds of CPU and of the clock that the background work takes.

    A generated tree holds copies of a few files. In a very large one every file is read, but only a sample is
    drawn: the rest get the preview of their twin, and the cost of drawing them is scaled from the sample.
    """
    files = daemon.add(tree, wait=False).seen
    start = _spent(daemon)
    if files <= MOST_DRAWN_IN_FULL:
        daemon.wait()
        return {clock: seconds - start[clock] for clock, seconds in _spent(daemon).items()}
    (first, read), (last, sampled) = _once_drawn(daemon, 1), _once_drawn(daemon, _DRAWN_AS_A_SAMPLE)
    daemon.stop()
    scale = (last - first + _copy_previews(daemon.home)) / (last - first)
    daemon.start()
    return {clock: read[clock] - start[clock] + (sampled[clock] - read[clock]) * scale for clock in start}


def _spent(daemon):
    process = psutil.Process(daemon.process.pid)
    cpu = sum(sum(member.cpu_times()[:4]) for member in (process, *process.children()))
    return {"cpu": cpu, "wall": time.monotonic()}


def _once_drawn(daemon, wanted):
    with closing(apsw.Connection(str(daemon.home.cache / "readings.db"))) as readings:
        while (drawn := readings.execute("SELECT count(*) FROM previews").get) < wanted:
            assert daemon.call(Wait(seconds=1)).pending_jobs
    return drawn, _spent(daemon)


def _copy_previews(home):
    with closing(apsw.Connection(str(home.cache / "readings.db"))) as readings, readings:
        readings.execute(
            """CREATE TEMP TABLE twins (digest INTEGER PRIMARY KEY, colours, look, image);
            INSERT OR IGNORE INTO twins SELECT digest, colours, look, image
                FROM inspections LEFT JOIN previews USING (asset_id) WHERE drawn IS NOT NULL;
            INSERT INTO previews SELECT asset_id, image FROM inspections JOIN twins USING (digest)
                WHERE drawn IS NULL AND image IS NOT NULL;
            UPDATE readings SET revision = revision + 1;
            UPDATE inspections SET drawn = image IS NOT NULL, colours = twins.colours, look = twins.look
                FROM twins WHERE drawn IS NULL AND twins.digest = inspections.digest"""
        )
        return readings.changes()
