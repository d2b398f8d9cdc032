"""What a query asks for: its words and the part that each plays, its tags and its extensions."""

import re
from typing import NamedTuple

from assetkeep_daemon.search.names import split_name
from assetkeep_daemon.search.words import words_of

_TAG = re.compile(r'(?<!\S)#(?:"([^"]+)"|(\S*[^\s,]))')
_EXTENSION = re.compile(r"\*(?:\.\w+)*\.(\w+)|(?<!\S)\.([a-zA-Z]\w*)(?!\S)")
_FILE_NAME = re.compile(r"(?<!\S)\S+\.\w+\.(\w+)")
_POSSESSIVE = re.compile(r"(?<=\w)['’](?:s|d|m|ll|ve|re)\b")
_DIMENSIONS = re.compile(r"(?<![^\s(])([23])[dD](?![^\s,)])")
_STYLE = re.compile(r"\b(?:low|high) poly\b|\bpixel art\b|\bgame ready\b|(?<=sound )effects?\b")
_MAP_OF = re.compile(r"\b(?:normal|bump|height|depth|roughness|metallic|albedo|diffuse|ao) (maps?)\b")

FILLER = frozenset(
    """a an the some any all every each few of for to in on at by with from into onto as and or but so
    i me my we us our you your it its they them their this that these those is are be am was were has have had
    do does could would should will may might need needs want wants like please find show get give looking
    search something anything somewhere thing things stuff kind sort what which who where when while how there
    use used using made good nice cool suitable game games asset assets file files lowpoly""".split()  # noqa: SIM905
)
KINDS = {
    "model": "model",
    "mesh": "model",
    "meshes": "model",
    "texture": "texture",
    "sprite": "sprite",
    "icon": "image",
    "image": "image",
    "picture": "image",
    "graphic": "image",
    "sound": "audio",
    "audio": "audio",
    "sfx": "audio",
    "material": "material",
    "scene": "scene",
    "prefab": "scene",
    "font": "font",
    "typeface": "font",
    "video": "video",
    "script": "script",
}


class Word(NamedTuple):
    text: str
    needed: bool = True
    """One that is not needed only lifts the hits that have it."""
    kind: str = ""
    """The file type that it names."""
    unfinished: bool = False


class Query(NamedTuple):
    words: list[Word]
    tags: list[str]
    extensions: list[str]

    @property
    def subject(self) -> list[str]:
        return [word.text for word in self.words if word.needed and not word.kind]


def parse(text: str, *, as_typed: bool = False) -> Query:
    text, tags, extensions = (text, [], []) if text.replace(" ", "").isalnum() else _without_syntax(text)
    line = " ".join(texts := words_of(text))
    optional = {word for style in _STYLE.findall(line) + _MAP_OF.findall(line) for word in style.split()}
    dimensions = _DIMENSIONS.findall(text)
    optional.update(dimensions and [*dimensions, "d"])
    starred = {
        word for before in text.split("*")[:-1] if before[-1:].isalnum() for word in words_of(before)[-1:]
    }
    words = [
        Word(word, word not in FILLER and word not in optional, kind_named_by(word), word in starred)
        for word in texts
    ]
    if not any(word.needed or word.kind for word in words) and not (tags or extensions):
        words = [word._replace(needed=True) for word in words]
    if as_typed and words and text[-1].isalnum():
        words[-1] = words[-1]._replace(unfinished=True)
    return Query(list(dict.fromkeys(words)), tags, extensions)


def _without_syntax(text: str) -> tuple[str, list[str], list[str]]:
    """What is left of the text, then its tags and its extensions."""
    tags = [quoted or bare for quoted, bare in _TAG.findall(text)]
    text = _TAG.sub(" ", text)
    extensions = [(starred or bare).lower() for starred, bare in _EXTENSION.findall(text)]
    text = _POSSESSIVE.sub("", _EXTENSION.sub(lambda found: "* " if found[1] else " ", text))
    return _FILE_NAME.sub(lambda found: f"{split_name(found[0])[0]} {found[1]}", text), tags, extensions


def kind_named_by(word: str) -> str:
    return KINDS.get(word) or KINDS.get(word.removesuffix("s"), "")
