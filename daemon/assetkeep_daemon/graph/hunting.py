"""Finding a file that is not where a reference says: an artist's own path, another case, another format."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.files import Files, LibraryFile
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.graph.sidecars import stem_of
from assetkeep_daemon.graph.tables import Table, folded
from assetkeep_daemon.sources.naming import extension_of

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def is_absolute(target: str) -> bool:
    return _ABSOLUTE.match(target) is not None


def joined(folder: str, target: str) -> str:
    return posixpath.normpath(target if is_absolute(target) else f"{folder}/{target}")


def is_image(name: str) -> bool:
    return format_of(name).file_type in ("texture", "sprite")


def hunt(files: Files, table: Table, referrer: LibraryFile, target: str) -> LibraryFile | None:
    """By the longest matching path ending, then the nearest folder; failing the name, by an image's stem."""
    wanted = _parts(target)
    candidates = [found for found in table.named_like(target) if _may_serve(files, table, referrer, found)]
    matches = [found for found in candidates if _name(found) == wanted[-1]]
    if not matches and (is_image(target) or format_of(target).file_type == "other"):
        stem = stem_of(wanted[-1])
        matches = [found for found in candidates if is_image(found.name) and stem_of(_name(found)) == stem]
        if Trait.SUPPORT in format_of(target).traits:
            return None
    meant = _parts(joined(referrer.folder, target))[:-1]

    def rank(found: LibraryFile) -> tuple[int, ...]:
        folder = _parts(found.folder)
        return folder != meant, -_shared(reversed(folder), reversed(wanted[:-1])), *distance(referrer, found)

    return best(files, matches, rank)


def distance(start: LibraryFile, end: LibraryFile) -> tuple[int, int]:
    """The steps from one folder to the other, and how many of them go up."""
    here, there = start.folder.split("/"), end.folder.split("/")
    shared = _shared(here, there)
    return len(here) + len(there) - 2 * shared, len(here) - shared


def best(
    files: Files, candidates: Sequence[LibraryFile], rank: Callable[[LibraryFile], tuple[int, ...]]
) -> LibraryFile | None:
    """The candidate of lowest rank, or None if files that differ share that rank."""
    if len(candidates) < 2:
        return next(iter(candidates), None)
    ranked = sorted((rank(found), found.path, found) for found in candidates)
    tied = [found for standing, _, found in ranked if standing == ranked[0][0]]
    if len(tied) == 1:
        return tied[0]
    if len({found.size for found in tied}) > 1:
        return None
    digests = {inspection.digest for inspection in files.inspect(tied)}
    return tied[0] if len(digests) == 1 and 0 not in digests else None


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


def _name(file: LibraryFile) -> str:
    return folded(file.name).strip()


def _parts(path: str) -> list[str]:
    return [part.strip() for part in folded(path).split("/")]


def _shared(one: Iterable[str], other: Iterable[str]) -> int:
    count = 0
    for left, right in zip(one, other, strict=False):
        if left != right:
            break
        count += 1
    return count
