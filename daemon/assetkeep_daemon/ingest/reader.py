"""Inspecting and drawing assets, and storing what comes of it. Work that is done is never done again."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from assetkeep_daemon.formats import ffmpeg
from assetkeep_daemon.formats.base import Inspection, Source, Trait
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.formats.images.texture_sets import set_prefix
from assetkeep_daemon.formats.registry import BY_EXTENSION, format_of
from assetkeep_daemon.graph.dependencies import Graph
from assetkeep_daemon.ingest.library_files import LibraryFiles
from assetkeep_daemon.ingest.pool import WorkerPool
from assetkeep_daemon.licences.inheritance import Licences
from assetkeep_daemon.licences.licence import Licence
from assetkeep_daemon.sources.naming import extension_of
from assetkeep_daemon.store import readings
from assetkeep_daemon.store.database import CannotWrite
from assetkeep_daemon.store.readings import Drawn, Inherited, Inspected, Progress
from assetkeep_daemon.store.store import Store
from assetkeep_shared.errors import Unreadable

_MOST_COMPANIONS = 64
# A video is worth another try once FFmpeg is installed.
_VERSIONS = {
    extension: known.version * 2 + (known.file_type == "video" and ffmpeg.is_installed())
    for extension, known in BY_EXTENSION.items()
}
READERS = zlib.crc32(repr(_VERSIONS).encode())
"""Differs whenever any reader does."""


class Shown(NamedTuple):
    image: bytes | None
    problem: str = ""


class Reader:
    def __init__(self, store: Store, scratch_folder: Path, on_drawn: Callable[[list[int]], None]) -> None:
        self._store = store
        self._on_drawn = on_drawn
        self.pool = WorkerPool(scratch_folder)
        self.files = LibraryFiles(store, self.inspections)
        self.graph = Graph(self.files)
        # Removing a licence file from the library does not change the terms of its pack.
        self.licences = Licences(LibraryFiles(store, self.inspections, removed_too=True))

    def inspections(self, files: Sequence[LibraryFile]) -> list[Inspection]:
        """Those that are not on record are read now."""
        ids = [file.id for file in files]
        found = self._inspect([item for item in self.progress(ids) if _is_stale(item)])
        with self._store.reading() as queries:
            found = readings.inspections(queries, ids) | found
        return [found.get(asset_id) or Inspection() for asset_id in ids]

    def previews(self, ids: Sequence[int]) -> dict[int, Shown]:
        """Those that are not on record are drawn now."""
        undrawn = self.undrawn(ids)
        fresh = self.draw(undrawn) if undrawn else {}
        with self._store.reading() as queries:
            stored = readings.previews(queries, ids)
        return {asset_id: fresh.get(asset_id) or Shown(stored.get(asset_id)) for asset_id in ids}

    def undrawn(self, ids: Sequence[int]) -> list[int]:
        due = {
            item.file.id
            for item in self.progress(ids)
            if _is_stale(item) or (item.reachable and item.drawn is None)
        }
        return [asset_id for asset_id in ids if asset_id in due]

    def read(self, ids: Iterable[int]) -> list[int]:
        """Brings inspections and licences up to date. Returns the assets that are still to be drawn."""
        items = self.progress(ids)
        stale = [item for item in items if _is_stale(item)]
        self._inspect(stale)
        current = [item for item in items if item.stamp and not _is_stale(item) and item.reachable]
        licences = {
            item.file.id: licence
            for item in current
            if (licence := self._licence(item.file)) != item.inherited
        }
        if licences:
            with suppress(CannotWrite), self._store.writing_readings() as transaction:
                readings.save_licences(transaction, licences)
        return [item.file.id for item in stale if _is_drawable(item.file)] + [
            item.file.id for item in current if item.drawn is None
        ]

    def draw(self, ids: Sequence[int]) -> dict[int, Shown]:
        items = [item for item in self.progress(ids) if item.reachable]
        self._inspect([item for item in items if _is_stale(item)])
        files = [
            item.file for item in items if (item.drawn is None or _is_stale(item)) and _is_drawable(item.file)
        ]
        drawn, shown = [], {}
        for file, result in zip(files, self.pool.run("draw", list(map(self._source, files))), strict=True):
            if isinstance(result, OSError):
                shown[file.id] = Shown(None, _unreachable(result))
                continue
            if result is None or isinstance(result, Unreadable):
                drawn.append(Drawn(file, None, problem=str(result or "")))
            else:
                drawn.append(Drawn(file, *result))
            shown[file.id] = Shown(drawn[-1].image, drawn[-1].problem)
        if drawn:
            with suppress(CannotWrite), self._store.writing_readings() as transaction:
                readings.save_previews(transaction, drawn)
        self._on_drawn(list(ids))
        return shown

    def sets_holding(self, files: Sequence[LibraryFile]) -> set[int]:
        """The colour maps of the texture sets that these files belong to."""
        images = [file for file in files if format_of(file.name).file_type == "texture"]
        return {
            other.id
            for folder in {image.folder for image in images}
            for other in self.files.within(folder)
            if (prefix := set_prefix(other.name)) is not None
            and any(image.path.startswith(f"{folder}/{prefix}") for image in images)
        }

    def inspect_paths(self, paths: Sequence[str]) -> list[Inspection]:
        """For files that are not in the library."""
        return [_as_inspection(result) for result in self.pool.run("inspect", paths)]

    def progress(self, ids: Iterable[int]) -> list[Progress]:
        with self._store.reading() as queries:
            return readings.progress(queries, ids)

    def _inspect(self, items: Sequence[Progress]) -> dict[int, Inspection]:
        files = [item.file for item in items]
        found, worth_keeping = {}, []
        for file, result in zip(files, self.pool.run("inspect", [file.path for file in files]), strict=True):
            inspection = found[file.id] = _as_inspection(result)
            inspection.file_type = inspection.file_type or format_of(file.name).file_type
            # A file that cannot be reached is not to blame, and is tried again when it is next asked for.
            if not isinstance(result, OSError):
                drawable = _is_drawable(file) and not isinstance(result, Unreadable)
                worth_keeping.append(
                    Inspected(file, _version(file), inspection, self._licence(file), drawable)
                )
        if worth_keeping:
            with suppress(CannotWrite), self._store.writing_readings() as transaction:
                readings.save_inspections(transaction, worth_keeping)
        return found

    def _licence(self, file: LibraryFile) -> Inherited:
        return _inherited(self.licences.of(file), file.pack)

    def _source(self, file: LibraryFile) -> Source:
        known = format_of(file.name)
        if Trait.REFERS in known.traits:
            # Unity keeps a model's materials in its `.meta`.
            sidecars = known.ecosystem == "unity" or file.name.lower().endswith((".fbx", ".obj"))
            return Source(file.path, self.graph.closure(file, sidecars=sidecars, visible_only=True).links)
        prefix = set_prefix(file.name) if known.file_type == "texture" else None
        siblings = [] if prefix is None else self.files.within(file.folder, prefix)[:_MOST_COMPANIONS]
        return Source(file.path, companions=[other.path for other in siblings if other.id != file.id])


@lru_cache(maxsize=256)
def _inherited(licence: Licence, pack: str) -> Inherited:
    return Inherited(licence.id or "", xxh3_64_intdigest(ascii((licence, pack)).encode()) >> 1)


def _version(file: LibraryFile) -> int:
    """The name counts, because it decides the format and helps decide the class."""
    return zlib.crc32(file.name.encode(), _VERSIONS.get(extension_of(file.name), 0))


def _is_stale(item: Progress) -> bool:
    return item.reachable and item.stamp != (item.file.size, item.file.mtime_ns, _version(item.file))


def _is_drawable(file: LibraryFile) -> bool:
    known = format_of(file.name)
    may_have_own = ".unitypackage/" in file.path.lower() and known.file_type not in ("document", "script")
    return Trait.PREVIEW in known.traits or (may_have_own and Trait.SUPPORT not in known.traits)


def _as_inspection(result: Inspection | Exception) -> Inspection:
    if isinstance(result, Inspection):
        return result
    return Inspection(problem=_unreachable(result) if isinstance(result, OSError) else str(result))


def _unreachable(error: OSError) -> str:
    return f"It cannot be opened: {error.strerror or 'it is gone'}."
