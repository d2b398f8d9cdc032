"""Godot resources together with what they refer to."""

from dataclasses import dataclass, field, replace
from typing import Any

from assetkeep_daemon.formats.base import Reference, Source
from assetkeep_daemon.formats.engines.godot.document import Document, Inner, Resource
from assetkeep_daemon.formats.engines.godot.resources import parse
from assetkeep_daemon.formats.registry import format_of
from assetkeep_shared.errors import Unreadable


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

    def file(self, value: Any) -> Source | None:
        return self.source.follow(value) if isinstance(value, Reference) else None

    def follow(self, value: Any) -> "Loaded | None":
        """The Godot resource that a property's value stands for, in this file or another."""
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
