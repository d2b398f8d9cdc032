"""File names, each kept as a stem and a suffix that many files share."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import get_args
from zlib import crc32

import numpy as np

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.registry import BY_EXTENSION, UNKNOWN
from assetkeep_daemon.search.postings import Array, grown
from assetkeep_daemon.search.texts import Interned, TextField, Texts, hashes_of
from assetkeep_daemon.search.words import folded, spaced
from assetkeep_shared.operations.shapes import Colour

# Numbers, lone letters, compass points and engines' prefixes tell the members of a series apart, and no more.
_SERIAL = re.compile(r"(?<![^ \0])(?:\d+|[a-z]|[ns][ew]|sm|sk|mi|bp|lod)(?![^ \0])")
_EARLY_IN_SERIES = {"0": 0, "1": 0, "a": 0, "ne": 0, "2": 1, "b": 1, "3": 2, "c": 2}
_ABOUT_THE_PACK = frozenset(
    "preview previews sample samples screenshot thumbnail overview licence license readme credits".split()  # noqa: SIM905
)
ATTRIBUTES = frozenset(
    """gray dark tiny small medium med big large huge tall short long wide narrow thin thick
    old new simple default basic""".split()  # noqa: SIM905
).union(get_args(Colour))
"""Words that do not make a name another thing's. Each costs half what any other word does."""
_WORD_COST = 4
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
        """Stems without their serial marks: files that share one are near-identical."""
        self.thing: Array = np.zeros(1, np.uint32)
        """For each phrase, the key of the word that most likely says what it is."""
        self._wordiness: Array = np.zeros(1, np.uint8)
        # These have a row for each stem.
        self.phrase: Array = np.zeros(1, np.uint32)
        self.spelling: Array = np.zeros(1, np.uint64)
        self.cost: Array = np.zeros(1, np.uint8)
        self._folded = Texts()
        self._alphabet: tuple[Array, Array] = np.zeros(1, np.uint32), np.zeros(1, np.uint32)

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
        ranks = self.ranks()
        suffixes = np.unique([folded(suffix) for suffix in self.suffixes.all()], return_inverse=True)[1]
        # Narrow keys are much quicker to select from.
        width = np.min_scalar_type(len(ranks) * len(suffixes) + 0xFFFF)
        keys: Array = ranks.astype(width, copy=False).take(self.stems.column.take(ids))
        keys *= len(suffixes)
        keys += suffixes.astype(width).take(self.suffix.take(ids))
        return keys

    def ranks(self) -> Array:
        """The place of each stem in the alphabet. New ones get theirs here, so an import never waits."""
        texts, (order, ranks) = self._folded, self._alphabet
        if len(order) == len(texts):
            return ranks
        keys = [text + "." for text in texts.of(np.arange(len(order), len(texts)))]
        new = sorted(range(len(keys)), key=keys.__getitem__)
        if len(new) * 30 < len(order):
            places = [bisect(order.data, keys[one], key=lambda stem: texts[stem] + ".") for one in new]
            order = np.insert(order, places, np.add(new, len(order)))
        else:
            # Two sorted runs, which sorting only has to merge.
            keys = [text + "." for text in texts.of(order)] + [keys[one] for one in new]
            order = np.append(order, np.add(new, len(order))).astype(np.uint32)
            order = order[sorted(range(len(keys)), key=keys.__getitem__)]
        spellings = self.spelling[order]
        ranks = np.zeros(len(texts), np.uint32)
        ranks[order[1:]] = np.cumsum(spellings[1:] != spellings[:-1])
        self._alphabet = order, ranks
        return ranks

    def phrase_of(self, ids: Array) -> Array:
        return self.phrase.take(self.stems.column.take(ids))

    def containing(self, ids: Array, part: str) -> Array:
        """Those of `ids` that have `part` in their names."""
        part, stems = folded(part), self.stems.column.take(ids)
        suffixes = list(map(folded, self.suffixes.all()))
        found = self._folded.having(part).take(stems)
        if any(inside := [part in suffix for suffix in suffixes]):
            found |= np.take(inside, self.suffix.take(ids))
        for dot in [place for place, letter in enumerate(part) if letter == "." and place]:
            if any(follows := [suffix.startswith(part[dot:]) for suffix in suffixes]):
                leads = self._folded.having(part[:dot], at_end=True)
                found |= leads.take(stems) & np.take(follows, self.suffix.take(ids))
        return ids.compress(found)

    def _describe(self, first: int) -> None:
        end = len(self.stems.texts)
        stems = self.stems.texts.of(np.arange(first, end))
        lines = spaced(stems)
        phrases = [" ".join(line.split()) for line in _SERIAL.sub("", "\0".join(lines)).split("\0")]
        spellings = list(map(folded, stems))
        self._folded.extend(spellings)
        self.phrase, self.spelling, self.cost = (
            grown(column, end) for column in (self.phrase, self.spelling, self.cost)
        )
        known = len(self.phrases)
        self.phrase[first:end] = numbers = self.phrases.number(phrases)
        self._describe_phrases(known)
        self.spelling[first:end] = hashes_of(spellings)
        self.cost[first:end] = self._wordiness[numbers] + list(map(_lateness, lines, phrases))

    def _describe_phrases(self, first: int) -> None:
        end = len(self.phrases)
        self.thing, self._wordiness = grown(self.thing, end), grown(self._wordiness, end)
        things, costs = [], []
        for words in map(str.split, self.phrases.of(np.arange(first, end))):
            others = [word for word in words if word not in ATTRIBUTES] or words[:1]
            things.append(word_key(others[0]))
            cost = min((len(set(others)) + len(set(words)) - 2) * _WORD_COST // 2, 12 * _WORD_COST)
            costs.append(cost if _ABOUT_THE_PACK.isdisjoint(words) else cost + _ABOUT_THE_PACK_COST)
        self.thing[first:end], self._wordiness[first:end] = things, costs


def word_key(word: str) -> int:
    return crc32(word.encode())


def _lateness(line: str, phrase: str) -> int:
    last = line.rstrip().rpartition(" ")[2]
    if phrase and phrase.rpartition(" ")[2] == last:
        return 0
    return 1 + _EARLY_IN_SERIES.get(last, _WORD_COST * min(len(last), 3))
