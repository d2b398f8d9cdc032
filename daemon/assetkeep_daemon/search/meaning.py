"""Assets whose words mean what a query means."""

import re
from itertools import chain

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.matching import IN_EMBEDDED, IN_NAME, IN_NOTES, IN_PATH, IN_TAG, Term
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.names import ATTRIBUTES
from assetkeep_daemon.search.neighbours import CLOSE, RELATED, Near, Neighbours, plainest
from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, positions, union
from assetkeep_daemon.search.vectors import unit

MOST_TERMS = 6
COST_AS_COSINE = 0.0025
_RARE_WORD_DOUBT, _NARROW_SCOPE_TRUST = 0.1, 0.04
_WORTH_OF_PLACE = {IN_NAME: 1.0, IN_TAG: 0.95, IN_NOTES: 0.85, IN_EMBEDDED: 0.65, IN_PATH: 0.7}
_LITERAL = 0.7
"""The most that one word of a query counts for, as a cosine."""
_WORD_BY_WORD = 0.35
_SETTING_WEIGHT = 0.5
_DILUTION = 0.85
_SETTING = re.compile(r" (?:for|to|from|in|on|with|at|that|which|when|near|under) ")


def names_no_thing(terms: list[Term]) -> bool:
    """In "something to sit on", a file that says "sit" is not what is wanted."""
    return any(term.word.text in ("something", "anything", "somewhere") for term in terms)


class Meaning:
    """A query is compared as a whole, and word by word. Scores run like cosines."""

    def __init__(self, mirror: Mirror, lexicon: Lexicon, terms: list[Term], within: BitMap) -> None:
        self._mirror, self._lexicon, self._within = mirror, lexicon, within
        said = [(term, self._as_meant(term)) for term in terms if not term.word.kind]
        if any(not term.finds and self._is_gibberish(text) for term, text in said):
            said = [(term, text) for term, text in said if term.finds or lexicon.network.knows(text)]
        self._sentence = " ".join(text for _, text in said)
        self._subject = dict([(text, term) for term, text in said if term.word.needed][:MOST_TERMS])
        self._neighbours = Neighbours(mirror, lexicon, within, self._subject)

    def scores(self, *, strictly: bool) -> dict[int, float]:
        """`strictly` keeps only those that have every word, or one close to it."""
        words = list(self._subject)
        if not any(map(self._lexicon.has_meaning, words)):
            return {}
        # In "a light for my dungeon" the thing wanted comes first, and the rest is its setting.
        wanted = [word for word in _SETTING.split(self._sentence)[0].split() if word in words] or words
        views = words if strictly else [self._sentence, " ".join(words), " ".join(wanted)]
        texts = list(dict.fromkeys(views + words))
        asked = dict(zip(texts, self._lexicon.ask(texts), strict=True))
        each = unit(np.array([asked[word] for word in words]) + self._lexicon.sums(words))
        whole = unit(each.sum(axis=0) if strictly else np.sum([asked[view] for view in views], axis=0))
        least = CLOSE if strictly else self._least_closeness()
        related = self._neighbours.of(whole, least)
        sources = self._neighbours.holders(related)
        if len(words) > 1:
            close = [self._neighbours.of(vector, CLOSE) for vector in each]
            sources = self._with_every_word(close, sources, strictly=strictly)
        ids = as_array(plainest(self._mirror, sources))
        if not len(ids):
            return {}
        by_name, by_word = self._by_name(ids, np.vstack([whole, each]))
        # One of several words, found outside the name, counts only as that word.
        others = {word: finds for word, finds in related.items() if not self._is_one_of_several(word)}
        elsewhere = self._elsewhere(ids, others, whole)
        scores = np.maximum(by_name, elsewhere) + 0.1 * np.minimum(by_name, elsewhere)
        if len(words) > 1:
            weights = [1 if word in wanted else _SETTING_WEIGHT for word in words]
            scores += _WORD_BY_WORD * (np.average(self._covered(ids, by_word), 1, weights) - scores)
        kept = scores - self._mirror.costs(ids) * COST_AS_COSINE >= least * 0.8
        return dict(zip(ids[kept].tolist(), scores[kept].tolist(), strict=True))

    def _least_closeness(self) -> float:
        """Chance likenesses are stronger for a rare word, and weaker among the few that filters leave."""
        rare = not any(map(self._lexicon.network.knows, self._subject))
        narrowed = len(self._within) * 2 < len(self._mirror.listed)
        return RELATED + _RARE_WORD_DOUBT * rare - _NARROW_SCOPE_TRUST * narrowed

    def _is_one_of_several(self, word: str) -> bool:
        return len(self._subject) > 1 and any(word in term.spellings for term in self._subject.values())

    def _as_meant(self, term: Term) -> str:
        """A misspelt word means what it was corrected to."""
        if term.guess and not self._lexicon.network.knows(term.word.text):
            return term.guess
        return term.word.text

    def _is_gibberish(self, word: str) -> bool:
        """Rare words break into a few long pieces, and nonsense into many short ones."""
        pieces = len(self._lexicon.network.pieces(word))
        return pieces >= 3 and len(word) / pieces < (2.2 if pieces == 3 else 2.6)

    def _with_every_word(self, close: list[Near], sources: list[BitMap], *, strictly: bool) -> list[BitMap]:
        """Puts first the assets that have each word or a close one, however long their names."""
        complete = self._within
        for term, near in zip(self._subject.values(), close, strict=True):
            complete = union([complete & find.ids for find in chain(term.finds, *near.values())])
        first = [complete, *(complete & source for source in sources[:4])]
        if strictly:
            return first
        return first + sources + [ids for near in close for ids in self._neighbours.holders(near)[:3]]

    def _by_name(self, ids: Array, vectors: Array) -> tuple[Array, Array]:
        """Each name's closeness to the first vector, and that of its nearest word to each of the others."""
        names = self._mirror.names
        phrases, rows = np.unique(names.phrase_of(ids), return_inverse=True)
        split = [dict.fromkeys(phrase.split() or [""]) for phrase in names.phrases.of(phrases)]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(chain(*split)))}
        closeness = self._lexicon.closeness(list(numbers), vectors)
        for word, near in zip(numbers, closeness.max(axis=1) > RELATED, strict=True):
            if near and self._neighbours.misleads(word):
                closeness[numbers[word]] = 0
        lengths = np.array(list(map(len, split)))
        flat, starts = closeness[[numbers[word] for word in chain(*split)]], lengths.cumsum() - lengths
        nearest = np.maximum.reduceat(flat, starts)
        # A brown meteor is no less a meteor.
        counts = np.array([word not in ATTRIBUTES for word in chain(*split)]) | (flat[:, 0] > RELATED)
        overall = (
            np.add.reduceat(flat[:, 0] * counts, starts)
            / np.add.reduceat(counts * 1, starts).clip(1) ** _DILUTION
        )
        return ((nearest[:, 0] + overall) / 2)[rows], nearest[rows, 1:]

    def _elsewhere(self, ids: Array, related: Near, vector: Array) -> Array:
        """By the nearest word outside the name. One word of a long text, such as an atlas's, says less."""
        scores, members = np.zeros(len(ids)), as_bitmap(ids)
        embedded = self._mirror.embedded
        for finds, closeness in zip(
            related.values(), self._lexicon.closeness(list(related), vector[None]), strict=True
        ):
            for find in finds:
                # A folder is shared by many, so a chance likeness to it would bring them all.
                if find.loss == IN_NAME or (find.loss == IN_PATH and closeness < CLOSE):
                    continue
                if (some := as_array(members & find.ids)).size:
                    worth = closeness * _WORTH_OF_PLACE[find.loss]
                    if find.loss == IN_EMBEDDED:
                        worth = worth * np.minimum(
                            1, (30 / embedded.texts.lengths(embedded.column[some])) ** 0.15
                        )
                    there = ids.searchsorted(some)
                    scores[there] = np.maximum(scores[there], worth)
        return scores

    def _covered(self, ids: Array, by_word: Array) -> Array:
        """For each asset and word of the query: its nearest word, or the word itself wherever it is."""
        covered = by_word.clip(0, _LITERAL)
        for column, term in zip(covered.T, self._subject.values(), strict=True):
            for find in term.finds:
                there = positions(ids, find.ids)
                column[there] = np.maximum(column[there], _LITERAL * (1 - find.loss / 30))
        return covered
