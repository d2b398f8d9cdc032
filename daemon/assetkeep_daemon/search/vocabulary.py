"""Every word that the library has used, filed so that near spellings are quick to find."""

import re
from collections import defaultdict
from collections.abc import Iterable

from assetkeep_daemon.search.words import singulars

LONGEST_WORD = 32
"""A longer one is found only when it is typed exactly."""
SHORTEST_PART, _LONGEST_FRONT = 4, 9
_SAME_SOUNDS = str.maketrans("eiouykqz", "aaaaaccs")


class Vocabulary:
    """Words are never taken out, so look each one up in the postings."""

    def __init__(self) -> None:
        self.known: set[str] = set()
        self.words: list[str] = []
        self._by_start: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._by_end: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._by_tail: dict[str, list[str]] = defaultdict(list)

    def add(self, words: Iterable[str]) -> None:
        for word in words:
            if word in self.known or len(word) > LONGEST_WORD or word.isdigit():
                continue
            self.known.add(word)
            self.words.append(word)
            self._by_start[word[0], len(word)].append(word)
            self._by_end[word[-2:], len(word)].append(word)
            for cut in range(SHORTEST_PART, min(len(word) - SHORTEST_PART, _LONGEST_FRONT) + 1):
                self._by_tail[word[cut:]].append(word)

    def starting(self, prefix: str) -> list[str]:
        longer = (
            self._by_start.get((prefix[0], size), ()) for size in range(len(prefix) + 1, LONGEST_WORD + 1)
        )
        return [word for words in longer for word in words if word.startswith(prefix)]

    def ending(self, tail: str) -> list[str]:
        """Words that may be compounds of another word and this one."""
        return self._by_tail.get(tail, [])

    def near(self, typed: str) -> dict[str, int]:
        """Words within a slip or two of this one, with the number of slips."""
        found: dict[str, int] = {}
        for word in [word for word in (*singulars(typed), typed) if len(word) >= 4]:
            for choice, slips in self._within(word, 1 if len(word) < 6 else 2):
                if slips < 2 or len(word) >= 8 or _sound(choice) == _sound(word):
                    found[choice] = min(slips, found.get(choice, slips))
        return found

    def _within(self, word: str, slips: int) -> list[tuple[str, int]]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        # One slip cannot spoil both ends of a word, and two seldom do.
        choices: list[str] = []
        for size in range(len(word) - slips, len(word) + slips + 1):
            choices += self._by_start.get((word[0], size), ())
            choices += self._by_end.get((word[-2:], size), ())
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return [(choice, int(distance)) for choice, distance, _ in near]


def _sound(word: str) -> str:
    """The same for most words that are spelt by ear: "dolfin", "bycicle", "tomatto"."""
    plain = word.replace("ph", "f").translate(_SAME_SOUNDS)
    return re.sub(r"(.)\1+", r"\1", plain)
