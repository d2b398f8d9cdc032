"""Answering one search."""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.appearance import Appearance
from assetkeep_daemon.search.filters import Scope
from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.likeness import alike, copies_of
from assetkeep_daemon.search.matching import Matcher, Term
from assetkeep_daemon.search.meaning import COST_AS_COSINE, Meaning
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.neighbours import RELATED
from assetkeep_daemon.search.postings import NOTHING, Array, as_array, as_bitmap, page_of, union
from assetkeep_daemon.search.query import Query
from assetkeep_daemon.search.question import names_no_thing
from assetkeep_daemon.search.ranking import (
    Band,
    ByName,
    Equals,
    Hit,
    Ordered,
    bands_of,
    page_from,
    spread,
    varied,
)
from assetkeep_daemon.search.texts import TextField
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.finding import Facets, Search
from assetkeep_shared.text import counted, plain

FACET_VALUES = 12
NAMED_CONTAINERS = 5
PLENTY = 100
"""With this many literal hits, none is added by meaning."""
MOST_RELATED = 200
_SHARE_OF_BEST = 0.5
_BEATS_A_DOUBTFUL_HIT = 0.35
_MARGIN_AS_COSINE = 4


class Found(NamedTuple):
    hits: list[Hit]
    total: int
    facets: Facets
    bundle_ids: list[int]
    project_ids: list[int]
    hint: str | None


class Searching:
    """Finds the literal hits at once. The other kinds are put among them before `result` is asked for."""

    def __init__(self, mirror: Mirror, request: Search, query: Query) -> None:
        self._mirror, self._request = mirror, request
        self._scope = Scope(mirror, request, query.tags, query.extensions)
        self._matcher = Matcher(mirror, self._scope.visible)
        self._terms = self._matcher.terms(query)
        for term in self._terms if request.mode == "text" else ():
            term.finds = [find for find in term.finds if find.match != "meaning"]
        self._needed = [term for term in self._terms if term.word.needed and not term.word.kind]
        self._kinds = [term for term in self._terms if term.word.kind]
        only_punctuation = request.query.strip("* ") and not any(query)
        self._matching = NOTHING if only_punctuation else self._with_all(self._needed or self._kinds)
        self._literal = self._of_kind(self._scope.narrow(self._matching))
        self._shown = mirror.variants.one_of_each(self._literal)
        self._bands: Sequence[Band] = [ByName(mirror, self._shown, "exact")]
        if self._terms:
            self._bands = bands_of(mirror, self._shown, self._terms)

    def add_related(self, lexicon: Lexicon | None, appearance: Appearance | None) -> None:
        mirror, terms, alone = self._mirror, self._terms, self._request.mode == "semantic"
        if not self._needed or not (lexicon or appearance):
            return
        sure = NOTHING if alone or self._in_doubt(lexicon) else self._shown
        if len(sure) >= PLENTY:
            return
        within = self._of_kind(self._scope.narrow(self._scope.visible)) - (sure and self._literal)
        meaning = lexicon and Meaning(mirror, lexicon, terms, within)
        scores = meaning.scores(strictly=bool(sure)) if meaning else {}
        if appearance:
            for one, margin in appearance.showing(" ".join(term.word.text for term in terms), within).items():
                scores[one] = max(scores.get(one, 0), RELATED) + margin * _MARGIN_AS_COSINE
        related = self._related(scores, meaning.things if meaning else (), without=sure)
        literal = bands_of(mirror, self._literal & BitMap(related), terms)
        matches = {one: band.match for band in literal for one in band.ids}
        hits = [(one, matches.get(one, "meaning")) for one in related]
        doubtful = NOTHING if sure or alone else self._apart_from(self._shown, related)
        close = sum(scores[one] >= _BEATS_A_DOUBTFUL_HIT for one in related)
        self._bands = [
            *bands_of(mirror, sure, terms),
            Ordered(hits[:close]),
            *bands_of(mirror, doubtful, terms),
            Ordered(hits[close:]),
        ]
        self._shown = sure | doubtful | BitMap(related)

    def keep_alike(self, lexicon: Lexicon | None, one: int) -> None:
        """Of the hits so far, those that are like this asset."""
        mirror = self._mirror
        if one not in mirror.live:
            raise AssetkeepError(f"There is no asset with id {one}; search to find the right one.")
        own = BitMap(mirror.variants.groups_of([one])[0])
        copies = mirror.variants.one_of_each((copies_of(mirror, one) & self._literal) - own)
        ids, scores = self._one_of_each(alike(mirror, lexicon, one, self._shown - own), without=copies)
        others = ids[page_of(-scores, 0, MOST_RELATED)].tolist()
        self._bands = [Equals(mirror, copies, "exact"), Ordered((other, "meaning") for other in others)]
        self._shown = copies | BitMap(others)

    def result(self) -> Found:
        mirror, request = self._mirror, self._request
        return Found(
            page_from(mirror, self._bands, request.offset, request.limit),
            len(self._shown),
            self._facets(),
            self._named(mirror.bundle_names),
            self._named(mirror.project_names),
            None if self._literal and self._shown else self._hint(),
        )

    def _in_doubt(self, lexicon: Lexicon | None) -> bool:
        """As "boat" is a word in its own right, "boot" is a poor guess where there is a canoe.

        So is a model of a rock, for "rock sounds".
        """
        first, *others = self._needed
        # A guess that the other words bear out is no longer one.
        guessed = first.guess and not first.word.unfinished and not others
        both = first.word.text, first.guess
        if lexicon and (names_no_thing(self._terms) or (guessed and all(map(lexicon.network.knows, both)))):
            return True
        return bool(self._kinds) and not any(self._shown.intersect(term.anywhere) for term in self._kinds)

    def _related(self, scores: dict[int, float], things: Collection[int], without: BitMap) -> list[int]:
        """Best first, down to where they fall well short of the best."""
        least = max(scores.values(), default=0) * _SHARE_OF_BEST
        ids, good = self._one_of_each(
            {one: score for one, score in scores.items() if score >= least}, without
        )
        costs = (self._mirror.costs(ids) - good / COST_AS_COSINE) / 2
        best = page_of(costs, 0, MOST_RELATED)
        return spread(self._mirror, ids[best], varied(self._mirror, ids[best], costs[best]).tolist(), things)

    def _one_of_each(self, scores: dict[int, float], without: BitMap) -> tuple[Array, Array]:
        ids = as_array(self._apart_from(self._mirror.variants.one_of_each(BitMap(scores)), without))
        return ids, np.array([scores[one] for one in ids.tolist()])

    def _apart_from(self, ids: BitMap, others: Iterable[int]) -> BitMap:
        """Those that are in none of the others' groups."""
        leader, members = self._mirror.variants.leader, as_array(ids)
        return as_bitmap(members[~np.isin(leader[members], leader[list(others)])])

    def _of_kind(self, hits: BitMap) -> BitMap:
        """A word such as "models" narrows the hits, unless none would be left."""
        for term in reversed(self._kinds):
            hits = (hits & term.anywhere) or hits
        return hits

    def _with_all(self, terms: list[Term]) -> BitMap:
        """Unlisted files too. Starting from the rarest word keeps every step small."""
        if not terms:
            return self._scope.visible
        rarest, *others = sorted(terms, key=Term.size) if len(terms) > 1 else terms
        ids = rarest.anywhere
        for term in others:
            ids = union([ids & find.ids for find in term.finds])
        return ids

    def _facets(self) -> Facets:
        mirror = self._mirror
        types, classes, categories, tags = map(_commonest, mirror.facets.counts(self._shown))
        return Facets(
            file_types=types,
            asset_classes=classes,
            categories={mirror.category_names.get(one, ""): count for one, count in categories.items()},
            tags={mirror.tag_names[key]: count for key, count in tags.items()},
        )

    def _named(self, names: TextField) -> list[int]:
        """The bundles or projects with every needed word in their names, the shortest names first."""
        terms = self._needed or self._kinds
        if not terms or any(names.postings.keys().isdisjoint(term.spellings) for term in terms):
            return []
        ids = as_array(reduce(and_, [names.postings.any_of(term.spellings) for term in terms]))
        found: list[int] = ids[page_of(names.texts.lengths(names.column[ids]), 0, NAMED_CONTAINERS)].tolist()
        return found

    def _hint(self) -> str | None:
        if self._literal:
            return "Nothing is like it; drop any words or filters." if self._request.similar_to else None
        found = "literal hit" if self._shown else "hit"
        if matching := self._matching & self._scope.visible:
            for name in self._scope.names:
                if ids := self._scope.narrow(matching, but_for=name):
                    return f"No {found} passes the filters; without {plain(name)}: {self._hits(ids)}."
            return f"No {found} passes the filters; without them: {self._hits(matching)}."
        for spared in self._needed if 1 < len(self._needed) <= 8 and not self._shown else ():
            if ids := self._scope.narrow(
                self._with_all([term for term in self._needed if term is not spared])
            ):
                word = plain(spared.word.text, 60)
                return f"Nothing matches every word; without '{word}' there would be {self._hits(ids)}."
        return None

    def _hits(self, ids: BitMap) -> str:
        return counted(len(self._mirror.variants.one_of_each(ids)), "literal hit" if self._needed else "hit")


def _commonest(counts: dict[Any, int]) -> dict[Any, int]:
    order = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    return {value: counts[value] for value in order[:FACET_VALUES]}
