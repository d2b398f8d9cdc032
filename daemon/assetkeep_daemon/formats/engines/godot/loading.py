"""Godot resources together with what they refer to."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from assetkeep_daemon.formats.base import Reference, Source
from assetkeep_daemon.formats.engines.godot.document import Document, Inner, Resource
from assetkeep_daemon.formats.engines.godot.resources import parse
from assetkeep_daemon.formats.registry import format_of
from assetkeep_shared.errors import Unreadable


class _Foreign(NamedTuple):
    """A value that one scene gives to a node of another, and that only its own file can follow."""

    owner: "Loaded"
    value: Inner | Reference


@dataclass(frozen=True)
class Loaded:
    resource: Resource
    document: Document
    source: Source
    documents: dict[str, Document | None] = field(default_factory=dict)
    """Those opened so far for this preview."""

    @property
    def type(self) -> str:
        return self.resource.type

    def get(self, name: str, default: Any = None) -> Any:
        return self.resource.get(name, default)

    def as_changes(self) -> dict[str, Any]:
        """Its properties, fit for `changed` on a node of any file."""
        return {
            name: _Foreign(self, value) if isinstance(value, Inner | Reference) else value
            for name, value in self.resource.properties.items()
        }

    def changed(self, changes: dict[str, Any] | None) -> "Loaded":
        if not changes:
            return self
        return replace(self, resource=Resource(self.type, lambda: self.resource.properties | changes))

    def file(self, value: Any) -> Source | None:
        if isinstance(value, _Foreign):
            return value.owner.file(value.value)
        return self.source.follow(value) if isinstance(value, Reference) else None

    def follow(self, value: Any) -> "Loaded | None":
        """The Godot resource that a property's value stands for, in this file or another."""
        if isinstance(value, _Foreign):
            return value.owner.follow(value.value)
        if isinstance(value, Inner):
            inner = self.document.inner.get(value.id)
            return replace(self, resource=inner) if inner else None
        source = self.file(value)
        if source is None or not format_of(source.name).module.startswith("engines.godot"):
            return None
        if source.path not in self.documents:
            try:
                self.documents[source.path] = parse(source.read())
            except (OSError, Unreadable):
                self.documents[source.path] = None
        document = self.documents[source.path]
        return Loaded(document.main, document, source, self.documents) if document else None

    def child(self, name: str) -> "Loaded | None":
        return self.follow(self.get(name))
