"""Many short texts, kept as bytes because a string object takes four times the room."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from assetkeep_daemon.search.postings import Array, Postings, by_number, grown
from assetkeep_daemon.search.words import spaced


class Texts:
    """A list that only grows. It starts with the empty text."""

    def __init__(self) -> None:
        self._data = bytearray(b"\xff")
        self._starts: Array = np.array([0, 1])
        self._count = 1

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> str:
        return self._data[self._starts.item(number) : self._starts.item(number + 1) - 1].decode()

    def all(self) -> list[str]:
        return [text.decode() for text in bytes(self._data).split(b"\xff")[:-1]]

    def of(self, numbers: Array) -> list[str]:
        data, starts, ends = self._data, self._starts[numbers], self._starts[numbers + 1] - 1
        return [data[start:end].decode() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def lengths(self, numbers: Array) -> Array:
        lengths: Array = self._starts[numbers + 1] - self._starts[numbers]
        return lengths

    def extend(self, texts: Sequence[str]) -> None:
        if not texts:
            return
        # No text holds this byte, as UTF-8 never does.
        added = b"\xff".join(map(str.encode, texts)) + b"\xff"
        first, self._count = self._count + 1, self._count + len(texts)
        self._starts = grown(self._starts, self._count + 1)
        ends = np.flatnonzero(np.frombuffer(added, np.uint8) == 0xFF)
        self._starts[first : self._count + 1] = len(self._data) + ends + 1
        self._data += added

    def having(self, part: str, *, at_end: bool = False) -> Array:
        """Whether each text holds `part`, which is not empty."""
        wanted = part.encode(errors="replace") + b"\xff" * at_end
        data, starts = np.frombuffer(self._data, np.uint8), self._starts[: self._count]
        begins = data == wanted[0]
        if len(wanted) == 1:
            return np.logical_or.reduceat(begins, starts)
        begins[:-1] &= data[1:] == wanted[1]
        places = np.flatnonzero(begins)
        for step, byte in enumerate(wanted[2:], 2):
            places = places[data.take(places + step, mode="clip") == byte]
        found = np.zeros(self._count, bool)
        found[starts.searchsorted(places, side="right") - 1] = True
        return found


class Interned(Texts):
    """Each text is there once."""

    def __init__(self) -> None:
        super().__init__()
        self._recent = {"": 0}
        self._hashes: Array = np.zeros(0, np.uint64)
        self._numbers: Array = np.zeros(0, np.uint32)

    def __getstate__(self) -> dict[str, Any]:
        """Whenever a quiet library is saved, recent texts are filed by hash, in a tenth of the room."""
        hashes = np.append(self._hashes, hashes_of(self._recent))
        numbers = np.append(self._numbers, np.fromiter(self._recent.values(), np.uint32))
        self._hashes, places = np.unique(hashes, return_index=True)
        self._numbers, self._recent = numbers[places], {}
        return vars(self)

    def number(self, texts: Sequence[str]) -> Array:
        if not any(texts):
            return np.zeros(len(texts), np.uint32)
        recent = self._recent
        new = [text for text in dict.fromkeys(texts) if text not in recent]
        if len(self._hashes):
            hashes = hashes_of(new)
            places = self._hashes.searchsorted(hashes) % len(self._hashes)
            filed = self._hashes[places] == hashes
            recent.update(zip(compress(new, filed), self._numbers[places[filed]].tolist(), strict=True))
            new = list(compress(new, ~filed))
        recent.update(zip(new, range(len(self), len(self) + len(new)), strict=True))
        self.extend(new)
        return np.fromiter(map(recent.__getitem__, texts), np.uint32, len(texts))


def hashes_of(texts: Iterable[str]) -> Array:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64)


class TextField:
    """One text for each id, and the ids that have each word."""

    def __init__(self) -> None:
        self.texts = Interned()
        self.column: Array = np.zeros(1, np.uint32)
        self.postings: Postings[str] = Postings()

    def assign(self, ids: Array, texts: Sequence[str]) -> Iterable[str]:
        """Returns the words of those that changed."""
        self.column = grown(self.column, int(ids.max(initial=0)) + 1)
        new, old = self.texts.number(texts), self.column[ids]
        changed = new != old
        ids, new, old = ids[changed], new[changed], old[changed]
        self.column[ids] = new
        self.postings.remove(self._by_word(ids, old))
        added = self._by_word(ids, new)
        self.postings.add(added)
        return added

    def _by_word(self, ids: Array, numbers: Array) -> dict[str, list[int]]:
        by_text = by_number(numbers[numbers != 0], ids[numbers != 0])
        lines = spaced(self.texts.of(np.fromiter(by_text, np.intp)))
        by_word: dict[str, list[int]] = defaultdict(list)
        for line, members in zip(lines, by_text.values(), strict=True):
            for word in line.split():
                by_word[word] += members
        return by_word
