"""What each word of the library means, as a vector.

Words are embedded, and not names: a million files use few more words than ten thousand do, and the sum
of a name's words ranks as well as the name's own vector.
"""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from assetkeep_daemon.search.background import HubModel, remembered
from assetkeep_daemon.search.networks import TextNetwork
from assetkeep_daemon.search.postings import Array, grown
from assetkeep_daemon.search.vectors import Vectors, unit
from assetkeep_daemon.store.vectors import VectorCache

MODEL = HubModel(
    "Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model_quantized.onnx"), "search.semantic_model_folder"
)
MOST_WORDS = 150_000
"""Later ones, in a library of random names, are found by text alone."""

# In this setting a lone word is read as a thing: "trunk" and "club" as an artist means them.
_AS_A_THING = "a photo of a {}"
# A spread of everyday words. Their mean is what all words share, and a word near many of them is a hub,
# which would otherwise turn up for every query.
_EVERYDAY = """
wall floor door roof window house tower bridge road city room table bed lamp box bag cup key book paper cloth
tree grass flower leaf rock sand water fire snow sky cloud hill wood metal glass plastic gold dirt car ship
plane wheel engine machine tool pipe rope sword gun armor bomb man woman child head hand body dog horse bird
fish monster robot food fruit meat coin button icon arrow panel frame line circle square tile block pattern
red blue green white dark light small large long round flat old heavy soft open close hit jump walk run fall
break click music voice noise top side corner base part piece normal default simple level player enemy item
effect magic space war sport shop farm garden kitchen office street castle cave island toy hat shoe clock
""".split()  # noqa: SIM905
_PRONOUNCEABLE = re.compile(r"(?=.*[aeiouy])[a-z]{3,24}")
_WORDS_AT_ONCE = 128
_SHORTLIST = 600


class Lexicon:
    def __init__(
        self, folder: Path, cache: Path, words: list[str], lock: AbstractContextManager[object]
    ) -> None:
        """`words` grows as the library does."""
        self.network = TextNetwork(folder, "model")
        self._cache = VectorCache(cache / "meanings.db", self.network.identity)
        self._source, self._taken, self._lock = words, 0, lock
        asked = self._remembered(_EVERYDAY)
        self._phrase_centre = asked.mean(axis=0)
        self._everyday = unit(asked - self._phrase_centre)
        things = self._as_things(_EVERYDAY)
        self._centre = things.mean(axis=0)
        self._usual_hubness = self._hubness(unit(things - self._centre)).mean()
        self.words: list[str] = []
        self.rows: dict[str, int] = {}
        self._vectors = Vectors(len(self._centre), scale=round(24 * len(self._centre) ** 0.5))
        self._handicaps: Array = np.zeros(0, np.float32)

    @property
    def pending(self) -> int:
        return len(self._source) - self._taken

    def step(self) -> None:
        batch = self._source[self._taken : self._taken + _WORDS_AT_ONCE]
        words = list(filter(self.has_meaning, batch))[: MOST_WORDS - len(self.words)]
        if words:
            vectors = unit(self._as_things(words) - self._centre)
            handicaps = (self._hubness(vectors) - self._usual_hubness) / 2
            rows = np.arange(len(self.words), len(self.words) + len(words))
            with self._lock:
                self._vectors.put(rows, vectors)
                self._handicaps = grown(self._handicaps, rows[-1] + 1)
                self._handicaps[rows] = handicaps
                self.rows.update(zip(words, rows.tolist(), strict=True))
                self.words += words
        self._taken += len(batch)

    def close(self) -> None:
        self._cache.close()

    def has_meaning(self, word: str) -> bool:
        """The model is English, and relates numbers, initials and other scripts to words by chance."""
        short = len(word) > 1 and word.isascii() and word.isalpha() and self.network.knows(word)
        return short or bool(_PRONOUNCEABLE.fullmatch(word))

    def ask(self, texts: Sequence[str]) -> Array:
        vectors = self.network.embed([text if " " in text else _AS_A_THING.format(text) for text in texts])
        return unit(vectors - [self._phrase_centre if " " in text else self._centre for text in texts])

    def sums(self, phrases: Sequence[str]) -> Array:
        """A unit vector for each phrase, or zeros where none of its words has one."""
        rows = [[self.rows[word] for word in phrase.split() if word in self.rows] for phrase in phrases]
        sums = np.zeros((len(phrases), len(self._centre)), np.float32)
        for place in range(max(map(len, rows))):
            longer = [number for number, some in enumerate(rows) if len(some) > place]
            sums[longer] += self._vectors.get(np.array([rows[number][place] for number in longer]))
        return unit(sums)

    def closeness(self, words: Sequence[str], vectors: Array) -> Array:
        """A row for each word and a column for each vector. A word that is not embedded scores 0."""
        rows = np.array([self.rows.get(word, -1) for word in words], np.intp)
        scores = np.zeros((len(rows), len(vectors)), np.float32)
        scores[rows >= 0] = self._scores(rows[rows >= 0], vectors)
        return scores

    def nearest(self, vector: Array, least: float) -> list[str]:
        rows = self._vectors.shortlist(vector, len(self.words), _SHORTLIST)
        scores = self._scores(rows, vector[None])[:, 0]
        order = np.argsort(-scores)[: np.count_nonzero(scores >= least)]
        return [self.words[row] for row in rows[order].tolist()]

    def _scores(self, rows: Array, vectors: Array) -> Array:
        """Cosines, less for a hub."""
        scores: Array = self._vectors.get(rows) @ vectors.T - self._handicaps[rows, None]
        return scores

    def _as_things(self, words: Sequence[str]) -> Array:
        return self._remembered(list(map(_AS_A_THING.format, words)))

    def _remembered(self, texts: Sequence[str]) -> Array:
        """One at a time: a quantised model scales a batch as a whole, so import order would matter."""
        return remembered(
            self._cache, texts, lambda new: np.vstack([self.network.embed([text]) for text in new])
        )

    def _hubness(self, vectors: Array) -> Array:
        nearest: Array = np.sort(vectors @ self._everyday.T, axis=1)[:, -8:-1].mean(axis=1)
        return nearest
