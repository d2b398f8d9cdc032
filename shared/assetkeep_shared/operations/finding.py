"""Searching and listing assets."""

from typing import Literal

from pydantic import Field

from assetkeep_shared.operations.base import (
    Access,
    Id,
    Ids,
    Limit,
    Model,
    Name,
    Offset,
    Operation,
    unless_empty,
)
from assetkeep_shared.operations.shapes import (
    Asset,
    Bundle,
    Colour,
    Ecosystem,
    FileType,
    Project,
    Variant,
)

Match = Literal["exact", "prefix", "corrected", "folder", "meaning"]
Sort = Literal["name", "-name", "size", "-size", "modified", "-modified", "added", "-added"]


class Filters(Model):
    file_type: Literal[FileType, "image"] | None = Field(None, description="image means texture or sprite.")
    asset_class: Name | None = Field(
        None, description="A finer kind, as search's facets name it: prop, tileset, ui, sfx, music…"
    )
    ecosystem: Ecosystem | None = Field(None, description="The engine whose project the file belongs to.")
    extension: Name | None = Field(None, description="Such as glb. Also reveals support files, such as mtl.")
    tags: list[Name] = Field([], max_length=100, description="Has all of these tags.")
    any_tags: list[Name] = Field([], max_length=100, description="Has at least one of these tags.")
    untagged: bool = Field(False, description="Has no tag.")
    category_id: Id | None = Field(None, description="In this category.")
    category_ids: Ids = Field([], description="In any of these categories.")
    bundle_id: Id | None = Field(None, description="In this bundle or any bundle beneath it.")
    project_id: Id | None = Field(None, description="In this project.")
    license: Name | None = Field(None, description="An SPDX id such as CC0-1.0, or custom, mixed or none.")
    max_triangles: int | None = Field(None, ge=0, description="Models with at most this many triangles.")
    animated: bool | None = Field(None, description="Has animations or frames (true), or has none (false).")
    min_pixels: int | None = Field(None, ge=0, description="Images whose longer side is at least this.")
    max_pixels: int | None = Field(None, ge=0, description="Images whose longer side is at most this.")
    min_seconds: float | None = Field(None, ge=0, description="Sounds and videos at least this long.")
    max_seconds: float | None = Field(None, ge=0, description="Sounds and videos at most this long.")
    color: Colour | None = Field(None, description="One of the main colours of the preview.")


class Listing(Filters):
    details: bool = Field(
        False, description="Add each asset's licence and its metres, triangles, pixels or seconds."
    )


class Hit(Asset):
    variants: list[Variant]
    match: Match


class Facets(Model):
    """How many of all the hits have each value."""

    file_types: dict[str, int]
    asset_classes: dict[str, int]
    categories: dict[str, int]
    tags: dict[str, int]


class SearchResult(Model):
    assets: list[Hit]
    total_assets: int
    offset: int
    bundles: list[Bundle]
    projects: list[Project]
    facets: Facets
    hint: str | None = unless_empty()
    pending: int = unless_empty(0)


class Search(Listing, Operation[SearchResult]):
    """Find game assets by name, folder, tag, notes or meaning. Start here.

    Gives the best hits first, one for each asset however many formats it ships in (the others are in
    `variants`). `match` says why each was found; check `meaning` hits before acting on them in bulk.
    Typos and plurals are fine. To browse a whole pack, give one of the `bundles` as bundle_id.
    """

    access = Access.READ

    query: str = Field(
        "", max_length=1000, description='Words or a sentence; also #tag, #"two words" and *.png.'
    )
    similar_to: Id | None = Field(None, description="An asset id, in place of a query: find more like it.")
    mode: Literal["auto", "text", "semantic"] = Field(
        "auto", description="text leaves out hits by meaning; semantic ranks by meaning alone."
    )
    offset: Offset = 0
    limit: Limit = 20


class SearchAsYouType(Search):
    """The window's search: the last word may be unfinished, and an empty query gives everything."""

    access = Access.USER


class AssetPage(Model):
    items: list[Asset]
    total: int
    offset: int
    pending: int = unless_empty(0)


class ListAssets(Listing, Operation[AssetPage]):
    """List every file that passes the filters, one item for each file. Use search to find things by words."""

    access = Access.READ

    name_contains: str = Field("", max_length=1000, description="Part of the file name, in any letter case.")
    sort: Sort = Field("name", description="A leading minus reverses the order.")
    offset: Offset = 0
    limit: Limit = 20
