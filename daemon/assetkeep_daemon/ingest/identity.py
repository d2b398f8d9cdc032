"""Telling which known asset, if any, a file that has turned up is."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from assetkeep_daemon.formats.reading import digest_of
from assetkeep_daemon.ingest.listing import Listing
from assetkeep_daemon.sources.naming import disk_path, extension_of, is_within
from assetkeep_daemon.store import folders, readings, records
from assetkeep_daemon.store.database import Queries
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.records import Entry, Record

_SAMPLED_FILES = 200


class Arrival(NamedTuple):
    """A file that is new at its path, or differs from the `former` one there."""

    folder: Folder
    entry: Entry
    former: Record | None = None


def identify(queries: Queries, arrivals: Sequence[Arrival], lost: Sequence[Record]) -> list[Record | None]:
    """In order: the very file, moved; whatever had its path; a missing file with the same content."""
    formers = [arrival.former for arrival in arrivals if arrival.former]
    found = _moved(arrivals, [*lost, *formers])
    # An editor saves by moving a new file over the old, so a path keeps its asset unless that moved on.
    moved_on = {record.id for record in found if record}
    for place, arrival in enumerate(arrivals):
        if arrival.former and arrival.former.id not in moved_on:
            found[place] = arrival.former
    taken = {record.id for record in found if record}
    _match_by_content(queries, arrivals, found, [record for record in lost if record.id not in taken])
    return found


def _moved(arrivals: Sequence[Arrival], candidates: Sequence[Record]) -> list[Record | None]:
    """A rename keeps size, time and inode. An inode alone proves nothing, as it is soon reused."""
    by_stamp: defaultdict[tuple[int, ...], dict[int, Record]] = defaultdict(dict)
    for record in candidates:
        if record.inode:
            by_stamp[record.entry[1:]][record.id] = record
    found: list[Record | None] = []
    for _, entry, former in arrivals:
        same = by_stamp.get(entry[1:], {})
        # `a.blend` moved to `a.blend1`, with a new `a.blend` in its place, is a backup.
        fitting = [
            record
            for record in same.values()
            if record.missing or extension_of(record.name) == extension_of(entry[0])
        ]
        best = max(fitting, key=lambda record: (record == former, record.name == entry[0]), default=None)
        found.append(best and same.pop(best.id))
    return found


def _match_by_content(
    queries: Queries, arrivals: Sequence[Arrival], found: list[Record | None], lost: Sequence[Record]
) -> None:
    """A file that was never read has no digest, and is known by its name and time instead."""
    digests = readings.digests(queries, (record.id for record in lost))
    digested_sizes = {record.size for record in lost if record.id in digests}
    waiting: defaultdict[object, list[Record]] = defaultdict(list)
    for record in lost:
        if record.size:
            waiting[digests.get(record.id) or record.entry[:3]].append(record)
    for place, (folder, entry, _) in enumerate(arrivals):
        if found[place] or folder.in_package:
            continue
        name, size = entry[:2]
        same = waiting.get(entry[:3])
        if not same and size in digested_sizes:
            same = waiting.get(digest_of(folder.child(name)))
        if same:
            found[place] = best = max(same, key=lambda record: record.name == name)
            same.remove(best)


def is_folder_moved(queries: Queries, lost: Folder, path: str, listing: Listing) -> bool:
    """Whether a folder that has gone is the one now at `path`, which has the same inode."""
    if not lost.inode or is_within(path, lost.path) or folders.beneath(queries, path):
        return False
    share = share_found(queries, lost.path, path, same_times=True)
    return not listing.files if share is None else share > 0


def share_found(queries: Queries, old_path: str, new_path: str, *, same_times: bool = False) -> float | None:
    """How many of a folder's files lie at a new place, from 0 to 1. None if it had no files."""
    sample = records.sample_beneath(queries, old_path, _SAMPLED_FILES)
    present = [record for record in sample if not record.missing] or sample

    def is_there(record: Record) -> bool:
        try:
            found = os.stat(disk_path(new_path + record.path[len(old_path) :]))
        except OSError:
            return False
        return not same_times or (found.st_size, found.st_mtime_ns) == (record.size, record.mtime_ns)

    return sum(map(is_there, present)) / len(present) if present else None
