"""What a query means: as a whole, and word by word."""

import re

import numpy as np

from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.matching import Term
from assetkeep_daemon.search.neighbours import RELATED
from assetkeep_daemon.search.postings import Array
from assetkeep_daemon.search.vectors import unit

MOST_TERMS = 6
_RARE_WORD_DOUBT, _UNKNOWN_WORD_DOUBT = 0.1, 0.24
_SETTING_WEIGHT = 0.5
_SETTING = re.compile(r" (?:for|to|from|in|on|with|at|that|which|when|near|under) ")


def names_no_thing(terms: list[Term]) -> bool:
    """In "something to sit on", a file that says "sit" is not what is wanted."""
    return any(term.word.text in ("something", "anything", "somewhere") for term in terms)


class Question:
    def __init__(self, lexicon: Lexicon, terms: list[Term]) -> None:
        self._lexicon = lexicon
        said = [(term, self._as_meant(term)) for term in terms if not term.word.kind]
        if any(not term.finds and self._is_gibberish(text) for term, text in said):
            said = [(term, text) for term, text in said if term.finds or lexicon.network.knows(text)]
        self._sentence = " ".join(text for _, text in said)
        self.terms = dict([(text, term) for term, text in said if term.word.needed][:MOST_TERMS])
        # In "a light for my dungeon" the thing wanted comes first, and the rest is its setting.
        before_setting = _SETTING.split(self._sentence)[0].split()
        self._wanted = [word for word in before_setting if word in self.terms] or list(self.terms)
        self.weights = [1 if word in self._wanted else _SETTING_WEIGHT for word in self.terms]

    def least_closeness(self) -> float:
        """Chance likenesses are stronger for a rare word, and strongest for one that may be made up."""
        lexicon = self._lexicon
        if any(map(lexicon.network.knows, self.terms)):
            return RELATED
        return RELATED + (_RARE_WORD_DOUBT if any(map(self._seems_real, self.terms)) else _UNKNOWN_WORD_DOUBT)

    def narrowly(self) -> Array:
        """A vector for the whole, made of its words alone, and then one for each word."""
        each = self._word_vectors(self._lexicon.ask(list(self.terms)))
        return np.vstack([unit(each.sum(axis=0)), each])

    def broadly(self) -> Array:
        """A vector for the whole, read as a sentence, and then one for each word."""
        words = list(self.terms)
        views = [self._sentence, " ".join(words), " ".join(self._wanted)]
        texts = list(dict.fromkeys(views + words))
        vectors = dict(zip(texts, self._lexicon.ask(texts), strict=True))
        whole = unit(np.sum([vectors[view] for view in views], axis=0))
        return np.vstack([whole, self._word_vectors(np.array([vectors[word] for word in words]))])

    def _word_vectors(self, asked: Array) -> Array:
        return unit(asked + self._lexicon.sums(list(self.terms)))

    def _as_meant(self, term: Term) -> str:
        """A misspelt word means what it was corrected to."""
        typed = term.word.text
        return term.guess if term.guess and not self._lexicon.network.knows(typed) else typed

    def _seems_real(self, word: str) -> bool:
        """The model has no token for "lightsaber", but it has one for each half."""
        network = self._lexicon.network
        halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
        return len(network.pieces(word)) < 3 or any(all(map(network.knows, both)) for both in halves)

    def _is_gibberish(self, word: str) -> bool:
        """Rare words break into a few long pieces, and nonsense into many short ones."""
        pieces = len(self._lexicon.network.pieces(word))
        return pieces >= 3 and len(word) / pieces < (2.2 if pieces == 3 else 2.6)
