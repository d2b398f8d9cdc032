"""The things in a library, as results show them."""

from typing import Any, Literal

from assetkeep_shared.operations.base import Model, unless_empty

FileType = Literal[
    "model", "texture", "sprite", "audio", "material", "scene", "font", "video", "document", "script", "other"
]
Ecosystem = Literal["godot", "unity", "unreal", "generic"]
Availability = Literal["offline", "missing"]
Colour = Literal[
    "red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "black", "grey", "white"
]


class Asset(Model):
    id: int
    name: str
    file_type: FileType
    extension: str
    path: str
    in_package: bool
    size: int
    tags: list[str]
    link: str
    availability: Availability | None = unless_empty()
    details: dict[str, Any] = unless_empty({})
    """The licence and the chief measurements, when they were asked for."""


class Variant(Model):
    id: int
    extension: str


class Named(Model):
    id: int
    name: str


class Bundle(Named):
    parent_id: int | None
    asset_count: int
    child_bundle_count: int
    total_asset_count: int
    link: str
    in_package: bool = unless_empty(False)
    """True of a package and of the folders in it, whose structure cannot be edited."""
    categories: list[str] = unless_empty([])
    inside: str = unless_empty("")
    """The bundles above it, in a search, where many may be called Textures."""


class Tag(Model):
    name: str
    asset_count: int


class Category(Named):
    asset_count: int
    bundle_count: int


class Project(Named):
    description: str
    asset_count: int
    link: str
