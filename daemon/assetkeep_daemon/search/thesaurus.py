"""What the dictionary says of a word. It knows the rare ones, which a small model only guesses at."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from assetkeep_daemon.search.query import FILLER
from assetkeep_daemon.search.wordnet import BROADER, NARROWER, Sense, WordNet
from assetkeep_daemon.search.words import infinitives, singulars, words_of

# How near each kind of relative is, from 0 to 1.
_SYNONYM, _BROADER, _NARROWER, _SIBLING, _IN_DEFINITION = 0.5, 0.25, 0.35, 0.12, 0.15
# What is left of that for each commoner sense of the word or of its relative, and for a sense of no thing.
_LATER_SENSE, _LATER_SENSE_OF_RELATIVE, _ABSTRACT = 0.7, 0.9, 0.5
_THINGS = {5, 6, 8, 11, 13, 17, 18, 19, 20, 27}
"""Animals, artefacts, the body, events, food, natural objects, people, phenomena, plants and substances."""
_MOST_SENSES, _MOST_LINKS, _MOST_SIBLINGS, _DEFINING_WORDS = 5, 60, 25, 12


class Entry(NamedTuple):
    part: WordNet
    senses: list[tuple[float, Sense]]
    """The likeliest to be an asset first, which has a weight of 1."""

    @property
    def definition(self) -> str:
        return " ".join(self.senses[0][1].definition.split()[:_DEFINING_WORDS])

    def relatives(self, among: Container[str]) -> dict[str, float]:
        found: dict[str, float] = {}
        for weight, sense in self.senses:
            for word, nearness in (*self._linked_words(sense, among), *_defining_words(sense)):
                for form in _forms(word, among):
                    found[form] = max(found.get(form, 0), weight * nearness)
        return found

    def _linked_words(self, sense: Sense, among: Container[str]) -> Iterator[tuple[str, float]]:
        part = self.part
        broader = part.linked([sense], BROADER, _MOST_LINKS)
        for nearness, others in (
            (_SYNONYM, [sense]),
            (_BROADER, broader),
            (_NARROWER, part.linked([sense], NARROWER, _MOST_LINKS)),
            (_SIBLING, part.linked(broader, NARROWER, _MOST_SIBLINGS)),
        ):
            numbers = {word.lower(): other.number for other in others for word in other.words}
            for word, all_its in part.sense_numbers(word for word in numbers if _forms(word, among)).items():
                yield word, nearness * _LATER_SENSE_OF_RELATIVE ** min(4, all_its.index(numbers[word]))


class Thesaurus:
    def __init__(self) -> None:
        self._parts = [WordNet(part) for part in ("noun", "verb", "adj")]

    def look_up(self, phrase: str) -> Entry | None:
        """As a noun if it is one. Names are left out, since many a slip spells one."""
        forms = [phrase, *singulars(phrase), *infinitives(phrase)]
        spellings = dict.fromkeys(
            form.replace(" ", joint, 1).replace(" ", "_") for form in forms for joint in ("_", "-", "")
        )
        for part in self._parts:
            weighted = [
                (_LATER_SENSE**place * (1 if sense.topic in _THINGS else _ABSTRACT), sense)
                for word, numbers in part.sense_numbers(spellings).items()
                for place, sense in enumerate(part.senses(numbers[:_MOST_SENSES]))
                if word.capitalize() not in sense.words
            ]
            if weighted := sorted(weighted, reverse=True)[:_MOST_SENSES]:
                return Entry(part, [(weight / weighted[0][0], sense) for weight, sense in weighted])
        return None


def _defining_words(sense: Sense) -> Iterator[tuple[str, float]]:
    """The first say most: a bazooka is "a portable rocket launcher used by infantrymen"."""
    words = [word for word in words_of(sense.definition) if word not in FILLER]
    return ((word, _IN_DEFINITION * 0.9**place) for place, word in enumerate(words))


def _forms(word: str, among: Container[str]) -> list[str]:
    joined = word.replace("_", "").replace("-", "")
    return [form for form in (joined, joined + "s") if form in among]
