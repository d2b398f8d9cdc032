"""A Godot resource or scene, whether it was saved as text or as binary."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from assetkeep_daemon.formats.base import Reference


class Inner(NamedTuple):
    """A property's value that is another resource of the same file. One of another file is a `Reference`."""

    id: str


@dataclass
class Resource:
    type: str
    read: Callable[[], dict[str, Any]] = dict

    @cached_property
    def properties(self) -> dict[str, Any]:
        return self.read()

    def get(self, name: str, default: Any = None) -> Any:
        return self.properties.get(name, default)


class Node(NamedTuple):
    name: str
    parent: str | None
    """The path from the root, which is itself "." and has no parent."""
    instance: Reference | None
    settings: Resource

    @property
    def path(self) -> str:
        if self.parent is None:
            return "."
        return self.name if self.parent == "." else f"{self.parent}/{self.name}"


@dataclass
class Document:
    main: Resource
    engine: int
    uid: str = ""
    inner: dict[str, Resource] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
