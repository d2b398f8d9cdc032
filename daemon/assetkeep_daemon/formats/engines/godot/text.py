"""Godot's text scenes and resources."""

import base64
import re
from array import array
from collections.abc import Iterator
from functools import partial
from typing import Any

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.godot.document import Document, Inner, Node, Resource
from assetkeep_daemon.formats.engines.godot.paths import STRING, UID, named_files, path_of, reference_to
from assetkeep_daemon.formats.engines.identity import ITSELF
from assetkeep_daemon.formats.engines.mentions import Mention
from assetkeep_shared.errors import Unreadable

_HEADING_OR_STRING = re.compile(
    r"\[(?P<kind>gd_scene|gd_resource|ext_resource|sub_resource|resource|node|connection|editable)\b"
    rf'(?P<attributes>(?:[^"\[\]\n]++|{STRING}|\[[^\[\]]*+\])*+)|{STRING}|;[^\n]*',
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf'\s++(\w+)\s*=\s*(?:ExtResource\(\s*)?({STRING}|[^\s)"]+)|\s+', re.DOTALL)
_KEY = re.compile(rf'\s*+(?:;[^\n]*+\s*+)*+({STRING}|[^\s="]++)\s*=', re.DOTALL)
_TOKEN = re.compile(
    rf"[\s,:]*+(?:[&^]?(?P<string>{STRING})"
    r"|(?:Packed|Pool)(?!String)(?P<packed>\w+)Array\((?P<numbers>[^)]*+)\)"
    r"|(?:Array|Dictionary)\[[^\]]*+\](?P<typed>\()"
    r"|(?P<call>\w++)\(|(?P<word>[\w.+-]++)|(?P<mark>.))",
    re.DOTALL,
)
_END = object()
_WORDS = {"true": True, "false": False, "null": None}


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith('"') else text


def _attributes(heading: re.Match[str]) -> dict[str, str]:
    return {name: _unquoted(value) for name, value in _ATTRIBUTE.findall(heading["attributes"]) if name}


def _external(attributes: dict[str, str]) -> Reference:
    uid = attributes.get("uid", "")
    return reference_to(attributes.get("path", ""), uid if re.fullmatch(UID, uid) else "")


def _respelled_heading(heading: str, new: Reference) -> str:
    def respell(attribute: re.Match[str]) -> str:
        name = attribute[0][: attribute.start(2) - attribute.start()]
        if attribute[1] == "path" and new.target:
            path = path_of(new, _unquoted(attribute[2])).replace('"', r"\"")
            return f'{name}"{path}"'
        if attribute[1] == "uid":
            return f'{name}"{new.uid}"' if new.uid else ""
        return attribute[0]

    return _ATTRIBUTE.sub(respell, heading)


def _own_heading(heading: str, new: Reference) -> str:
    return _respelled_heading(heading, new._replace(target="")) if new.uid else heading


def mentions(text: str) -> Iterator[Mention]:
    for found in _HEADING_OR_STRING.finditer(text):
        if found["kind"] == "ext_resource":
            spell = partial(_respelled_heading, found["attributes"])
            yield Mention(found.span("attributes"), _external(_attributes(found)), spell)
        elif found["kind"] in ("gd_scene", "gd_resource"):
            yield Mention(found.span("attributes"), ITSELF, partial(_own_heading, found["attributes"]))
        elif not found[0].startswith(";"):
            yield from named_files(found[0], found.start())


class _Values:
    """The properties that follow a heading."""

    def __init__(self, text: str, start: int, end: int, externals: dict[str, Reference]) -> None:
        self.text, self.position, self.end, self.externals = text, start, end, externals

    def properties(self) -> dict[str, Any]:
        found = {}
        while key := _KEY.match(self.text, self.position, self.end):
            self.position = key.end()
            found[_unquoted(key[1])] = self._value()
        return found

    def _value(self) -> Any:
        token = _TOKEN.match(self.text, self.position, self.end)
        if token is None:
            raise Unreadable("It is damaged or cut short.")
        self.position = token.end()
        if token["string"]:
            return _unquoted(token["string"])
        if token["packed"]:
            return _packed(token["packed"], token["numbers"].strip())
        if token["word"]:
            return _word(token["word"])
        if token["mark"] not in (None, "[", "{"):
            return _END
        items = list(iter(self._value, _END))
        if token["mark"] == "{":
            return dict(zip(map(str, items[::2]), items[1::2], strict=False))
        if token["call"] == "ExtResource":
            return self.externals.get(str(items[0]))
        if token["call"] == "SubResource":
            return Inner(str(items[0]))
        return items[0] if token["typed"] else items


def _word(word: str) -> Any:
    if word.lstrip("-").isdecimal():
        return int(word)
    return float(word) if word[0] in "-.0123456789" else _WORDS.get(word, word)


def _packed(kind: str, text: str) -> Any:
    if text.startswith('"'):
        return base64.b64decode(text[1:-1])
    numbers = (number[0] for number in re.finditer(r"[^\s,]+", text))
    if kind == "Byte":
        return bytes(map(int, numbers))
    if kind.startswith("Int"):
        return array("q", map(int, numbers))
    return array("d", (float(number.removesuffix("_neg")) for number in numbers))


def parse(text: str) -> Document:
    headings = [found for found in _HEADING_OR_STRING.finditer(text) if found["kind"]]
    if not headings or not headings[0]["kind"].startswith("gd_"):
        raise Unreadable("It is not a Godot scene or resource.")
    header = _attributes(headings[0])
    document = Document(
        Resource(header.get("type", "PackedScene")),
        engine={"1": 2, "2": 3}.get(header.get("format", ""), 4),
        uid=_external(header).uid,
    )
    externals: dict[str, Reference] = {}
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    for heading, end in zip(headings, ends, strict=True):
        named = _attributes(heading)
        start = text.find("\n", heading.end()) + 1 or len(text)
        read = _Values(text, start, end, externals).properties
        match heading["kind"]:
            case "ext_resource":
                externals[named.get("id", "")] = _external(named)
            case "sub_resource":
                document.inner[named.get("id", "")] = Resource(named.get("type", ""), read)
            case "resource":
                document.main.read = read
            case "node":
                instance = externals.get(named.get("instance", "none"))
                settings = Resource(named.get("type", ""), read)
                document.nodes.append(Node(named.get("name", ""), named.get("parent"), instance, settings))
    return document
