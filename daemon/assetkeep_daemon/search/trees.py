"""The tree of folders and the tree of bundles."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.store.index_rows import Bundle, Folder

Node = TypeVar("Node", Folder, Bundle)

_FORMAT_WORDS = {
    extension + plural
    for extension, known in BY_EXTENSION.items()
    for plural in ("", "s")
    if known.file_type in ("model", "texture", "sprite", "audio", "font", "video")
} | {"collada", "blender", "wavefront"}
_BESIDE_A_FORMAT = {
    "format",
    "formats",
    "file",
    "files",
    "unity",
    "unreal",
    "godot",
    "binary",
    "embedded",
    "ascii",
}
_FOLDER_WORD = re.compile(r"[^\W_]+")


class Tree(Generic[Node]):
    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.children: dict[int, set[int]] = {}

    def altered(self, ids: Iterable[int], nodes: dict[int, Node]) -> list[int]:
        return [one for one in ids if self.nodes.get(one) != nodes.get(one)]

    def update(self, ids: Iterable[int], nodes: dict[int, Node]) -> None:
        """Any of `ids` that `nodes` lacks is gone."""
        for one in ids:
            if old := self.nodes.pop(one, None):
                self.children[old.parent].discard(one)
            if new := nodes.get(one):
                self.nodes[one] = new
                self.children.setdefault(new.parent, set()).add(one)

    def lineage(self, one: int) -> Iterator[tuple[int, Node]]:
        """The node and its ancestors, upwards."""
        while node := self.nodes.get(one):
            yield one, node
            one = node.parent

    def descendants(self, ids: Iterable[int]) -> set[int]:
        """With the nodes themselves."""
        found, level = set(), set(ids)
        while level:
            found |= level
            level = {child for one in level for child in self.children.get(one, ())} - found
        return found


def place_of(folder: Folder) -> str:
    """The same for folders of one pack that differ only by a format word."""
    return "/".join([str(folder.pack), *filter(None, map(_without_format, folder.path.split("/")))])


@lru_cache(maxsize=4096)
def _without_format(name: str) -> str:
    words = _FOLDER_WORD.findall(name)
    rest = [word for word in words if word.lower() not in _FORMAT_WORDS]
    if len(rest) == len(words):
        return name
    return " ".join(word for word in rest if word.lower() not in _BESIDE_A_FORMAT)
