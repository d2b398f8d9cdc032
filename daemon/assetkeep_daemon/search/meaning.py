"""Assets whose words mean what a query means. Scores run like cosines."""

from itertools import chain, combinations

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.matching import IN_EMBEDDED, IN_NAME, IN_NOTES, IN_PATH, IN_TAG, Term
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.names import ATTRIBUTES, word_key
from assetkeep_daemon.search.neighbours import CLOSE, RELATED, Near, Neighbours, plainest
from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, positions, union
from assetkeep_daemon.search.query import FILLER
from assetkeep_daemon.search.question import Question

COST_AS_COSINE = 0.0025
_NARROW_SCOPE_TRUST = 0.04
"""Chance likenesses are weaker among the few assets that filters leave."""
_WORTH_OF_PLACE = {IN_NAME: 1.0, IN_TAG: 0.95, IN_NOTES: 0.85, IN_EMBEDDED: 0.65, IN_PATH: 0.7}
_LITERAL = 0.7
"""The most that one word of a query counts for."""
_ECHO = 0.65
"""The model overrates a word for being in the query: "cup" is nearer "prize cup" than "trophy" is."""
_WORD_BY_WORD, _NEAREST_WORD, _DILUTION = 0.35, 0.7, 0.85


class Meaning:
    def __init__(self, mirror: Mirror, lexicon: Lexicon, terms: list[Term], within: BitMap) -> None:
        self._mirror, self._lexicon, self._within = mirror, lexicon, within
        self._question = Question(lexicon, terms)
        self._terms = list(self._question.terms.values())
        self._neighbours = Neighbours(mirror, lexicon, within, self._question.terms)
        several = len(self._terms) > 1
        self._echoes = {word for term in self._terms for word in term.spellings if several}
        self.things: set[int] = set()
        """The keys of the words that were found to be related."""

    def scores(self, *, strictly: bool) -> dict[int, float]:
        """`strictly` keeps only those that have every word or one close to it, and are named for one."""
        question, names = self._question, self._mirror.names
        if not any(map(self._lexicon.has_meaning, question.terms.keys() - FILLER)):
            return {}
        vectors = question.narrowly() if strictly else question.broadly()
        whole, each = vectors[0], vectors[1:]
        narrowed = len(self._within) * 2 < len(self._mirror.listed)
        least = CLOSE if strictly else question.least_closeness() - _NARROW_SCOPE_TRUST * narrowed
        related = self._neighbours.of(whole, least)
        self.things = set(map(word_key, related))
        ids = as_array(plainest(self._mirror, self._sources(related, each, strictly=strictly)))
        if strictly:
            ids = ids[np.isin(names.thing[names.phrase_of(ids)], list(self.things))]
        if not len(ids):
            return {}
        by_name, by_word = self._by_name(ids, vectors)
        elsewhere = self._elsewhere(ids, related, whole)
        scores = np.maximum(by_name, elsewhere) + 0.1 * np.minimum(by_name, elsewhere)
        if len(each) > 1:
            scores = self._with_coverage(ids, scores, by_word)
        kept = scores - self._mirror.costs(ids) * COST_AS_COSINE >= least * 0.8
        return dict(zip(ids[kept].tolist(), scores[kept].tolist(), strict=True))

    def _sources(self, related: Near, each: Array, *, strictly: bool) -> list[BitMap]:
        """Sets of candidates, the likeliest first: those that have each word or a close one."""
        holders = self._neighbours.holders(related)
        if len(each) == 1:
            return holders
        close = [self._neighbours.of(vector, CLOSE) for vector in each]
        complete = self._within
        for term, near in zip(self._terms, close, strict=True):
            complete = union([complete & find.ids for find in chain(term.finds, *near.values())])
        sources = [complete, *(complete & ids for ids in holders[:4])]
        if not strictly:
            literal = [term.anywhere & self._within for term in self._terms]
            sources += [union([one & other for one, other in combinations(literal, 2)]), *holders]
            sources += [ids for near in close for ids in self._neighbours.holders(near)[:3]]
        return sources

    def _by_name(self, ids: Array, vectors: Array) -> tuple[Array, Array]:
        """Each name's closeness to the first vector, and that of its nearest word to each of the others."""
        names = self._mirror.names
        phrases, rows = np.unique(names.phrase_of(ids), return_inverse=True)
        split = [dict.fromkeys(phrase.split() or [""]) for phrase in names.phrases.of(phrases)]
        lengths = np.array(list(map(len, split)))
        closeness, starts = self._closeness(list(chain(*split)), vectors), lengths.cumsum() - lengths
        nearest = np.maximum.reduceat(closeness, starts)
        # A brown meteor is no less a meteor.
        counts = np.array([word not in ATTRIBUTES for word in chain(*split)]) | (closeness[:, 0] > RELATED)
        total = np.add.reduceat(closeness[:, 0] * counts, starts)
        overall = total / np.add.reduceat(counts * 1, starts).clip(1) ** _DILUTION
        return (overall + _NEAREST_WORD * (nearest[:, 0] - overall))[rows], nearest[rows, 1:]

    def _closeness(self, words: list[str], vectors: Array) -> Array:
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        closeness = self._lexicon.closeness(list(numbers), vectors)
        for word, near in zip(numbers, closeness.max(axis=1) > RELATED, strict=True):
            if word in self._echoes:
                closeness[numbers[word], 0] *= _ECHO
            if near and self._neighbours.misleads(word):
                closeness[numbers[word]] = 0
        return closeness[[numbers[word] for word in words]]

    def _elsewhere(self, ids: Array, related: Near, vector: Array) -> Array:
        """By the nearest word outside the name. One word of a long text, such as an atlas's, says less."""
        scores, members, embedded = np.zeros(len(ids)), as_bitmap(ids), self._mirror.embedded
        words = [word for word in related if word not in self._echoes]
        for word, (closeness,) in zip(words, self._lexicon.closeness(words, vector[None]), strict=True):
            for find in related[word]:
                # A folder is shared by many, so a chance likeness to it would bring them all.
                if find.loss == IN_NAME or (find.loss == IN_PATH and closeness < CLOSE):
                    continue
                if (some := as_array(members & find.ids)).size:
                    worth = closeness * _WORTH_OF_PLACE[find.loss]
                    if find.loss == IN_EMBEDDED:
                        worth *= np.minimum(1, (30 / embedded.texts.lengths(embedded.column[some])) ** 0.15)
                    there = ids.searchsorted(some)
                    scores[there] = np.maximum(scores[there], worth)
        return scores

    def _with_coverage(self, ids: Array, scores: Array, by_word: Array) -> Array:
        """Mixes in how well each word of the query is met: by a near word, or by itself wherever it is."""
        literal = np.zeros_like(by_word)
        for column, term in zip(literal.T, self._terms, strict=True):
            for find in reversed(term.finds):
                column[positions(ids, find.ids)] = _LITERAL * (1 - find.loss / 30)
        covered = np.average(np.maximum(literal, by_word.clip(0, _LITERAL)), 1, self._question.weights)
        mixed = scores + _WORD_BY_WORD * (covered - scores)
        # The props of a dungeon pack suit "dungeon room props", whatever their names.
        lifted: Array = np.maximum(mixed, covered * (np.count_nonzero(literal, axis=1) > 1))
        return lifted
