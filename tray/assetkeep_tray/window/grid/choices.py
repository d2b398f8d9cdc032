"""What each filter menu offers. A filter that is on is always among the choices, so that it can go off."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

from assetkeep_shared.operations.finding import Facets
from assetkeep_shared.operations.shapes import Colour
from assetkeep_tray.window.parts.wording import spoken


class Choice(NamedTuple):
    text: str
    key: str
    value: Any
    hits: int | None = None


class Counts(NamedTuple):
    facets: Facets
    filters: Mapping[str, Any]
    category_ids: dict[str, int]


class FilterMenu(NamedTuple):
    title: str
    choices: Callable[[Counts], list[Choice]]


def _kinds(counts: Counts) -> list[Choice]:
    chosen = {counts.filters["asset_class"]: 0} if "asset_class" in counts.filters else {}
    found = chosen | counts.facets.asset_classes
    return [Choice(spoken(kind), "asset_class", kind, count) for kind, count in found.items()]


def _tags(counts: Counts) -> list[Choice]:
    found = dict.fromkeys(counts.filters.get("tags", []), 0) | counts.facets.tags
    return [Choice(tag, "tags", tag, count) for tag, count in found.items()]


def _categories(counts: Counts) -> list[Choice]:
    found, chosen = counts.facets.categories, counts.filters.get("category_ids", [])
    return [
        Choice(name, "category_ids", one, found.get(name, 0))
        for name, one in counts.category_ids.items()
        if name in found or one in chosen
    ]


def _formats(counts: Counts) -> list[Choice]:
    usual = ["glb", "gltf", "fbx", "obj", "blend", "png", "jpg", "svg", "wav", "ogg", "mp3"]
    offered = dict.fromkeys([*usual, counts.filters.get("extension", usual[0])])
    return [Choice(extension.upper(), "extension", extension) for extension in offered]


_COLOURS = [Choice(spoken(colour), "color", colour) for colour in get_args(Colour)]
_ENGINES = [
    *(Choice(spoken(engine), "ecosystem", engine) for engine in ("godot", "unity", "unreal")),
    Choice("No engine", "ecosystem", "generic"),
]
_LICENCES = [
    *(
        Choice(licence, "license", licence)
        for licence in ("CC0-1.0", "CC-BY-4.0", "CC-BY-3.0", "MIT", "Apache-2.0")
    ),
    Choice("Custom terms", "license", "custom"),
    Choice("Mixed", "license", "mixed"),
    Choice("No known licence", "license", "none"),
]
_MEASURES = [
    Choice("Animated", "animated", True),
    *(Choice(f"Up to {most:,} triangles", "max_triangles", most) for most in (500, 5000, 50_000)),
    *(Choice(f"Up to {most} px", "max_pixels", most) for most in (32, 256)),
    *(Choice(f"{least} px or more", "min_pixels", least) for least in (1024, 4096)),
    *(Choice(f"Up to {most} s", "max_seconds", most) for most in (1, 5)),
    Choice("30 s or more", "min_seconds", 30),
]

MENUS = [
    FilterMenu("Kind", _kinds),
    FilterMenu("Format", _formats),
    FilterMenu("Colour", lambda _: _COLOURS),
    FilterMenu("Engine", lambda _: _ENGINES),
    FilterMenu("Licence", lambda _: _LICENCES),
    FilterMenu("More", lambda _: _MEASURES),
    FilterMenu("Tag", _tags),
    FilterMenu("Category", _categories),
]
