"""Splitting text into words, and the other forms that an English word takes."""

import re
import unicodedata
from collections.abc import Sequence

# Scripts that are written without spaces are matched a character at a time.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LOWER = f"[^\\W\\d_A-Z{_UNSPACED}]"
_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|\0|[A-Z]+(?![a-z])|[1-9][0-9]*|0(?![0-9])")
_ANY_WORD = re.compile(
    rf"[A-Z]?{_LOWER}+|\0|[A-Z]+(?!{_LOWER})|(?!0\d)\d+|[{_UNSPACED}]|[\U0001f300-\U0001faff]"
)
_ACCENT = re.compile("[\u0300-\u036f]")
_UNACCENTED = str.maketrans("øØłŁđĐı", "oOlLdDi") | str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
)

_IRREGULAR = (
    "man men, woman women, child children, person people, foot feet, tooth teeth, mouse mice, goose geese, "
    "ox oxen, cactus cacti, fungus fungi, vertex vertices, wood wooden, gold golden, wool woollen woolen, "
    "earth earthen, oak oaken, silk silken, break broken, freeze frozen, fall fallen, hide hidden, "
    "burn burnt, light lit, throw thrown, die dying, grey gray, axe ax, tyre tire, doughnut donut, "
    "plough plow, disc disk, jewellery jewelry, aluminium aluminum, mould mold, moustache mustache, "
    "sceptre scepter, kerb curb, artefact artifact"
)
_KIN = {word: family.split() for family in _IRREGULAR.split(", ") for word in family.split()}
_BRITISH = (
    ("our", "or"),
    ("oured", "ored"),
    ("tre", "ter"),
    ("bre", "ber"),
    ("ence", "ense"),
    ("ogue", "og"),
)
_SPELLINGS = _BRITISH + tuple((american, british) for british, american in _BRITISH)
_SPELT_TWO_WAYS = tuple(ending for ending, _ in _SPELLINGS)
_SHORT_SYLLABLE = re.compile("(?:^|[^aeiou])[aeiou][^aeiouwxy]$")
_VERB_ENDING = re.compile("(.*[aeiouy].*)(?:ing|(?<!e)ed)")


def spaced(texts: Sequence[str]) -> list[str]:
    """Each text as lower-case words with spaces around them, without accents or leading zeros."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", " ") for text in texts)
    return " ".join(_tokens(joined)).casefold().split("\0") if texts else []


def words_of(text: str) -> list[str]:
    return spaced([text])[0].split()


def folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).casefold()


def singulars(word: str) -> list[str]:
    """What `word` may be the plural of."""
    if len(word) < 4 or word[-1] != "s" or word.endswith("ss"):
        return []
    found = [word[:-1]]
    if word.endswith(("sses", "uses", "xes", "zes", "ches", "shes")) or (
        word.endswith("oes") and len(word) > 5
    ):
        found.append(word[:-2])
    elif word.endswith("ies"):
        found.append(word[:-3] + "y")
    elif word.endswith("ves"):
        found += [word[:-3] + "f", word[:-3] + "fe"] if word[-4] in "lair" else []
    return found


def infinitives(word: str) -> tuple[str, ...]:
    """What `word` may be a tense of. "Staring" is not of "star", which would double its r."""
    if not (word.endswith(("ing", "ed")) and (verb := _VERB_ENDING.fullmatch(word))):
        return ()
    root = verb[1]
    if len(root) > 3 and root[-1] == root[-2]:
        return root, root[:-1]
    if len(root) < 5 and root[0] not in "aeiou" and _SHORT_SYLLABLE.search(root):
        return (root + "e",)
    return root, root + "e"


def same_words(word: str) -> set[str]:
    """The word in either number and either spelling. Most of these guesses are in no vocabulary."""
    if len(word) < 2 or word.isdigit():
        return {word}
    found = {word, *singulars(word)}
    for one in [one for one in found if len(one) > 4 and one.endswith(_SPELT_TWO_WAYS)]:
        found.update(one.removesuffix(old) + new for old, new in _SPELLINGS if one.endswith(old))
    for one in [one for one in found if len(one) > 2]:
        found.update(_plurals(one))
    return found


def other_forms(word: str) -> set[str]:
    """Its tenses and irregular relatives: open and opening, wood and wooden."""
    found: set[str] = set()
    for base in (word, *singulars(word), *infinitives(word)):
        if len(base) > 2:
            found.update((base, base + "s", *_tenses(base)))
        for kin in _KIN.get(base, ()):
            found.update((kin, *_plurals(kin)))
    return found


def _tokens(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).translate(_UNACCENTED)
    return _ANY_WORD.findall(unicodedata.normalize("NFC", bare))


def _plurals(word: str) -> tuple[str, ...]:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return (word + "es",)
    if word[-1] == "y":
        return word + "s", word[:-1] + "ies"
    if word[-1] == "o" and len(word) > 3:
        return word + "s", word + "es"
    if word.endswith(("lf", "af", "ief", "rf", "ife")):
        return word + "s", word.removesuffix("e")[:-1] + "ves"
    return (word + "s",)


def _tenses(base: str) -> list[str]:
    roots = [base.removesuffix("e")]
    if _SHORT_SYLLABLE.search(base):
        roots = [base + base[-1]] + (roots if len(base) > 4 or base[0] in "aeiou" else [])
    return [root + ending for root in roots if len(root) > 2 for ending in ("ing", "ed")]
