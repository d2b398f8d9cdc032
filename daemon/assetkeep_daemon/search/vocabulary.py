"""Every word that the library has used, filed so that near spellings are quick to find."""

from collections import defaultdict
from collections.abc import Iterable

from assetkeep_daemon.search.words import singulars

LONGEST_WORD = 32
"""A longer one is found only when it is typed exactly."""
SHORTEST_PART, _LONGEST_FRONT = 4, 9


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
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found: dict[str, int] = {}
        for word in [word for word in (*singulars(typed), typed) if len(word) >= 4]:
            slips = 1 if len(word) < 8 else 2
            # One slip cannot spoil both ends of a word, and two seldom do.
            choices: list[str] = []
            for size in range(len(word) - slips, len(word) + slips + 1):
                choices += self._by_start.get((word[0], size), ())
                choices += self._by_end.get((word[-2:], size), ())
            for choice, distance, _ in process.extract(
                word, choices, scorer=OSA.distance, score_cutoff=slips, limit=None
            ):
                found[choice] = min(int(distance), found.get(choice, slips))
        return found
