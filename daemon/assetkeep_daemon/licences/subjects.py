"""What a passage is about: kinds of file, or works that it names."""

import re
import unicodedata
from collections.abc import Iterator
from typing import get_args

from assetkeep_daemon.formats.registry import BY_EXTENSION, format_of
from assetkeep_daemon.sources.packages import is_package
from assetkeep_shared.operations.shapes import FileType

ADDRESS = re.compile(r"\(?(?:https?://|www\.|\b[\w-]{1,60}+\.(?:com|org|net|io|nl)\b)[^\s)]*+\)?")

_IMAGES = ("sprite", "texture")
_PICTURED = (*_IMAGES, "model", "material", "video")
_KINDS = {
    r"code|scripts?|software|engine": ("script",),
    r"fonts?|typefaces?": ("font",),
    r"music|songs?|soundtracks?|sounds?|audio|sfx|voices?": ("audio",),
    r"models?|meshes": ("model", "material", "texture"),
    r"sprites?|textures?|images?|icons?|tiles(?:ets?)?|photos?|logos?": _IMAGES,
    r"art(?:works?)?|graphics|visuals": _PICTURED,
}
_KIND_WORDS = {re.compile(rf"\b(?:{words})\b", re.IGNORECASE): kinds for words, kinds in _KINDS.items()}
_EXCEPTION = re.compile(r"\b(?:except|excluding|other than|apart from)\b(.*?)(?=\b(?:is|are)\b|$)", re.I)
_ALL_ASSETS = re.compile(r"\b(?:assets?|media|content)\b", re.IGNORECASE)
_FILLER = re.compile(
    rf"{'|'.join(_KINDS)}|assets?|media|content|licen[cs]\w*|\d\w?|a|an|all|and|are|is|the|this|these|those|they"
    "|it|its|of|in|under|by|as|to|for|with|or|other|everything|else|rest|files?|effects?|source|released?"
    "|available|provided|distributed|included|here|pack(?:age)?|project|repo(?:sitory)?|game|terms|see|type"
    "|while|but|international|universal|unported|deed|version|creative|commons|sil|public|domain|dedication"
    "|made|created|authors?|works?|copy|details|information|txt|md|credits?|read|me|readme|notice|info|copying|attributions?|use[ds]?"
)
_ASSET_TYPES = (*_PICTURED, "audio", "font")
_EXTENSIONS = "|".join(
    name for name, known in BY_EXTENSION.items() if known.file_type not in ("document", "other") and name[1:]
)
FILE_NAME = re.compile(rf"(?<![\w.-])[\w-][\w.-]{{0,120}}\.(?:{_EXTENSIONS})\b", re.IGNORECASE)
_PATTERN = re.compile(
    rf"(?<![\w.-])([\w-]{{2,120}}+)(\.?)\*[\w*-]{{0,40}}+(\.(?:{_EXTENSIONS}))\b", re.IGNORECASE
)
_PATH_END = re.compile(rf"(?:/\**|\.(?:{_EXTENSIONS}))$", re.IGNORECASE)
_FOLDER = re.compile(r"(?<![\w/.-])[\w./-]{0,200}?([\w-]++)/\**+(?![\w.-])")
_PHRASE_END = re.compile(r"""\s(?:by|from|is|are|and|under|licen[cs]ed)\s|\s[-–—]\s|["“”`*()\[\]|:,;\n]""")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def kinds_in(text: str) -> frozenset[str]:
    """File types. A word such as "assets" counts only where no narrower kind of asset is named."""
    if exception := _EXCEPTION.search(text):
        excepted, rest = kinds_in(exception[1]), kinds_in(text.replace(exception[0], " "))
        return (rest or frozenset(get_args(FileType))) - excepted if excepted else rest
    kinds = frozenset(kind for words, kinds in _KIND_WORDS.items() if words.search(text) for kind in kinds)
    return kinds.union(_ASSET_TYPES) if kinds <= {"script"} and _ALL_ASSETS.search(text) else kinds


def telling_words(text: str) -> list[str]:
    """Those that could name a particular work."""
    return [word for word in _NOT_A_LETTER.split(text.lower()) if word and not _FILLER.fullmatch(word)]


def key_of(name: str) -> str:
    """The same for `Glass Breaking` and `glass_breaking`."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFC", name).casefold())


def folder_title(name: str) -> str:
    return name.rpartition(".")[0].removesuffix(".tar") if is_package(name) else name


def file_key(name: str) -> str:
    """The same for a model in any format, but not for a sound of the same name."""
    kind = format_of(name).file_type
    return f"{key_of(name.partition('.')[0])}.{'image' if kind in _IMAGES else kind}"


def series_key(name: str) -> str:
    """For every file of this kind whose name starts with this one's stem."""
    return file_key(name).replace(".", "*.")


def is_path(text: str) -> bool:
    text = text.strip("` ")
    return text.count(" ") < 4 and not ADDRESS.search(text) and bool(_PATH_END.search(text))


def paths_in(text: str) -> Iterator[str]:
    """The keys of the files and folders that it gives outright."""
    text = ADDRESS.sub("|", text)
    for stem, dot, extension in _PATTERN.findall(text):
        yield (file_key if dot else series_key)(stem + extension)
    for phrase in _PHRASE_END.split(_PATTERN.sub("|", text)):
        for found in FILE_NAME.finditer(phrase):
            # The words before it may be part of its name.
            yield file_key(phrase[: found.end()].rpartition("/")[2])
            if "/" not in phrase[: found.start()]:
                yield file_key(found[0])
    yield from map(key_of, _FOLDER.findall(text))


def titles_in(text: str) -> Iterator[str]:
    """The key of each phrase that could be the name of a file or a folder."""
    return (key_of(phrase) for phrase in _PHRASE_END.split(ADDRESS.sub("|", text)) if telling_words(phrase))


def without_source_words(name: str) -> str:
    """`Rock_01` of `Rock_01-License.txt`."""
    words = r"licen[cs]e|read[ _-]?me|credits?|attribution|(?<![a-z])ofl(?![a-z])"
    return re.sub(rf"(?i){words}|\.(?:{_EXTENSIONS}|\w+$)\b", "", name)
