"""Which assets pass the filters of a request."""

from collections.abc import Sequence

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, union
from assetkeep_daemon.store.labels import key_of
from assetkeep_shared.operations.finding import Filters

_BOUNDS = {
    "max_triangles": ("triangles", np.less_equal),
    "min_pixels": ("pixels", np.greater_equal),
    "max_pixels": ("pixels", np.less_equal),
    "min_seconds": ("seconds", np.greater_equal),
    "max_seconds": ("seconds", np.less_equal),
}
_LARGEST_BOUND = 1e30


def of_type(mirror: Mirror, file_type: str) -> BitMap:
    if file_type == "image":
        return mirror.facets.types.any_of(("texture", "sprite"))
    if file_type in ("texture", "sprite"):
        return mirror.facets.types[file_type] | mirror.either_image
    return mirror.facets.types[file_type]


class Scope:
    """The filters of one request, with the `#tag` and `*.ext` of its query, each under its name."""

    def __init__(
        self, mirror: Mirror, filters: Filters, tags: Sequence[str] = (), extensions: Sequence[str] = ()
    ) -> None:
        self._mirror = mirror
        self.visible = mirror.live if filters.extension or extensions else mirror.listed
        self._sets = _sets(mirror, filters)
        for tag in tags:
            self._sets[f"#{tag}"] = mirror.facets.tags[key_of(tag)]
        if extensions:
            self._sets[" ".join(f"*.{one}" for one in extensions)] = mirror.by_extension.any_of(extensions)
        self._bounds = {}
        for name, (measure, _) in _BOUNDS.items():
            if (bound := getattr(filters, name)) is not None:
                self._sets[name] = mirror.by_measure[measure]
                self._bounds[name] = min(bound, _LARGEST_BOUND)

    @property
    def names(self) -> list[str]:
        return list(self._sets)

    def narrow(self, ids: BitMap, but_for: str = "") -> BitMap:
        ids = self._in_sets(ids, but_for)
        return as_bitmap(self._in_bounds(as_array(ids), but_for)) if self._bounds else ids

    def everything(self) -> Array:
        """Widened once, as numpy would otherwise do it for each column that is looked up."""
        return self._in_bounds(as_array(self._in_sets(self.visible, "")).astype(np.intp), "")

    def _in_sets(self, ids: BitMap, but_for: str) -> BitMap:
        for name, passing in self._sets.items():
            if name != but_for:
                ids = ids & passing
        return ids & self.visible

    def _in_bounds(self, ids: Array, but_for: str) -> Array:
        for name, bound in self._bounds.items():
            if name != but_for:
                measure, passes = _BOUNDS[name]
                ids = ids.compress(passes(self._mirror.columns[measure].take(ids), bound))
        return ids


def _sets(mirror: Mirror, filters: Filters) -> dict[str, BitMap]:
    sets = {}
    if filters.file_type:
        sets["file_type"] = of_type(mirror, filters.file_type)
    if filters.asset_class:
        sets["asset_class"] = mirror.facets.classes[filters.asset_class.lower()]
    if filters.ecosystem:
        sets["ecosystem"] = mirror.by_ecosystem[filters.ecosystem]
    if filters.extension:
        sets["extension"] = mirror.by_extension[filters.extension.rpartition(".")[2].lower()]
    if filters.tags:
        sets["tags"] = BitMap.intersection(
            mirror.live, *(mirror.facets.tags[key_of(tag)] for tag in filters.tags)
        )
    if filters.any_tags:
        sets["any_tags"] = mirror.facets.tags.any_of(key_of(tag) for tag in filters.any_tags)
    if filters.untagged:
        sets["untagged"] = mirror.live - union(list(mirror.facets.tags.values()))
    if filters.category_id:
        sets["category_id"] = mirror.facets.categories[filters.category_id]
    if filters.category_ids:
        sets["category_ids"] = mirror.facets.categories.any_of(filters.category_ids)
    if filters.bundle_id:
        sets["bundle_id"] = mirror.beneath[filters.bundle_id]
    if filters.project_id:
        sets["project_id"] = mirror.in_project(filters.project_id)
    if filters.license:
        sets["license"] = _licensed(mirror, filters.license.casefold())
    if filters.animated is not None:
        sets["animated"] = mirror.animated if filters.animated else mirror.live - mirror.animated
    if filters.color:
        sets["color"] = mirror.by_colour[filters.color]
    return sets


def _licensed(mirror: Mirror, licence: str) -> BitMap:
    if licence == "none":
        return mirror.live - union(list(mirror.by_licence.values()))
    return mirror.by_licence.any_of(known for known in mirror.by_licence if known.casefold() == licence)
