"""Where each word of a query is found, and how good a find that is."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, get_args

from pyroaring import BitMap

from assetkeep_daemon.search.filters import of_type
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.postings import Postings, union
from assetkeep_daemon.search.query import Query, Word
from assetkeep_daemon.search.words import other_forms, same_words
from assetkeep_shared.operations.finding import Match
from assetkeep_shared.operations.shapes import Colour

# What a hit loses for where a word was found, and for how.
IN_NAME, IN_TAG, IN_NOTES, IN_EMBEDDED, IN_PREVIEW, IN_PATH, NOWHERE = 0, 1, 5, 7, 6, 10, 4
OTHER_FORM, IN_COMPOUND, UNFINISHED, EACH_SLIP = 1, 4, 2, 2

_COLOURS = {colour: colour for colour in get_args(Colour)} | {"gray": "grey", "violet": "purple"}
_FINER_KINDS = {"icon", "sfx", "prefab"}
_COLLECTIONS = ("kit", "pack", "set", "assets", "audio", "sounds", "sprites", "textures", "tiles")
_SHORTEST_PREFIX = 3


class Find(NamedTuple):
    loss: int
    match: Match
    ids: BitMap


@dataclass(slots=True)
class Term:
    word: Word
    finds: list[Find]
    spellings: set[str]
    """The words of the library that it was taken for."""
    guess: str = ""
    """The likeliest of them, where the library lacks the word as typed."""

    def size(self) -> int:
        return sum([len(find.ids) for find in self.finds])

    @property
    def anywhere(self) -> BitMap:
        return union([find.ids for find in self.finds])


class Matcher:
    def __init__(self, mirror: Mirror, visible: BitMap) -> None:
        self._mirror = mirror
        self._visible = visible
        self._fields: tuple[tuple[int, Postings[str]], ...] = (
            (IN_NAME, mirror.names.stems.postings),
            (IN_NOTES, mirror.notes.postings),
            (IN_EMBEDDED, mirror.embedded.postings),
            (IN_PATH, mirror.paths.postings),
        )

    def terms(self, query: Query) -> list[Term]:
        subject = len(query.subject)
        terms = [self._term(word, subject) for word in query.words]
        for size in (2, 3):
            for start in range(len(terms) - size + 1):
                self._join(terms[start : start + size])
        for term in terms:
            if term.word.needed and not any(find.ids.intersect(self._visible) for find in term.finds):
                self._guess(term)
            elif term.word.unfinished:
                self._add(term, self._mirror.vocabulary.starting(term.word.text), UNFINISHED, "prefix")
            term.finds.sort(key=lambda find: find.loss)
        return terms

    def finds(self, words: Collection[str], loss: int = 0, match: Match = "exact") -> list[Find]:
        found = []
        for place, postings in self._fields:
            if sets := [postings[word] for word in words if word in postings]:
                in_folder = place == IN_PATH and match == "exact"
                found.append(Find(loss + place, "folder" if in_folder else match, union(sets)))
        with_word = self._mirror.tags_with_word
        if tags := [tag for word in words if word in with_word for tag in with_word[word]]:
            found.append(Find(loss + IN_TAG, match, self._mirror.facets.tags.any_of(tags)))
        return found

    def _term(self, word: Word, subject: int) -> Term:
        """`subject` is how many words of the query say what is wanted."""
        mirror, text = self._mirror, word.text
        term = Term(word, [], set())
        if not word.needed and not word.kind:
            term.finds = [find for find in self.finds([text]) if find.loss == IN_NAME or len(text) > 3]
            return term
        forms = same_words(text)
        same = self._known(forms) | {text}
        self._add(term, same)
        if word.kind:
            named = union([find.ids for find in term.finds if find.loss <= IN_TAG])
            typed = of_type(mirror, word.kind)
            classed = mirror.facets.classes.any_of(forms & _FINER_KINDS)
            # A sword icon may be any image of a sword, but not every image is an icon.
            rest = typed if subject or forms.isdisjoint(_FINER_KINDS) else classed
            tiers = (named & typed, named, classed, rest)
            term.finds = [Find(loss, "exact", ids) for loss, ids in enumerate(tiers)]
            return term
        self._add(term, self._known(other_forms(text)) - same, OTHER_FORM)
        self._add(term, self._compounds(same), IN_COMPOUND)
        self._split(term)
        # Downloads run their titles together, as in `piratekit`.
        if len(text) > 2 and (titled := mirror.paths.postings.any_of([text + end for end in _COLLECTIONS])):
            term.finds.append(Find(IN_PATH, "folder", titled))
        if text in mirror.by_extension:
            term.finds.append(Find(IN_NOTES, "exact", mirror.by_extension[text]))
        if classes := mirror.facets.classes.keys() & forms:
            term.finds.append(Find(IN_EMBEDDED, "exact", mirror.facets.classes.any_of(classes)))
        if text == "animated":
            term.finds.append(Find(IN_NAME, "exact", mirror.animated))
        if colour := _COLOURS.get(text):
            # On its own, "orange" may well be the fruit.
            match: Match = "meaning" if subject == 1 else "exact"
            loss = IN_PATH + 1 if subject == 1 else IN_PREVIEW
            term.finds.append(Find(loss, match, mirror.by_main_colour[colour]))
            term.finds.append(Find(loss + 2, match, mirror.by_colour[colour]))
        return term

    def _add(self, term: Term, words: Collection[str], loss: int = 0, match: Match = "exact") -> None:
        if words:
            term.finds += self.finds(words, loss, match)
            term.spellings.update(words)

    def _known(self, words: set[str]) -> set[str]:
        return words & self._mirror.vocabulary.known

    def _compounds(self, tails: set[str]) -> list[str]:
        """A longsword is a sword. A swordfish is not, so the front of a compound does not count."""
        in_names = self._mirror.names.stems.postings
        ending = self._mirror.vocabulary.ending
        return [word for tail in tails for word in ending(tail) if word[: -len(tail)] in in_names]

    def _split(self, term: Term) -> None:
        """Finds `rocket_launcher` for "rocketlauncher"."""
        text, known = term.word.text, self._mirror.vocabulary.known
        for cut in range(2, len(text) - 1):
            if text[:cut] in known and (ends := self._known(same_words(text[cut:]))):
                fronts = {find.loss: find.ids for find in self.finds([text[:cut]])}
                for find in self.finds(ends):
                    # Two short words meet by chance in a long text or path.
                    likely = find.loss <= IN_TAG or min(cut, len(text) - cut) > 3
                    if likely and find.loss in fronts and (both := find.ids & fronts[find.loss]):
                        term.finds.append(Find(find.loss, find.match, both))

    def _join(self, terms: list[Term]) -> None:
        """Finds `campfire` for "camp fire", and the class `normal_map` for "normal maps"."""
        if not terms[0].word.needed:
            return
        texts = [term.word.text for term in terms]
        spellings = same_words("".join(texts))
        joined = self._known(spellings)
        classes = self._mirror.facets.classes.any_of([*spellings, "_".join(texts).removesuffix("s")])
        for term in terms:
            self._add(term, joined)
            if classes:
                term.finds.append(Find(IN_EMBEDDED, "exact", classes))

    def _guess(self, term: Term) -> None:
        text, vocabulary = term.word.text, self._mirror.vocabulary
        if len(text) >= _SHORTEST_PREFIX or term.word.unfinished:
            longer = vocabulary.starting(text)
            self._add(term, longer, UNFINISHED, "prefix")
            term.guess = next(filter(self._in_use, sorted(longer, key=lambda word: (len(word), word))), "")
        near = {word: slips for word, slips in vocabulary.near(text).items() if self._in_use(word)}
        fewest = min(near.values(), default=0)
        best = [word for word, slips in near.items() if slips == fewest and not word.startswith(text)]
        for loss, word in sorted((fewest * EACH_SLIP + _unlikeliness(text, word), word) for word in best):
            self._add(term, self._known(same_words(word)), loss, "corrected")
            term.guess = term.guess or word

    def _in_use(self, word: str) -> bool:
        on_assets = any(find.ids.intersect(self._visible) for find in self.finds([word]))
        return on_assets or word in self._mirror.bundle_names.postings


def _unlikeliness(typed: str, meant: str) -> int:
    """People swap, double and drop letters more than they change them, and seldom miss the first."""
    return (typed[0] != meant[0]) * 2 + (set(typed) != set(meant)) + (not set(typed) <= set(meant))
