"""What a query means: as a whole, and word by word."""

import re

import numpy as np

from assetkeep_daemon.search.lexicon import Idea, Lexicon
from assetkeep_daemon.search.matching import Term
from assetkeep_daemon.search.neighbours import RELATED
from assetkeep_daemon.search.postings import Array
from assetkeep_daemon.search.vectors import unit

MOST_TERMS = 6
_RARE_WORD_DOUBT, _UNKNOWN_WORD_DOUBT = 0.1, 0.24
_DEFINITION_WEIGHT, _HEAD_WEIGHT, _SETTING_WEIGHT = 0.8, 0.4, 0.5
_SETTING = re.compile(r" (?:for|to|from|in|on|with|at|that|which|when|near|under) ")


def names_no_thing(terms: list[Term]) -> bool:
    """In "something to sit on", a file that says "sit" is not what is wanted."""
    return any(term.word.text in ("something", "anything", "somewhere") for term in terms)


class Question:
    def __init__(self, lexicon: Lexicon, terms: list[Term]) -> None:
        self._lexicon = lexicon
        said = [(term, self._as_meant(term)) for term in terms if not term.word.kind]
        if any(not term.finds and self._is_gibberish(text) for term, text in said):
            said = [(term, text) for term, text in said if term.finds or lexicon.is_english(text)]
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

    def narrowly(self) -> list[Idea]:
        """The whole and then each word, by the model alone."""
        each = self._word_vectors(self._lexicon.ask(list(self.terms)))
        return [Idea(vector, {}) for vector in (unit(each.sum(axis=0)), *each)]

    def broadly(self) -> list[Idea]:
        """The whole and then each word, as a sentence and with the dictionary's help."""
        lexicon, words = self._lexicon, list(self.terms)
        views = [self._sentence, " ".join(words), " ".join(self._wanted)]
        texts = list(dict.fromkeys(views + words))
        vectors = dict(zip(texts, lexicon.ask(texts), strict=True))
        relatives: dict[str, dict[str, float]] = {text: {} for text in texts}
        for text in texts:
            if entry := lexicon.thesaurus.look_up(text):
                relatives[text] = {
                    word: near for word, near in entry.relatives(lexicon.rows).items() if word not in words
                }
                if not lexicon.network.knows(text):
                    (defined,) = lexicon.ask([f"{text}: {entry.definition}"])
                    vectors[text] = unit(vectors[text] + _DEFINITION_WEIGHT * defined)
        for word, term in self.terms.items():
            # It may be another spelling, so the model is left to judge it, however alike it looks.
            if term.guess in lexicon.rows and not term.guess.startswith(word):
                relatives[word].setdefault(term.guess, 0)
        # A phrase that the dictionary lacks is most like its last word: a wooden box is a box.
        of_whole = {word: near * _HEAD_WEIGHT for word, near in relatives[self._wanted[-1]].items()}
        of_whole |= relatives[views[1]] | relatives[views[0]]
        whole = unit(np.sum([vectors[view] for view in views], axis=0))
        each = self._word_vectors(np.array([vectors[word] for word in words]))
        return [Idea(whole, of_whole), *map(Idea, each, map(relatives.__getitem__, words))]

    def _word_vectors(self, asked: Array) -> Array:
        return unit(asked + self._lexicon.sums(list(self.terms)))

    def _as_meant(self, term: Term) -> str:
        """A misspelt word means what it was corrected to."""
        return term.guess if term.guess and not self._lexicon.is_english(term.word.text) else term.word.text

    def _seems_real(self, word: str) -> bool:
        """No dictionary has "lightsaber", but it has both halves."""
        lexicon = self._lexicon
        if len(lexicon.network.pieces(word)) < 3 or lexicon.is_english(word):
            return True
        cuts = [cut for cut in range(3, len(word) - 2) if lexicon.network.knows(word[:cut])]
        return any(lexicon.thesaurus.look_up(word[cut:]) for cut in cuts)

    def _is_gibberish(self, word: str) -> bool:
        """Rare words break into a few long pieces, and nonsense into many short ones."""
        pieces = len(self._lexicon.network.pieces(word))
        in_crumbs = pieces >= 3 and len(word) / pieces < (2.2 if pieces == 3 else 2.6)
        return in_crumbs and not self._lexicon.is_english(word)
