"""What the grid is asked to show."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from assetkeep_shared.links import Link
from assetkeep_shared.operations.finding import SearchAsYouType
from assetkeep_shared.operations.shapes import Named

Kind = Literal["all", "untagged", "bundle", "project", "tag", "category"]


@dataclass(frozen=True, eq=False)
class Place:
    """An entry of the sidebar. A tag has no id, and a kind with neither id nor name is a heading."""

    kind: Kind
    id: int = 0
    name: str = ""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Place) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[Kind, int | str]:
        """A renamed place is the same place."""
        return self.kind, self.id or self.name.casefold()

    @property
    def link(self) -> Link | None:
        return Link(self.kind, self.id) if self.kind in ("bundle", "project") and self.id else None


EVERYTHING = Place("all", name="All assets")
UNTAGGED = Place("untagged", name="Untagged")


@dataclass(frozen=True)
class View:
    place: Place = EVERYTHING
    query: str = ""
    filters: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of a search."""
    like: Named | None = None

    def filtered(self, **changes: Any) -> "View":
        """None takes a filter off."""
        filters = {**self.filters, **changes}
        return replace(self, filters={name: value for name, value in filters.items() if value is not None})

    def request(self, offset: int, limit: int) -> SearchAsYouType:
        arguments = dict(self.filters)
        if self.place.id:
            arguments[f"{self.place.kind}_id"] = self.place.id
        elif self.place.kind == "tag":
            arguments["tags"] = [self.place.name, *arguments.get("tags", [])]
        elif self.place.kind == "untagged":
            arguments["untagged"] = True
        if self.like:
            arguments["similar_to"] = self.like.id
        return SearchAsYouType(query=self.query, offset=offset, limit=limit, **arguments)
