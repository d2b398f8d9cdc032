"""Copying assets into a game."""

from typing import Literal

from pydantic import Field

from assetkeep_shared.operations.base import Access, Done, Id, Ids, Model, Name, Operation, unless_empty
from assetkeep_shared.operations.importing import Problem


class WrittenFile(Model):
    path: str


class PlacedAsset(Model):
    id: int
    path: str
    engine_path: str | None


class ExportReport(Model):
    state: Literal["running", "done", "cancelled", "failed"]
    export_id: int | None = unless_empty()
    files_done: int = unless_empty(0)
    files_total: int = unless_empty(0)
    dest: str
    dry_run: bool = unless_empty(False)
    written: list[WrittenFile] = []
    skipped: list[Problem] = []
    failed: list[Problem] = []
    missing: list[str] = []
    scripts: list[str] = []
    assets: list[PlacedAsset] = []
    counts: dict[str, int] = {}
    attribution: list[str] = unless_empty([])
    """The credit that the exported files' licences ask for."""
    warnings: list[str] = unless_empty([])


class Export(Operation[ExportReport]):
    """Copy assets into a game folder with all the files that they need, references mended. Never overwrites.

    Use each asset's `engine_path` (res://…, Assets/…, /Game/…) in scenes and code. For Unreal assets,
    dest_dir is the project's root. Tell the user of any `missing`, `scripts` or `attribution`.
    """

    access = Access.ACT

    asset_ids: Ids = Field([], description="These exact files land directly in dest_dir.")
    bundle_ids: Ids = Field([], description="Each lands in a folder of its name.")
    project_id: Id | None = Field(None, description="All of a project's assets and bundles.")
    dest_dir: str = Field(min_length=1, max_length=4096, description="An absolute path; made if missing.")
    with_dependencies: bool = Field(True, description="Bring textures, materials and the like.")
    formats: list[Name] = Field(
        [], max_length=50, description='For bundles and projects: preferred extensions, as in ["glb", "fbx"].'
    )
    all_variants: bool = Field(False, description="Every format of each asset, not just one.")
    on_conflict: Literal["skip", "rename"] = Field(
        "skip", description="What to do when a different file has the asset's name."
    )
    dry_run: bool = Field(False, description="Report what would happen, and write nothing.")


class GetExportStatus(Operation[ExportReport]):
    """The progress of an export that was still running when its call returned, and then its result."""

    access = Access.READ

    export_id: Id = Field(description="From export.")
    wait_seconds: float = Field(0, ge=0, le=45, description="Wait up to this long for it to end.")


class CancelExport(Operation[Done]):
    """Stop an export, keeping the files that are whole."""

    export_id: Id


class LocalFiles(Model):
    paths: list[str]


class GetLocalFiles(Operation[LocalFiles]):
    """A path on disk for each asset, to drag or play. Package members are unpacked with what they need."""

    asset_ids: Ids
