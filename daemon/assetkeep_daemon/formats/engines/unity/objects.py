"""The objects in a Unity file, and how to read them from its YAML."""

import enum
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

_HEADING = re.compile(r"\n--- !u!(\d+) &(-?\d+)[^\n]*")
_PLAIN_NAME = re.compile(r"""\n  m_Name: ([^'"\n][^\n]*)""")


class Kind(enum.IntEnum):
    """Unity's class ids."""

    GameObject = 1
    Transform = 4
    Material = 21
    MeshRenderer = 23
    Texture2D = 28
    MeshFilter = 33
    Mesh = 43
    AnimationClip = 74
    AnimatorController = 91
    MonoBehaviour = 114
    Font = 128
    SkinnedMeshRenderer = 137
    TerrainData = 156
    SpriteRenderer = 212
    RectTransform = 224
    PrefabInstance = 1001
    AnimatorState = 1102


@dataclass
class UnityObject:
    kind: int
    id: int
    read: Callable[[], dict[str, Any]]
    known_name: str = ""
    """Where it can be had without reading the fields, which in an animation run to megabytes."""

    @property
    def name(self) -> str:
        return self.known_name or self.fields.get("m_Name", "")

    @cached_property
    def fields(self) -> dict[str, Any]:
        """From YAML, a number comes as its text, and bytes as hex."""
        return self.read()


def _collection(events: Iterator[Any], is_mapping: bool) -> Any:
    import yaml

    items = []
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            break
        if isinstance(event, yaml.CollectionStartEvent):
            items.append(_collection(events, isinstance(event, yaml.MappingStartEvent)))
        elif isinstance(event, yaml.ScalarEvent):
            items.append(event.value)
    if not is_mapping:
        return items
    # Unity 4 and 5 write a list of pairs as a mapping in which every key is "data".
    if items[:1] == ["data"] and isinstance(items[1], dict) and "first" in items[1]:
        return items[1::2]
    return dict(zip(items[::2], items[1::2], strict=True))


def fields_in(text: str, start: int, end: int) -> dict[str, Any]:
    import yaml

    events = yaml.parse(text[start:end].encode(errors="replace"), yaml.CBaseLoader)
    (by_class,) = _collection(events, is_mapping=False)
    return next(iter(by_class.values())) or {}


def yaml_objects(text: str) -> Iterator[UnityObject]:
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start() for heading in headings), len(text)][1:]
    for heading, end in zip(headings, ends, strict=True):
        span = heading.end(), end
        name = _PLAIN_NAME.search(text, *span)
        read = partial(fields_in, text, *span)
        yield UnityObject(int(heading[1]), int(heading[2]), read, name[1].strip() if name else "")
