"""Assets whose words mean what a query means."""

import re
from itertools import chain, islice

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.matching import (
    IN_EMBEDDED,
    IN_NAME,
    IN_NOTES,
    IN_PATH,
    IN_TAG,
    Find,
    Matcher,
    Term,
)
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, page_of, positions, union
from assetkeep_daemon.search.vectors import unit

# Cosines. Words that have nothing to do with each other stay below about 0.25.
RELATED, CLOSE = 0.3, 0.42
_RARE_WORD_DOUBT = 0.05
_WORTH_OF_PLACE = {IN_NAME: 1.0, IN_TAG: 0.95, IN_NOTES: 0.85, IN_EMBEDDED: 0.7, IN_PATH: 0.75}
_NEIGHBOURS = 16
_MOST_TERMS = 6
_SETTING = re.compile(r" (?:for|to|from|in|on|with|at|that|which|when|near|under) ")


class Meaning:
    """Scores run like cosines: a name that is one word scores that word's closeness to the query."""

    def __init__(self, mirror: Mirror, lexicon: Lexicon, matcher: Matcher, within: BitMap) -> None:
        self._mirror, self._lexicon, self._matcher, self._within = mirror, lexicon, matcher, within

    def of_query(self, terms: list[Term], *, strictly: bool) -> tuple[Array, Array]:
        """Ids and scores. `strictly` keeps only those that have every word, or one close to it."""
        said = [(term, self._as_meant(term)) for term in terms]
        subject = [(term, text) for term, text in said if term.word.needed and not term.word.kind][
            :_MOST_TERMS
        ]
        if not subject or any(self._is_gibberish(text) and not term.finds for term, text in subject):
            return np.zeros(0, np.uint32), np.zeros(0)
        words = [text for _, text in subject]
        sentence = " ".join(text for term, text in said if not term.word.kind)
        # In "a light for my dungeon" the thing wanted comes first, and the rest is its setting.
        wanted = [word for word in _SETTING.split(sentence)[0].split() if word in words] or words
        views = [sentence, " ".join(words), " ".join(wanted)]
        texts = list(dict.fromkeys(words if strictly else views + words))
        asked = dict(zip(texts, self._lexicon.ask(texts), strict=True))
        each = unit(np.array([asked[word] for word in words]) + self._lexicon.sums(words))
        whole = unit(each.sum(axis=0) if strictly else np.sum([asked[view] for view in views], axis=0))
        near = [self._neighbours(one, [word], CLOSE) for one, word in zip(each, words, strict=True)]
        covering = [
            union([term.anywhere, *(find.ids for finds in some.values() for find in finds)])
            for (term, _), some in zip(subject, near, strict=True)
        ]
        complete = BitMap.intersection(self._within, *covering)
        least = RELATED + _RARE_WORD_DOUBT * (not any(map(self._lexicon.network.knows, words)))
        related = self._neighbours(whole, words, least)
        in_names = [{find.loss: find.ids for find in finds}.get(IN_NAME) for finds in related.values()]
        sources = [complete, *(complete & ids for ids in in_names if ids)] if len(words) > 1 else []
        if len(words) == 1 or not strictly:
            found = near[0] if strictly else related
            sources += [union([find.ids for find in finds]) & self._within for finds in found.values()]
        ids = self._candidates(sources)
        scores = self._scores(ids, whole, related, words)
        if len(words) > 1:
            for (term, _), covered in zip(subject, covering, strict=True):
                scores[positions(ids, covered)] += 0.05 / len(words)
                scores[positions(ids, term.anywhere)] += 0.05 / len(words)
            scores[positions(ids, complete)] += 0.05
        return ids, scores

    def named_like(self, phrase: str) -> Array:
        vector = self._lexicon.sums([phrase])[0]
        related = self._neighbours(vector, [], CLOSE) if vector.any() else {}
        return self._candidates(
            [union([find.ids for find in finds]) & self._within for finds in related.values()]
        )

    def _as_meant(self, term: Term) -> str:
        """A misspelt word means what it was corrected to."""
        if term.guess and not self._lexicon.network.knows(term.word.text):
            return term.guess
        return term.word.text

    def _is_gibberish(self, word: str) -> bool:
        pieces = self._lexicon.network.pieces(word)
        return pieces >= 3 and len(word) / pieces < (2.2 if pieces == 3 else 2.6)

    def _only_looks_like(self, word: str, typed: list[str]) -> bool:
        """The model sees an unknown word in pieces, and relates it to any word that shares one."""
        for one in typed:
            if one[:3] == word[:3] and one != word:
                if word.startswith(one):
                    return word[len(one) :] not in ("s", "es") and not self._is_a_word(word[len(one) :])
                knows = self._lexicon.network.knows
                return not (knows(one) and knows(word)) and not (one.startswith(word) and len(word) > 3)
        return False

    def _is_a_word(self, text: str) -> bool:
        return len(text) > 2 and self._lexicon.network.knows(text)

    def _neighbours(self, vector: Array, typed: list[str], least: float) -> dict[str, list[Find]]:
        """The nearest words that some asset within reach has, with where they are."""
        found = (
            (word, finds)
            for word in self._lexicon.nearest(vector, least)
            if not self._only_looks_like(word, typed)
            and (finds := [find for find in self._matcher.finds([word]) if find.ids.intersect(self._within)])
        )
        return dict(islice(found, _NEIGHBOURS))

    def _candidates(self, sources: list[BitMap]) -> Array:
        """The plainest names from each source, and most from the first."""
        chosen = BitMap()
        for place, source in enumerate(sources):
            room = 16 + 160 // (place + 1)
            if len(source) > room:
                leaders = source - self._mirror.variants.followers
                ids = as_array(leaders if len(leaders) > room else source)
                source = as_bitmap(ids[page_of(self._mirror.columns["cost"].take(ids).astype("i4"), 0, room)])
            chosen |= source
        return as_array(chosen)

    def _scores(self, ids: Array, vector: Array, related: dict[str, list[Find]], typed: list[str]) -> Array:
        if not len(ids):
            return np.zeros(0)
        phrases, rows = np.unique(self._mirror.names.phrase_of(ids), return_inverse=True)
        names = [
            list(dict.fromkeys(phrase.split())) or [""] for phrase in self._mirror.names.phrases.of(phrases)
        ]
        words = list(dict.fromkeys(chain(related, *names)))
        closeness = dict(zip(words, self._lexicon.closeness(words, vector).tolist(), strict=True))
        starts = {one[:3] for one in typed}
        closeness |= {word: 0 for word in words if word[:3] in starts and self._only_looks_like(word, typed)}
        each = [[closeness[word] for word in name] for name in names]
        by_name = np.array([(max(some) + sum(some) / len(some) ** 0.85) / 2 for some in each])[rows]
        elsewhere = np.zeros(len(ids))
        members = as_bitmap(ids)
        for word, finds in related.items():
            for find in finds:
                if find.loss != IN_NAME and (some := members & find.ids):
                    there = ids.searchsorted(as_array(some))
                    elsewhere[there] = np.maximum(
                        elsewhere[there], closeness[word] * _WORTH_OF_PLACE[find.loss]
                    )
        scores: Array = np.maximum(by_name, elsewhere) + 0.1 * np.minimum(by_name, elsewhere)
        return scores
