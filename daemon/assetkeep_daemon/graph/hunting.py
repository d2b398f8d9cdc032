"""Finding a file that is not where a reference says: an artist's own path, another case, another format."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.files import Files, LibraryFile
from assetkeep_daemon.formats.registry import UNKNOWN, format_of
from assetkeep_daemon.graph.sidecars import stem_of
from assetkeep_daemon.graph.tables import Table, is_image, parts_of
from assetkeep_daemon.sources.naming import extension_of

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def is_absolute(target: str) -> bool:
    return _ABSOLUTE.match(target) is not None


def joined(folder: str, target: str) -> str:
    return posixpath.normpath(target if is_absolute(target) else f"{folder}/{target}")


def hunt(files: Files, table: Table, referrer: LibraryFile, target: str) -> LibraryFile | None:
    """By the longest matching path ending, then the nearest folder; failing the name, by an image's stem."""
    by_ending = table.by_ending(target)
    may_serve = partial(_may_serve, files, table, referrer)
    for ending in _endings(referrer, target):
        if near := _nearby(by_ending.get(ending, ()), referrer, may_serve):
            return nearest(files, near, referrer)
    return None


def nearest(files: Files, candidates: Iterable[LibraryFile], start: LibraryFile) -> LibraryFile | None:
    """None if files that differ are equally near."""
    ranked = sorted((_distance(start, found), found.path, found) for found in candidates)
    tied = [found for distance, _, found in ranked if distance == ranked[0][0]]
    if len(tied) < 2:
        return next(iter(tied), None)
    if len({found.size for found in tied}) > 1:
        return None
    digests = {inspection.digest for inspection in files.inspect(tied)}
    return tied[0] if len(digests) == 1 and 0 not in digests else None


def _endings(referrer: LibraryFile, target: str) -> Iterator[tuple[str, ...]]:
    *folders, name = parts_of(target)
    meant = parts_of(joined(referrer.folder, target))[:-1]
    may_be_image = is_image(target) or format_of(target) is UNKNOWN
    for last in (name, f"{stem_of(name)}/") if may_be_image else (name,):
        yield (*meant, last)
        yield from ((*folders[start:], last) for start in range(len(folders) + 1))


def _nearby(
    pool: Sequence[LibraryFile], start: LibraryFile, may_serve: Callable[[LibraryFile], bool]
) -> list[LibraryFile]:
    """Widens a folder at a time through a sorted pool, which may hold thousands of `texture.png`."""
    folder, climbed, near = start.folder, 0, []
    while pool:
        first, last = (bisect_left(pool, folder + end, key=attrgetter("path")) for end in "/0")
        near = list(filter(may_serve, pool[first:last]))
        climbed += 1
        if (
            not folder
            or last - first == len(pool)
            or any(_distance(start, one)[0] <= climbed for one in near)
        ):
            break
        folder = folder.rpartition("/")[0]
    return near


def _distance(start: LibraryFile, end: LibraryFile) -> tuple[int, int]:
    """The steps from one folder to the other, and how many of them go up."""
    here, there = start.folder.split("/"), end.folder.split("/")
    shared = next((at for at, pair in enumerate(zip(here, there, strict=False)) if pair[0] != pair[1]), None)
    shared = min(len(here), len(there)) if shared is None else shared
    return len(here) + len(there) - 2 * shared, len(here) - shared


def _may_serve(files: Files, table: Table, referrer: LibraryFile, found: LibraryFile) -> bool:
    if found.path == referrer.path:
        return False
    # An archive of textures belongs to the pack that holds it, but a kit with models of its own does not.
    if found.pack != referrer.pack and found.pack in table.packs_with_models:
        return False
    if found.folder == referrer.folder or Trait.SUPPORT not in format_of(found.name).traits:
        return True
    # A `scene.bin` beside another `scene.gltf` holds that model's geometry, not this one's.
    return files.at(f"{stem_of(found.path)}.{extension_of(referrer.name)}") is None
