"""Counting hits by type, class, category and tag."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.postings import Array, Postings, as_array, grown

_HITS_FOR_EACH_BITMAP = 800
"""Looking this many assets up takes as long as counting one value's bitmap."""


class FacetValues:
    """Keeps each facet both ways: the assets that have each value, and the values that each asset has."""

    def __init__(self) -> None:
        self.types: Postings[str] = Postings()
        self.classes: Postings[str] = Postings()
        self.categories: Postings[int] = Postings()
        self.tags: Postings[str] = Postings()
        self._all: list[Postings[Any]] = [self.types, self.classes, self.categories, self.tags]
        # For each asset and facet, the number of its set of values. 0 is the empty set.
        self._rows: Array = np.zeros((1, len(self._all)), np.uint32)
        self._sets: list[tuple[int, tuple[Hashable, ...]]] = [(0, ())]
        self._numbers: dict[tuple[int, tuple[Hashable, ...]], int] = {}

    def assign(self, postings: Postings[Any], members: BitMap, groups: dict[Any, list[int]]) -> None:
        """`groups` holds the members that have each value, or each tuple of values. The rest have none."""
        facet = next(number for number, one in enumerate(self._all) if one is postings)
        self._rows = grown(self._rows, members.max() + 1 if members else 0)
        self._rows[as_array(members), facet] = 0
        postings.forget(members)
        for values, ids in groups.items():
            if values:
                entry = (facet, values if isinstance(values, tuple) else (values,))
                if entry not in self._numbers:
                    self._numbers[entry] = len(self._sets)
                    self._sets.append(entry)
                self._rows[ids, facet] = self._numbers[entry]
                postings.add(dict.fromkeys(entry[1], ids))

    def forget(self, members: BitMap) -> None:
        for postings in self._all:
            self.assign(postings, members, {})

    def counts(self, hits: BitMap) -> list[dict[Any, int]]:
        if len(hits) > _HITS_FOR_EACH_BITMAP * sum(map(len, self._all)):
            return [postings.counts(hits) for postings in self._all]
        tally = np.bincount(self._rows.take(as_array(hits), axis=0).ravel())
        (numbers,) = tally.nonzero()
        counts: list[dict[Any, int]] = [{} for _ in self._all]
        for number, count in zip(numbers.tolist(), tally[numbers].tolist(), strict=True):
            facet, values = self._sets[number]
            for value in values:
                counts[facet][value] = counts[facet].get(value, 0) + count
        return counts
