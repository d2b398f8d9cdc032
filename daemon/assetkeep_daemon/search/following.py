"""Bringing the mirror into step with the store."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from pyroaring import BitMap

from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.store import index_rows as rows
from assetkeep_daemon.store import labels
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.database import Queries

_ASSETS_AT_ONCE = 20_000


def follow(mirror: Mirror, queries: Queries, changes: Changes, lock: AbstractContextManager[object]) -> None:
    """Rows are read before the lock is taken, so that searches run between the steps."""
    renewed = BitMap(changes.files) | _follow_containers(mirror, queries, changes, lock)
    added = BitMap()
    for ids in changes.added:
        added.add_range(ids.start, ids.stop)
    for some in _in_steps(added | renewed):
        files = rows.files(queries, some)
        again = some & renewed
        details = again and (
            rows.organisation(queries, again),
            rows.tags(queries, again),
            rows.readings(queries, again),
        )
        with lock:
            mirror.set_files(some, files)
            if details:
                mirror.set_organisation(details[0])
                mirror.set_tags(again, details[1])
                mirror.set_readings(details[2])
    for some in _in_steps(BitMap(changes.organised) - renewed):
        organisation = rows.organisation(queries, some)
        with lock:
            mirror.set_organisation(organisation)
    for some in _in_steps(BitMap(changes.tagged) - renewed):
        tags = rows.tags(queries, some)
        with lock:
            mirror.set_tags(some, tags)
    for some in _in_steps(BitMap(changes.read) - renewed):
        readings = rows.readings(queries, some)
        with lock:
            mirror.set_readings(readings)


def rebuilt(queries: Queries) -> Mirror:
    def every(table: str) -> set[int]:
        return set(range(1, rows.last_id(queries, table) + 1))

    mirror = Mirror()
    everything = Changes(
        files=every("assets"),
        folders=every("folders"),
        bundles=every("bundles"),
        categories=every("categories"),
        projects=every("projects"),
    )
    follow(mirror, queries, everything, nullcontext())
    return mirror


def _follow_containers(
    mirror: Mirror, queries: Queries, changes: Changes, lock: AbstractContextManager[object]
) -> BitMap:
    """Returns the assets whose folders changed under them."""
    unsettled = BitMap()
    if changes.folders:
        folders = rows.folders(queries, changes.folders)
        with lock:
            unsettled = mirror.set_folders(changes.folders, folders)
    if changes.bundles:
        bundles = rows.bundles(queries, changes.bundles)
        with lock:
            mirror.set_bundles(changes.bundles, bundles)
    if changes.projects:
        projects = rows.projects(queries, changes.projects)
        with lock:
            mirror.set_projects(list(changes.projects), projects)
    if changes.categories:
        categories = labels.categories(queries)
        with lock:
            mirror.category_names = categories
    return unsettled


def _in_steps(ids: BitMap) -> Iterator[BitMap]:
    for start in range(0, len(ids), _ASSETS_AT_ONCE):
        yield ids[start : start + _ASSETS_AT_ONCE]
