"""The one door to search: every search, listing and count, always in step with the store."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from assetkeep_daemon.search import appearance, lexicon
from assetkeep_daemon.search.background import Slot
from assetkeep_daemon.search.checking import differences
from assetkeep_daemon.search.filters import Scope
from assetkeep_daemon.search.following import rebuilt
from assetkeep_daemon.search.keeping import Keeper
from assetkeep_daemon.search.mirror import FILE_TYPES
from assetkeep_daemon.search.postings import Array, as_array, page_of
from assetkeep_daemon.search.query import parse
from assetkeep_daemon.search.searching import Found, Searching
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.store import Store
from assetkeep_shared.config import SearchSettings
from assetkeep_shared.operations.finding import Filters, ListAssets, Search, SearchAsYouType, Sort
from assetkeep_shared.operations.running import ModelStatus
from assetkeep_shared.operations.shapes import FileType


class Index:
    def __init__(self, store: Store, cache_folder: Path, on_status: Callable[[], None]) -> None:
        self._store = store
        with store.still:
            self._keeper = Keeper(store, cache_folder / "search.index")
            self._mirror, self._lock = mirror, lock = self._keeper.mirror, self._keeper.lock
            self._meaning = Slot(
                lexicon.MODEL,
                cache_folder,
                lambda folder: lexicon.Lexicon(folder, cache_folder, mirror.vocabulary.words, lock),
                on_status,
            )
            self._appearance = Slot(
                appearance.MODEL,
                cache_folder,
                lambda folder: appearance.Appearance(folder, cache_folder, store, mirror, lock),
                on_status,
            )
            store.listeners.append(self._follow)

    def configure(self, settings: SearchSettings) -> None:
        self._meaning.choose(settings.semantic_model_folder if settings.semantic else None)
        self._appearance.choose(settings.appearance_model_folder if settings.appearance else None)

    @property
    def semantic_status(self) -> ModelStatus:
        return self._meaning.status

    @property
    def appearance_status(self) -> ModelStatus:
        return self._appearance.status

    @property
    def pending(self) -> int:
        return self._meaning.pending + self._appearance.pending

    def close(self) -> None:
        self._meaning.close()
        self._appearance.close()
        with self._store.still:
            if self._follow in self._store.listeners:
                self._store.listeners.remove(self._follow)
            self._keeper.close()

    def search(self, request: Search) -> Found:
        query = parse(request.query, as_typed=isinstance(request, SearchAsYouType))
        words = pictures = None
        if request.mode != "text":
            self._meaning.retry()
            self._appearance.retry()
            words, pictures = self._meaning.loaded, self._appearance.loaded
        with self._lock:
            searching = Searching(self._mirror, request, query)
            if request.similar_to:
                searching.keep_alike(words, request.similar_to)
            else:
                searching.add_related(words, pictures)
            found = searching.result()
        if request.mode == "semantic" and not (words or pictures):
            return found._replace(
                hint=f"Meaning is {self.semantic_status.state}, so this search was by text."
            )
        return found

    def listing(self, request: ListAssets) -> tuple[list[int], int]:
        with self._lock:
            ids = Scope(self._mirror, request).everything()
            if request.name_contains:
                ids = self._mirror.names.containing(ids, request.name_contains)
            return self._page(ids, request.sort, request.offset, request.limit)

    def select(self, filters: Filters) -> list[int]:
        with self._lock:
            ids: list[int] = Scope(self._mirror, filters).everything().tolist()
            return ids

    def one_for_each_credit(self, filters: Filters) -> dict[int, int]:
        """An asset to stand for all those that owe the same credits, with their number."""
        with self._lock:
            ids = Scope(self._mirror, filters).everything()
            credits = self._mirror.columns["credit"].take(ids)
        # A pack's ids are consecutive, so there are far fewer runs than assets.
        starts = np.flatnonzero((np.diff(credits, prepend=0) != 0) | (credits == 0))
        keys = np.where(credits[starts] == 0, -ids[starts], credits[starts])
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(group, np.diff(starts, append=len(ids))).astype(int)
        return dict(sorted(zip(ids[starts[first]].tolist(), counts.tolist(), strict=True)))

    def bundle_assets(self, bundle_id: int, offset: int, limit: int) -> tuple[list[int], int]:
        with self._lock:
            ids = as_array(self._mirror.within[bundle_id] & self._mirror.listed)
            return self._page(ids, "name", offset, limit)

    def held_by(self, bundle_ids: Iterable[int]) -> list[int]:
        """Directly, and with support files."""
        with self._lock:
            return list(self._mirror.within.any_of(bundle_ids))

    def groups(self, ids: Iterable[int]) -> list[list[int]]:
        with self._lock:
            return self._mirror.variants.groups_of(ids)

    def file_types(self, ids: Iterable[int]) -> list[FileType]:
        with self._lock:
            numbers = self._mirror.columns["file_type"].take(list(ids), mode="clip")
            return [FILE_TYPES[number] for number in numbers.tolist()]

    @property
    def asset_count(self) -> int:
        return len(self._mirror.listed)

    def bundle_counts(self, ids: Iterable[int]) -> list[tuple[int, int, int]]:
        """For each: the assets directly in it, its child bundles, and all the assets beneath it."""
        with self._lock:
            mirror, count = self._mirror, self._mirror.listed.intersection_cardinality
            return [
                (
                    count(mirror.within[one]),
                    len(mirror.bundles.children.get(one, ())),
                    count(mirror.beneath[one]),
                )
                for one in ids
            ]

    def tag_counts(self) -> list[tuple[str, int]]:
        with self._lock:
            mirror, count = self._mirror, self._mirror.listed.intersection_cardinality
            counts = sorted((-count(ids), key) for key, ids in mirror.facets.tags.items())
            return [(mirror.tag_names[key], -fewer) for fewer, key in counts]

    def category_counts(self) -> dict[int, int]:
        with self._lock:
            return self._mirror.facets.categories.counts(self._mirror.listed)

    def project_count(self, project_id: int) -> int:
        with self._lock:
            return self._mirror.in_project(project_id).intersection_cardinality(self._mirror.listed)

    def disagreements(self) -> list[str]:
        with self._store.still, self._store.reading() as queries:
            return differences(self._mirror, rebuilt(queries))

    def _page(self, ids: Array, sort: Sort, offset: int, limit: int) -> tuple[list[int], int]:
        order = sort.removeprefix("-")
        if order != sort:
            # The same page, counted from the other end.
            end = max(0, len(ids) - offset)
            offset, limit = max(0, end - limit), min(end, limit)
        if order == "added":
            page = ids[offset : offset + limit]
        else:
            mirror = self._mirror
            keys = mirror.names.sort_keys(ids) if order == "name" else mirror.columns[order].take(ids)
            page = ids[page_of(keys, offset, limit)]
        return page[:: 1 if order == sort else -1].tolist(), len(ids)

    def _follow(self, changes: Changes) -> None:
        self._keeper.follow(changes)
        if pictures := self._appearance.loaded:
            pictures.forget(changes.read | changes.files)
        self._meaning.wake()
        self._appearance.wake()
