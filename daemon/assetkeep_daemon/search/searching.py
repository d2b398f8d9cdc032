"""Answering one search."""

from typing import NamedTuple

from pyroaring import BitMap

from assetkeep_daemon.search.filters import Scope
from assetkeep_daemon.search.matching import Matcher, Term
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.postings import NOTHING, TextField, as_array, page_of
from assetkeep_daemon.search.query import Query
from assetkeep_daemon.search.ranking import Band, ByName, Hit, bands_of, page_from
from assetkeep_shared.operations.finding import Facets, Search
from assetkeep_shared.text import counted, plain

FACET_VALUES = 12
NAMED_CONTAINERS = 5


class Found(NamedTuple):
    hits: list[Hit]
    total: int
    facets: Facets
    bundle_ids: list[int]
    project_ids: list[int]
    hint: str | None


class Searching:
    """The literal hits are found at once. Others may be put among `bands` before `result` is asked for."""

    def __init__(self, mirror: Mirror, request: Search, query: Query) -> None:
        self.mirror, self.request = mirror, request
        self.scope = Scope(mirror, request, query.tags, query.extensions)
        self.matcher = Matcher(mirror, self.scope.visible)
        self.terms = self.matcher.terms(query)
        self.needed = [term for term in self.terms if term.word.needed and not term.word.kind]
        self.kinds = [term for term in self.terms if term.word.kind]
        only_punctuation = request.query.strip("* ") and not any(query)
        self.matching = NOTHING if only_punctuation else self._with_all(self.needed or self.kinds)
        self.shown = mirror.variants.one_of_each(self.of_kind(self.scope.narrow(self.matching)))
        self.bands: list[Band] = [ByName(mirror, self.shown, "exact")]
        if self.terms:
            self.bands = [*bands_of(mirror, self.shown, self.terms)]

    def of_kind(self, hits: BitMap) -> BitMap:
        """A word such as "models" narrows the hits, unless none would be left."""
        for term in reversed(self.kinds):
            hits = (hits & term.anywhere) or hits
        return hits

    def result(self) -> Found:
        mirror, request = self.mirror, self.request
        return Found(
            page_from(mirror, self.bands, request.offset, request.limit),
            len(self.shown),
            self._facets(),
            self._named(mirror.bundle_names),
            self._named(mirror.project_names),
            None if self.shown else self._hint(),
        )

    def _with_all(self, terms: list[Term]) -> BitMap:
        ids = self.scope.visible
        for term in terms:
            ids = ids & term.anywhere
        return ids

    def _facets(self) -> Facets:
        mirror, shown = self.mirror, self.shown
        categories = mirror.by_category.counts(shown)
        return Facets(
            file_types=_commonest(mirror.by_type.counts(shown)),
            asset_classes=_commonest(mirror.by_class.counts(shown)),
            categories=_commonest({mirror.category_names.get(one, ""): n for one, n in categories.items()}),
            tags=_commonest({mirror.tag_names[key]: n for key, n in mirror.by_tag.counts(shown).items()}),
        )

    def _named(self, names: TextField) -> list[int]:
        """The bundles or projects with every needed word in their names, the shortest names first."""
        sets = [names.postings.any_of(term.spellings) for term in self.needed or self.kinds]
        if not sets or not all(sets):
            return []
        ids = as_array(BitMap.intersection(sets[0], *sets))
        found: list[int] = ids[page_of(names.lengths(ids), 0, NAMED_CONTAINERS)].tolist()
        return found

    def _hint(self) -> str | None:
        if self.matching and self.scope.names:
            for name in self.scope.names:
                if ids := self.scope.narrow(self.matching, but_for=name):
                    return (
                        f"Nothing passes the filters; without {plain(name)} there would be {self._hits(ids)}."
                    )
            return f"Nothing passes the filters; without them there would be {self._hits(self.matching)}."
        for spared in self.needed if 1 < len(self.needed) <= 8 else ():
            if ids := self.scope.narrow(self._with_all([term for term in self.needed if term is not spared])):
                word = plain(spared.word.text, 60)
                return f"Nothing matches every word; without '{word}' there would be {self._hits(ids)}."
        return None

    def _hits(self, ids: BitMap) -> str:
        return counted(len(self.mirror.variants.one_of_each(ids)), "hit")


def _commonest(counts: dict[str, int]) -> dict[str, int]:
    return {name: -count for count, name in sorted([(-n, name) for name, n in counts.items()])[:FACET_VALUES]}
