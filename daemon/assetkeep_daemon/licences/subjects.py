"""What a passage is about: kinds of file, or works that it names."""

import re
import unicodedata
from collections.abc import Iterator

from assetkeep_daemon.licences.passages import ADDRESS, FILE_NAME

_IMAGES = ("sprite", "texture")
_PICTURED = (*_IMAGES, "model", "material", "video")
_KINDS = {
    r"code|scripts?|software|engine": ("script",),
    r"fonts?|typefaces?": ("font",),
    r"music|songs?|soundtracks?|sounds?|audio|sfx|voices?": ("audio",),
    r"models?|meshes": ("model", "material", "texture"),
    r"sprites?|textures?|images?|icons?|tiles(?:ets?)?|photos?|logos?": _IMAGES,
    r"art(?:works?)?|graphics|visuals": _PICTURED,
    r"assets?|media|content": (*_PICTURED, "audio", "font"),
}
_KIND_WORDS = {re.compile(rf"\b(?:{words})\b", re.IGNORECASE): kinds for words, kinds in _KINDS.items()}
_FILLER = re.compile(
    rf"{'|'.join(_KINDS)}|licen[cs]\w*|\d\w?|a|an|all|and|are|is|the|this|these|those|they|it|its|of|in|under|by|as"
    "|to|for|with|or|other|everything|else|rest|files?|effects?|source|released?|available|provided|distributed"
    "|included|here|pack(?:age)?|project|repo(?:sitory)?|game|terms|see|type|while|but|international|universal"
    "|unported|deed|version|creative|commons|sil|public|domain|dedication|works?|copy|details|txt|md|credits?"
    "|read|me|readme|notice|info|copying|attributions?|use[ds]?"
)
_PHRASE_END = re.compile(r"""\s(?:by|from|is|are|and|under|licen[cs]ed)\s|\s[-–—]\s|["“”`*()\[\]|:,;\n]""")
_PATH = re.compile(r"(?<![\w/.])/?((?:[\w.-]+/)+)(?:\*|(?![\w-]))|`([^`\n]+)`")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def kinds_in(text: str) -> frozenset[str]:
    """File types. Words such as "assets" count only where nothing narrower is named."""
    text = ADDRESS.sub(" ", text)
    named = [kinds for words, kinds in _KIND_WORDS.items() if words.search(text)]
    narrow = [kinds for kinds in named if "audio" not in kinds or len(kinds) == 1]
    return frozenset().union(*(narrow if set(narrow) - {("script",)} else named))


def telling_words(text: str) -> list[str]:
    """Those that could name a particular work."""
    return [word for word in _NOT_A_LETTER.split(text.lower()) if word and not _FILLER.fullmatch(word)]


def key_of(name: str) -> str:
    """The same for `Glass Breaking` and `glass_breaking`."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFC", name).casefold())


def paths_in(text: str) -> Iterator[str]:
    """The names of the files and folders that it gives outright."""
    text = ADDRESS.sub(" ", text)
    for phrase in _PHRASE_END.split(text):
        for found in FILE_NAME.finditer(phrase):
            yield found[0].rpartition(".")[0]
            yield phrase[: found.end()].rpartition("/")[2].rpartition(".")[0]
    for folders, quoted in _PATH.findall(text):
        if folders or ("/" in quoted and "." not in quoted):
            yield (folders or quoted).rstrip("/*").rpartition("/")[2]


def titles_in(text: str) -> Iterator[str]:
    """Each phrase that could be the name of a file or a folder."""
    return (phrase for phrase in _PHRASE_END.split(ADDRESS.sub("|", text)) if telling_words(phrase))


def without_source_words(name: str) -> str:
    """`Rock_01` of `Rock_01-License.txt`."""
    return re.sub(r"(?i)licen[cs]e|read[ _-]?me|credits?|attribution|\.\w+", "", name)
