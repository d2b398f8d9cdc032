"""File names, each kept as a stem and a suffix that many files share."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.registry import BY_EXTENSION, UNKNOWN
from assetkeep_daemon.search.postings import Array, Interned, TextField, grown
from assetkeep_daemon.search.words import folded, spaced

# Numbers, lone letters, compass points and engines' prefixes tell the members of a series apart, and no more.
_SERIAL = re.compile(r"(?<![^ \0])(?:\d+|[a-z]|[ns][ew]|sm|sk|mi|bp|lod)(?![^ \0])")
_EARLY_IN_SERIES = {"0": 0, "1": 0, "a": 0, "ne": 0, "2": 1, "b": 1, "3": 2, "c": 2}
_ABOUT_THE_PACK = re.compile(
    r"\b(?:previews?|samples?|screenshots?|thumbnails?|thumb|cover|contents|overview|licen[cs]e|readme|credits)\b"
)
WORD_COST = 4
_LATE_IN_SERIES_COST = 6
_ABOUT_THE_PACK_COST = 40


def split_name(name: str) -> tuple[str, str]:
    """The suffix is both extensions of `barrel.gltf.glb` and of `barrel.png.import`."""
    stem, _, extension = name.rpartition(".")
    if not stem:
        return name, ""
    if "." in stem:
        shorter, _, before = stem.rpartition(".")
        inner, outer = BY_EXTENSION.get(before.lower()), BY_EXTENSION.get(extension.lower(), UNKNOWN)
        if shorter and inner and (inner.file_type == outer.file_type or Trait.SUPPORT in outer.traits):
            stem = shorter
    return stem, name[len(stem) :]


class Names:
    def __init__(self) -> None:
        self.stems = TextField()
        self.suffixes = Interned()
        self.suffix: Array = np.zeros(1, np.uint32)
        self.phrases = Interned()
        """Stems without their serial marks: what is embedded, and what makes files near-identical."""
        # These have a row for each stem.
        self.phrase: Array = np.zeros(1, np.uint32)
        self.spelling: Array = np.zeros(1, np.uint64)
        self.cost: Array = np.zeros(1, np.uint8)
        self._starts: Array = np.zeros(2, np.uint32)
        self._folded = bytearray(b"/")
        self._starts[1] = 1
        self._sorted: Array = np.zeros(1, np.uint32)
        self._rank: Array = np.zeros(1, np.uint32)

    def assign(self, ids: Array, names: Sequence[str]) -> Iterable[str]:
        """Returns their words."""
        stems, suffixes = zip(*map(split_name, names), strict=True) if names else ((), ())
        known = len(self.stems.texts)
        words = self.stems.assign(ids, stems)
        self.suffix = grown(self.suffix, len(self.stems.column))
        self.suffix[ids] = self.suffixes.number(suffixes)
        if len(self.stems.texts) > known:
            self._describe(known)
        return words

    def sort_keys(self, ids: Array) -> Array:
        self.settle()
        suffixes = np.unique([folded(suffix) for suffix in self.suffixes.texts], return_inverse=True)[1]
        # Narrow keys are much quicker to select from.
        width = np.min_scalar_type(len(self._rank) * len(suffixes) + 0xFFFF)
        keys: Array = self._rank.astype(width, copy=False).take(self.stems.column.take(ids))
        keys *= len(suffixes)
        keys += suffixes.astype(width).take(self.suffix.take(ids))
        return keys

    def settle(self) -> None:
        """Gives new stems their places in the alphabet. An import does not wait for this."""
        texts = self.stems.texts.texts
        if len(self._sorted) == len(texts):
            return

        def key(stem: int) -> str:
            return folded(texts[stem]) + "."

        if len(texts) > len(self._sorted) * 1.1:
            self._sorted = np.array(sorted(range(len(texts)), key=key), np.uint32)
        else:
            new = sorted(range(len(self._sorted), len(texts)), key=key)
            places = [bisect(self._sorted.data, key(stem), key=key) for stem in new]
            self._sorted = np.insert(self._sorted, places, new)
        spellings = self.spelling[self._sorted]
        self._rank = np.zeros(len(texts), np.uint32)
        self._rank[self._sorted[1:]] = np.cumsum(spellings[1:] != spellings[:-1])

    def containing(self, ids: Array, part: str) -> Array:
        """Those of `ids` that have `part` in their names."""
        part = folded(part)
        if "/" in part:
            return ids[:0]
        suffixes = [folded(suffix) for suffix in self.suffixes.texts]
        stems = self.stems.column.take(ids)
        found = self._stems_with(part).take(stems)
        if any(inside := [part in suffix for suffix in suffixes]):
            found |= np.take(inside, self.suffix.take(ids))
        for dot in [place for place, letter in enumerate(part) if letter == "." and place]:
            if any(follows := [suffix.startswith(part[dot:]) for suffix in suffixes]):
                found |= self._stems_with(part[:dot] + "/").take(stems) & np.take(
                    follows, self.suffix.take(ids)
                )
        return ids.compress(found)

    def _stems_with(self, part: str) -> Array:
        wanted, text = part.encode(errors="replace"), np.frombuffer(self._folded, np.uint8)
        starts = self._starts[: len(self.stems.texts)]
        begins = text == wanted[0]
        if len(wanted) > 1:
            begins[:-1] &= text[1:] == wanted[1]
        places = np.flatnonzero(begins)
        for step, byte in enumerate(wanted[2:], 2):
            places = places[text.take(places + step, mode="clip") == byte]
        found = np.zeros(len(starts), bool)
        found[starts.searchsorted(places.astype(np.uint32), side="right") - 1] = True
        return found

    def _describe(self, first: int) -> None:
        stems = self.stems.texts.texts[first:]
        end = first + len(stems)
        lines = spaced(stems)
        phrases = [" ".join(line.split()) for line in _SERIAL.sub("", "\0".join(lines)).split("\0")]
        spellings = [folded(stem).encode() + b"/" for stem in stems]
        self.phrase, self.spelling, self.cost = (
            grown(c, end) for c in (self.phrase, self.spelling, self.cost)
        )
        self.phrase[first:end] = self.phrases.number(phrases)
        self.spelling[first:end] = list(map(xxh3_64_intdigest, spellings))
        self.cost[first:end] = list(map(_cost, lines, phrases))
        self._starts = grown(self._starts, end + 1)
        self._starts[first + 1 : end + 1] = len(self._folded) + np.cumsum(list(map(len, spellings)))
        self._folded += b"".join(spellings)


def _cost(line: str, phrase: str) -> int:
    """How far down among equal hits a name goes: the more else it says, the further."""
    cost = WORD_COST * min(phrase.count(" "), 12)
    last = line.rstrip().rpartition(" ")[2]
    if not phrase or last != phrase.rpartition(" ")[2]:
        cost += 1 + _EARLY_IN_SERIES.get(last, _LATE_IN_SERIES_COST)
    return cost + _ABOUT_THE_PACK_COST if _ABOUT_THE_PACK.search(phrase) else cost
