"""Fetching what lies under each open entry of the sidebar."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.browsing import ListBundles, ListCategories, ListProjects, ListTags
from assetkeep_shared.operations.importing import ListRoots
from assetkeep_tray.window.state.view import Place

PAGE = 200
Item = TypeVar("Item", covariant=True)


class Page(Protocol[Item]):
    @property
    def items(self) -> Sequence[Item]: ...

    @property
    def total(self) -> int: ...


class Node(NamedTuple):
    place: Place
    glyph: str = ""
    files: int | None = None
    has_children: bool = False


class Listing(NamedTuple):
    nodes: list[Node]
    total: int


def listings(client: Client, wanted: dict[Place, int]) -> dict[Place, Listing]:
    """`wanted` holds how many children of each place to fetch."""
    offline = {root.bundle_id for root in client.call(ListRoots()).items if root.offline}
    found = {}
    for parent, most in wanted.items():
        try:
            found[parent] = _listing(client, parent, most, offline)
        except DaemonNotRunning:
            raise
        except AssetkeepError:
            continue  # The bundle has gone, which its own parent's listing shows.
    return found


def pages(fetch: Callable[[int], Page[Item]], most: int) -> tuple[list[Item], int]:
    first = fetch(0)
    later = [item for offset in range(PAGE, min(most, first.total), PAGE) for item in fetch(offset).items]
    return [*first.items, *later], first.total


def children(client: Client, parent: Place, most: int) -> list[Place]:
    return [node.place for node in _listing(client, parent, most, set()).nodes]


def _listing(client: Client, parent: Place, most: int, offline: set[int | None]) -> Listing:
    if parent.kind == "bundle":
        bundles, total = pages(
            lambda offset: client.call(ListBundles(parent_id=parent.id or None, offset=offset, limit=PAGE)),
            most,
        )
        nodes = [
            Node(
                Place("bundle", one.id, one.name),
                "offline" if one.id in offline else "package" if one.in_package else "bundle",
                one.total_asset_count,
                one.child_bundle_count > 0,
            )
            for one in bundles
        ]
    elif parent.kind == "tag":
        tags, total = pages(lambda offset: client.call(ListTags(offset=offset, limit=PAGE)), most)
        nodes = [Node(Place("tag", 0, one.name), "tag", one.asset_count) for one in tags]
    elif parent.kind == "project":
        projects, total = pages(lambda offset: client.call(ListProjects(offset=offset, limit=PAGE)), most)
        nodes = [Node(Place("project", one.id, one.name), "project", one.asset_count) for one in projects]
    else:
        categories, total = pages(lambda offset: client.call(ListCategories(offset=offset, limit=PAGE)), most)
        nodes = [Node(Place("category", one.id, one.name), "category", one.asset_count) for one in categories]
    return Listing(nodes, total)
