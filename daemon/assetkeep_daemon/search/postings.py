"""Sets of ids as roaring bitmaps, and the columns and tables that go with them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from assetkeep_daemon.search.words import spaced

Array = NDArray[Any]
Key = TypeVar("Key", bound=Hashable)

NOTHING = BitMap()
"""Shared, like every bitmap that a look-up returns: never change one in place."""


def as_array(ids: BitMap) -> Array:
    return np.frombuffer(ids.to_array(), np.uint32)


def as_bitmap(ids: Array) -> BitMap:
    return BitMap(array("I", ids.astype(np.uint32, copy=False).tobytes()), optimize=False)


def union(sets: Sequence[BitMap]) -> BitMap:
    return BitMap.union(*sets) if len(sets) > 1 else sets[0] if sets else NOTHING


def grown(column: Array, length: int, fill: float = 0) -> Array:
    """With room for `length` rows, and some to spare so that growing costs little for each."""
    if length <= len(column):
        return column
    longer = np.zeros((length + length // 8, *column.shape[1:]), column.dtype)
    if fill:
        longer[len(column) :] = fill
    longer[: len(column)] = column
    return longer


def grouped(keys: Iterable[Key], ids: Iterable[int]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for key, one in zip(keys, ids, strict=True):
        groups[key].append(one)
    return groups


def page_of(keys: Array, offset: int, limit: int) -> Array:
    """The positions that a stable sort of `keys` would put on one page, found without sorting them all."""
    end = min(offset + limit, len(keys))
    if len(keys) <= 512 or offset >= end:
        return keys.argsort(kind="stable")[offset:end]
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


class Interned:
    """Numbers distinct strings in the order that they come. The empty one is 0."""

    def __init__(self) -> None:
        self.texts = [""]
        self.numbers = {"": 0}

    def __len__(self) -> int:
        return len(self.texts)

    def __getstate__(self) -> list[str]:
        return self.texts

    def __setstate__(self, texts: list[str]) -> None:
        self.texts = texts
        self.numbers = dict(zip(texts, range(len(texts)), strict=True))

    def number(self, texts: Sequence[str]) -> Array:
        numbers = self.numbers
        new = [text for text in dict.fromkeys(texts) if text not in numbers]
        numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
        self.texts += new
        return np.fromiter(map(numbers.__getitem__, texts), np.uint32, len(texts))

    def of(self, numbers: Array) -> list[str]:
        return list(map(self.texts.__getitem__, numbers.tolist()))


class TextField:
    """One text for each id, and the ids that have each word."""

    def __init__(self) -> None:
        self.texts = Interned()
        self.column: Array = np.zeros(1, np.uint32)
        self.postings: Postings[str] = Postings()

    def assign(self, ids: Array, texts: Sequence[str]) -> Iterable[str]:
        """Returns the words of those that changed."""
        self.column = grown(self.column, int(ids.max(initial=0)) + 1)
        new, old = self.texts.number(texts), self.column[ids]
        changed = new != old
        self.column[ids] = new
        self.postings.remove(self._by_word(ids, old, changed))
        added = self._by_word(ids, new, changed)
        self.postings.add(added)
        return added

    def lengths(self, ids: Array) -> Array:
        return np.fromiter(map(len, self.texts.of(self.column[ids])), np.int32, len(ids))

    def _by_word(self, ids: Array, numbers: Array, changed: Array) -> dict[str, list[int]]:
        chosen = changed & (numbers != 0)
        by_text = grouped(self.texts.of(numbers[chosen]), ids[chosen].tolist())
        by_word = defaultdict(list)
        for words, members in zip(spaced(list(by_text)), by_text.values(), strict=True):
            for word in words.split():
                by_word[word] += members
        return by_word
