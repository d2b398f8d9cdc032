"""Looking at assets, bundles, tags, categories and projects."""

from typing import Any

from pydantic import Field

from assetkeep_shared.operations.base import (
    Access,
    Done,
    Id,
    Limit,
    Model,
    Offset,
    Operation,
    unless_empty,
)
from assetkeep_shared.operations.shapes import (
    Asset,
    Bundle,
    Category,
    Ecosystem,
    Named,
    Project,
    Tag,
    Variant,
)


class AssetDetails(Asset):
    asset_class: str | None
    ecosystem: Ecosystem
    category: Named | None
    bundle: Bundle | None
    source_package: str | None
    license: str | None
    license_source: str | None
    notes: str
    metadata: dict[str, Any]
    has_thumbnail: bool
    problem: str | None = unless_empty()
    """Why the file could not be read or drawn."""
    variants: list[Variant]
    dependencies: list[Named]
    missing_dependencies: list[str]
    used_by: list[Named]
    totals: dict[str, int] = unless_empty({})
    """The full length of each list above that was cut."""
    projects: list[Named]


class GetAsset(Operation[AssetDetails]):
    """All about one asset: measurements, licence, other formats, what it needs and what uses it.

    `totals` gives the length of any list that was cut. To compare many assets, search with `details`.
    """

    access = Access.READ

    id: Id = Field(description="An asset id.")
    offset: Offset = Field(0, description="Where dependencies, missing_dependencies and used_by start.")
    limit: Limit = Field(40, description="How many of each of those to give.")


class Picture(Model):
    png: bytes


class GetThumbnail(Operation[Picture]):
    """Look at one asset: a drawn model, an image, a font specimen or a sound's waveform, up to 256 px."""

    access = Access.READ

    id: Id = Field(description="An asset id.")


class GetContactSheet(Operation[Picture]):
    """Look at many assets in one picture, each labelled with its id and name. Use it to choose among hits."""

    access = Access.READ

    asset_ids: list[Id] = Field(min_length=1, max_length=36, description="Up to 36 asset ids.")


class Previews(Model):
    images: dict[int, bytes]
    """Stored previews, as WebP with transparency."""
    waiting: list[int]
    """Assets that are being drawn now. A `PreviewsReady` event follows."""


class GetPreviews(Operation[Previews]):
    """The previews that are ready, at once. The others move to the front of the queue."""

    asset_ids: list[Id] = Field(max_length=500)


class BundlePage(Model):
    items: list[Bundle]
    total: int


class ListBundles(Operation[BundlePage]):
    """List bundles, the library's folders. They start out mirroring the imported folders and packages."""

    access = Access.READ

    parent_id: Id | None = Field(None, description="Omit for the top level.")
    offset: Offset = 0
    limit: Limit = 40


class BundleContents(Model):
    bundle: Bundle
    ancestors: list[Named] = unless_empty([])
    """From the top level down to the bundle's parent."""
    bundles: list[Bundle]
    assets: list[Asset]
    total_assets: int
    licenses: dict[str, int] = unless_empty({})
    unlicensed: int = unless_empty(0)
    credits: str = unless_empty("")


class GetBundleContents(Operation[BundleContents]):
    """The sub-bundles and assets directly in a bundle. For all beneath it, use list_assets with bundle_id.

    offset and limit page both lists, whose lengths are `child_bundle_count` and `total_assets`.
    """

    access = Access.READ

    id: Id = Field(description="A bundle id.")
    with_licenses: bool = Field(False, description="Add licence counts and credits for all beneath it.")
    offset: Offset = 0
    limit: Limit = 20


class TagPage(Model):
    items: list[Tag]
    total: int


class ListTags(Operation[TagPage]):
    """List the tags in use, commonest first. Reuse these before inventing new ones."""

    access = Access.READ

    offset: Offset = 0
    limit: Limit = 100


class CategoryPage(Model):
    items: list[Category]
    total: int


class ListCategories(Operation[CategoryPage]):
    """List the categories. An asset has at most one; a bundle may have several."""

    access = Access.READ

    offset: Offset = 0
    limit: Limit = 50


class ProjectPage(Model):
    items: list[Project]
    total: int


class ListProjects(Operation[ProjectPage]):
    """List the projects: named lists of the assets and bundles that a game uses."""

    access = Access.READ

    offset: Offset = 0
    limit: Limit = 20


class LicensedAsset(Asset):
    license: str | None


class ProjectContents(Model):
    project: Project
    bundles: list[Bundle]
    assets: list[LicensedAsset]
    total_assets: int
    licenses: dict[str, int]
    unlicensed: int
    credits: str


class GetProject(Operation[ProjectContents]):
    """A project's assets with their licences, and credits in Markdown, ready to paste.

    To see those with no known licence, use list_assets with project_id and license "none".
    """

    access = Access.READ

    id: Id = Field(description="A project id.")
    offset: Offset = 0
    limit: Limit = 20


class OpenInApp(Operation[Done]):
    """Show an asset, bundle or project to the user in the library window."""

    access = Access.ACT

    link: str = Field(max_length=200, description="The item's link, such as assetkeep://asset/12.")
