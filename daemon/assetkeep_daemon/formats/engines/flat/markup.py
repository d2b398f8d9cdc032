"""Paths in XML attributes and JSON strings."""

import html
import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any
from xml.etree import ElementTree

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.mentions import Mention, beside

_TAG = re.compile(r"""<!--.*?(?:-->|\Z)|<(\w++)((?:[^"'<>]++|"[^"<]*+"|'[^'<]*+')*+)""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*+=\s*+(["'])(.*?)\2""", re.DOTALL)
_JSON_STRING = r'"(?:[^"\\]++|\\.)*+"'


def parse_xml(data: bytes) -> ElementTree.Element:
    return ElementTree.fromstring(data.lstrip())


def xml_root(text: str) -> str:
    return next((tag[1] for tag in _TAG.finditer(text) if tag[1]), "")


def xml_mentions(text: str, attribute_of: Callable[[str, dict[str, str]], str | None]) -> Iterator[Mention]:
    """`attribute_of` says which attribute of an element, if any, holds a path."""
    for tag in _TAG.finditer(text):
        if tag[1]:
            attributes = {found[1]: found for found in _ATTRIBUTE.finditer(text, *tag.span(2))}
            values = {name: found[3] for name, found in attributes.items()}
            name = attribute_of(tag[1], values) or ""
            if values.get(name) and _is_path(values[name]):
                reference = beside(html.unescape(values[name]))
                yield Mention(attributes[name].span(3), reference, lambda new: html.escape(new.target))


def _is_path(value: str) -> bool:
    return not value.startswith((":/", "qrc:", "ext:", "data:", "http:", "https:"))


def json_mentions(text: str, keys: str, paths: Collection[str] | None = None) -> Iterator[Mention]:
    """The strings under the keys that match a pattern; of those, only `paths` where it is given."""
    for found in re.finditer(rf'"(?:{keys})"\s*:\s*({_JSON_STRING})', text):
        path = json.loads(found[1])
        if path and _is_path(path) and (paths is None or path in paths):
            yield Mention(found.span(1), beside(path), _json_string)


def _json_string(reference: Reference) -> str:
    return json.dumps(reference.target, ensure_ascii=False)


def typed_values(text: str, type_key: str, kind: str, value_key: str) -> set[str]:
    """The values of the custom properties of one type."""
    values = set()

    def note(item: dict[str, Any]) -> None:
        if item.get(type_key) == kind and isinstance(item.get(value_key), str):
            values.add(item[value_key])

    if f'"{kind}"' in text:
        json.loads(text.removeprefix("\ufeff"), object_hook=note)
    return values
