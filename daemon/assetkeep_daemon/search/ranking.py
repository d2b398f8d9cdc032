"""Putting hits in order. Only the part that a page shows is ever sorted."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.matching import NOWHERE, Term
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.names import word_key
from assetkeep_daemon.search.postings import Array, as_array, page_of
from assetkeep_shared.operations.finding import Match

_BEST_FIRST: tuple[Match, ...] = ("exact", "folder", "prefix", "corrected", "meaning")
_SPREAD = 40
"""How many of a band's best are rearranged so that look-alikes do not crowd."""
_REPEAT_COST, _OTHER_THING_COST, _COPY_COST = 3, 3, 30
_SAME_GUESS_COST, _LIKE_GUESS_COST, _MOST_REPEATS = 10, 3, 3


class Hit(NamedTuple):
    id: int
    match: Match
    variant_ids: list[int]
    """The others of its group."""


class Band(Protocol):
    """A run of consecutive hits."""

    def __len__(self) -> int: ...

    def page(self, offset: int, limit: int) -> Iterable[tuple[int, Match]]: ...


class Ordered(list[tuple[int, Match]]):
    def page(self, offset: int, limit: int) -> Iterable[tuple[int, Match]]:
        return self[offset : offset + limit]


class Equals:
    """Hits that match equally well. The plainest names go first."""

    def __init__(self, mirror: Mirror, ids: BitMap, match: Match, things: Collection[int] = ()) -> None:
        self.mirror, self.ids, self.match, self.things = mirror, ids, match, things

    def __len__(self) -> int:
        return len(self.ids)

    def page(self, offset: int, limit: int) -> Iterable[tuple[int, Match]]:
        if len(self.ids) == 1:
            return [(self.ids.min(), self.match)]
        ids = as_array(self.ids)
        costs, found = self.mirror.costs(ids), []
        if offset < _SPREAD:
            best = page_of(costs, 0, _SPREAD)
            first = spread(self.mirror, ids.take(best), costs.take(best).tolist(), self.things)
            found = first[offset : offset + limit]
        if offset + limit > _SPREAD:
            found += ids[page_of(costs, max(offset, _SPREAD), limit - len(found))].tolist()
        return [(one, self.match) for one in found]


class ByName(Equals):
    def page(self, offset: int, limit: int) -> Iterable[tuple[int, Match]]:
        ids = as_array(self.ids)
        return [
            (one, self.match)
            for one in ids[page_of(self.mirror.names.sort_keys(ids), offset, limit)].tolist()
        ]


def spread(mirror: Mirror, ids: Array, costs: list[float], things: Collection[int] = ()) -> list[int]:
    """By cost, which grows for each earlier hit of the same series, and leaps for a copy of one.

    `rock_flat` is a rock where `hex_rock` may not be, so a name that starts with one of `things` costs less.
    """
    phrases = mirror.names.phrase_of(ids)
    columns = (
        phrases,
        mirror.columns["place"].take(ids),
        mirror.columns["digest"].take(ids),
        mirror.names.thing.take(phrases),
    )
    repeats: dict[tuple[int, int], int] = {}
    seen = set()
    for row, (phrase, place, digest, thing) in enumerate(zip(*[c.tolist() for c in columns], strict=True)):
        repeats[phrase, place] = extra = repeats.get((phrase, place), -_REPEAT_COST) + _REPEAT_COST
        if digest and digest in seen:
            extra += _COPY_COST
        costs[row] += extra if thing in things else extra + _OTHER_THING_COST
        seen.add(digest)
    members = ids.tolist()
    return [members[row] for row in sorted(range(len(costs)), key=costs.__getitem__)]


def varied(mirror: Mirror, ids: Array, costs: Array) -> Array:
    """The costs of guesses, best first. One like an earlier guess goes down, in case that one is wrong."""
    phrases = mirror.names.phrase_of(ids)
    for keys, each in ((phrases, _SAME_GUESS_COST), (mirror.names.thing[phrases], _LIKE_GUESS_COST)):
        counters: dict[int, count[int]] = defaultdict(count)
        costs = costs + each * np.minimum([next(counters[key]) for key in keys.tolist()], _MOST_REPEATS)
    return costs


def bands_of(mirror: Mirror, hits: BitMap, terms: list[Term]) -> list[Equals]:
    """Parts the hits by what they lose over all the terms. Each is marked by its worst match."""
    parts = {(0, 0): hits} if hits else {}
    for term in [term for term in terms if term.finds]:
        finer: dict[tuple[int, int], BitMap] = {}
        for (loss, worst), ids in parts.items():
            for more, match, some in _parted(ids, term):
                key = (loss + more, max(worst, _BEST_FIRST.index(match)))
                finer[key] = finer[key] | some if key in finer else some
        parts = finer
    things = {word_key(word) for term in terms for word in term.spellings}
    return [Equals(mirror, parts[key], _BEST_FIRST[key[1]], things) for key in sorted(parts)]


def page_from(mirror: Mirror, bands: Iterable[Band], offset: int, limit: int) -> list[Hit]:
    found: list[tuple[int, Match]] = []
    for band in bands:
        if offset < len(band):
            found += band.page(offset, limit - len(found))
        if len(found) == limit:
            break
        offset = max(0, offset - len(band))
    hits = []
    for (one, match), group in zip(found, mirror.variants.groups_of([one for one, _ in found]), strict=True):
        group.remove(one)
        hits.append(Hit(one, match, group))
    return hits


def _parted(ids: BitMap, term: Term) -> Iterator[tuple[int, Match, BitMap]]:
    for loss, match, found in term.finds:
        if some := ids & found:
            yield (loss, match, some) if term.word.needed else (min(loss, NOWHERE - 1), "exact", some)
            if len(some) == len(ids):
                return
            ids = ids - some
    yield NOWHERE, "exact", ids
