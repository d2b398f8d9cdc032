"""Sets of ids as roaring bitmaps, and the columns that go with them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

Array = NDArray[Any]
Key = TypeVar("Key", bound=Hashable)

NOTHING = BitMap()
"""Shared, like every bitmap that a look-up returns: never change one in place."""


def as_array(ids: BitMap) -> Array:
    return np.frombuffer(ids.to_array(), np.uint32)


def as_bitmap(ids: Array) -> BitMap:
    return BitMap(array("I", ids.astype(np.uint32, copy=False).tobytes()), optimize=False)


def positions(ids: Array, members: BitMap) -> Array:
    """Where in `ids`, which ascend, the members are."""
    return ids.searchsorted(as_array(as_bitmap(ids) & members))


def union(sets: Sequence[BitMap]) -> BitMap:
    return BitMap.union(*sets) if len(sets) > 1 else sets[0] if sets else NOTHING


def grown(column: Array, length: int) -> Array:
    """With room for `length` rows and some to spare, which takes no memory until it is written."""
    if length <= len(column):
        return column
    longer = np.zeros((length + length // 2, *column.shape[1:]), column.dtype)
    longer[: len(column)] = column
    return longer


def grouped(keys: Iterable[Key], ids: Iterable[int]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for key, one in zip(keys, ids, strict=True):
        groups[key].append(one)
    return groups


def by_number(keys: Array, ids: Array) -> dict[int, list[int]]:
    """As `grouped`, for columns."""
    order = keys.argsort(kind="stable")
    numbers, starts = np.unique(keys[order], return_index=True)
    members = ids[order].tolist()
    spans = pairwise([*starts.tolist(), len(members)])
    return {number: members[start:end] for number, (start, end) in zip(numbers.tolist(), spans, strict=True)}


def page_of(keys: Array, offset: int, limit: int) -> Array:
    """The positions that a stable sort of `keys` would put on one page, found without sorting them all."""
    end = min(offset + limit, len(keys))
    # numpy sorts bytes by counting them, and selects fastest among 32-bit numbers.
    in_bytes = keys.itemsize == 1
    if len(keys) <= (8192 if in_bytes else 512) or offset >= end:
        return keys.argsort(kind="stable")[offset:end]
    keys = keys.astype(np.int32) if in_bytes else keys
    head = np.partition(keys, end - 1)[:end]
    within = keys <= head[-1]
    if offset:
        lowest = np.partition(head, offset)[offset]
        within &= keys >= lowest
        offset -= int(np.count_nonzero(head < lowest))
    positions = np.flatnonzero(within)
    return positions[keys[positions].argsort(kind="stable")[offset : offset + limit]]


class Postings(dict[Key, BitMap]):
    """The ids that have each key. A key that none has is absent."""

    def __missing__(self, key: Key) -> BitMap:
        return NOTHING

    def any_of(self, keys: Iterable[Key]) -> BitMap:
        return union([self[key] for key in keys if key in self])

    def add(self, groups: dict[Key, list[int]]) -> None:
        for key, ids in groups.items():
            if key in self:
                self[key].update(ids)
            else:
                self[key] = BitMap(ids)

    def remove(self, groups: dict[Key, list[int]]) -> None:
        for key, ids in groups.items():
            self._subtract(key, BitMap(ids, optimize=False))

    def forget(self, ids: BitMap) -> None:
        """Looks at every key, so it suits postings that have few."""
        for key in [key for key, members in self.items() if members.intersect(ids)]:
            self._subtract(key, ids)

    def counts(self, ids: BitMap) -> dict[Key, int]:
        counts = map(ids.intersection_cardinality, self.values())
        return {key: count for key, count in zip(self, counts, strict=True) if count}

    def _subtract(self, key: Key, ids: BitMap) -> None:
        self[key].difference_update(ids)
        if not self[key]:
            self.pop(key, None)
