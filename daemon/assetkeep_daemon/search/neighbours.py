"""The words of the library that are near a vector, and the assets that have them."""

from collections.abc import Iterable
from itertools import islice

from pyroaring import BitMap

from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.matching import Find, Matcher
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, page_of, union
from assetkeep_daemon.search.query import kind_named_by

# Cosines. Words that have nothing to do with each other stay below about 0.25.
RELATED, CLOSE = 0.28, 0.45
_NEIGHBOURS = 16

Near = dict[str, list[Find]]
"""Words, the nearest first, with where they are."""


class Neighbours:
    def __init__(self, mirror: Mirror, lexicon: Lexicon, within: BitMap, typed: Iterable[str] = ()) -> None:
        self._lexicon, self._within, self._typed = lexicon, within, list(typed)
        self._starts = {word[:2] for word in self._typed}
        self._matcher = Matcher(mirror, within)

    def of(self, vector: Array, least: float) -> Near:
        found = (
            (word, finds)
            for word in self._lexicon.nearest(vector, least)
            if (finds := [find for find in self._matcher.finds([word]) if find.ids.intersect(self._within)])
            and not self.misleads(word)
        )
        return dict(islice(found, _NEIGHBOURS))

    def holders(self, near: Near) -> list[BitMap]:
        return [union([find.ids for find in finds]) & self._within for finds in near.values()]

    def misleads(self, word: str) -> bool:
        """A word such as "sound" is near every sound, and "rocket" only looks like "rock"."""
        if kind_named_by(word):
            return True
        return word[:2] in self._starts and any(self._only_looks_like(word, typed) for typed in self._typed)

    def _only_looks_like(self, word: str, typed: str) -> bool:
        network = self._lexicon.network
        if word.startswith(typed):
            rest = word[len(typed) :]
            return rest not in ("", "s", "es") and not (len(rest) > 2 and network.knows(rest))
        if typed.startswith(word) and len(word) > 3:
            return False
        # The model sees a rare word in pieces, and relates it to any word that starts with the same one.
        return network.pieces(word)[:1] == network.pieces(typed)[:1]


def plainest(mirror: Mirror, sources: Iterable[BitMap]) -> BitMap:
    """The plainest names from each source, and most from the first."""
    chosen = BitMap()
    for place, source in enumerate(sources):
        room = 16 + 160 // (place + 1)
        if len(source) > room:
            leaders = source - mirror.variants.followers
            ids = as_array(leaders if len(leaders) > room else mirror.variants.one_of_each(source))
            source = as_bitmap(ids[page_of(mirror.costs(ids), 0, room)])
        chosen |= source
    return chosen
