"""Projects: reading them with their licences, and editing them."""

from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.library.editing import (
    Groups,
    bundles_beneath,
    clean_name,
    edits,
    require_selection,
    things,
)
from assetkeep_daemon.library.licensing import licence_fields, licensed
from assetkeep_daemon.library.showing import (
    assets_fields,
    known_assets,
    known_bundles,
    known_project,
    show_bundles,
    show_project,
)
from assetkeep_daemon.store import projects
from assetkeep_daemon.store.projects import ProjectRow
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.links import Link
from assetkeep_shared.operations.browsing import (
    GetProject,
    LicensedAsset,
    ListProjects,
    ProjectContents,
    ProjectPage,
)
from assetkeep_shared.operations.finding import Filters, ListAssets
from assetkeep_shared.operations.organising import (
    AddToProject,
    CreateProject,
    DeleteProject,
    Edited,
    RemoveFromProject,
    Skipped,
    UpdateProject,
)

_THROUGH_BUNDLE = "It is in the project through a bundle; take that bundle out instead."


@handles
def list_projects(context: Context, request: ListProjects) -> ProjectPage:
    with context.store.reading() as queries:
        rows = list(projects.every(queries).values())
    return ProjectPage(
        items=[show_project(context, row) for row in rows[request.offset :][: request.limit]], total=len(rows)
    )


@handles
def get_project(context: Context, request: GetProject) -> ProjectContents:
    with context.store.reading() as queries:
        row = known_project(queries, request.id)
        page, total = context.search.listing(
            ListAssets(project_id=row.id, offset=request.offset, limit=request.limit)
        )
        licences = {file.id: licence.id for file, licence in licensed(context, page)}
        bundle_ids = projects.members(queries, row.id, "bundle")[request.offset :][: request.limit]
        return ProjectContents(
            project=show_project(context, row),
            bundles=show_bundles(context, queries, bundle_ids),
            assets=[
                LicensedAsset(**fields, license=licences.get(asset_id))
                for asset_id, fields in assets_fields(context, queries, page).items()
            ],
            total_assets=total,
            **licence_fields(context, Filters(project_id=row.id)),
        )


@edits
def create_project(context: Context, transaction: Transaction, request: CreateProject) -> Edited:
    name = clean_name(request.name, "project")
    project_id = projects.add(transaction, name, request.description)
    return Edited(
        summary=f"Created project '{name}'", changed=1, id=project_id, link=str(Link("project", project_id))
    )


@edits
def update_project(context: Context, transaction: Transaction, request: UpdateProject) -> Edited:
    old = known_project(transaction, request.id)
    name = clean_name(request.name, "project") if request.name else old.name
    description = old.description if request.description is None else request.description
    projects.update(transaction, ProjectRow(old.id, name, description))
    renamed = f"Renamed project '{old.name}' to '{name}'"
    return Edited(summary=renamed if name != old.name else f"Described project '{name}'", changed=1)


@edits
def delete_project(context: Context, transaction: Transaction, request: DeleteProject) -> Edited:
    project = known_project(transaction, request.id)
    held = [len(projects.members(transaction, project.id, kind)) for kind in ("asset", "bundle")]
    if any(held):
        raise AssetkeepError(
            f"Project '{project.name}' holds {things(*held)}; only an empty project can be deleted."
        )
    projects.delete(transaction, project.id)
    return Edited(summary=f"Deleted project '{project.name}'", changed=1)


@edits
def add_to_project(context: Context, transaction: Transaction, request: AddToProject) -> Edited:
    project = _checked(transaction, request)
    assets = projects.add_members(transaction, project.id, "asset", request.asset_ids)
    bundles = projects.add_members(transaction, project.id, "bundle", request.bundle_ids)
    return Edited(
        summary=f"Added {things(assets, bundles)} to project '{project.name}'", changed=assets + bundles
    )


@edits
def remove_from_project(context: Context, transaction: Transaction, request: RemoveFromProject) -> Edited:
    project = _checked(transaction, request)
    # A search may show another format of an asset than the one that was added.
    assets = projects.remove_members(
        transaction, project.id, "asset", Groups(context, transaction, request.asset_ids).ids
    )
    bundles = projects.remove_members(transaction, project.id, "bundle", request.bundle_ids)
    kept = bundles_beneath(transaction, projects.members(transaction, project.id, "bundle"))
    still_held = {
        "asset": set(request.asset_ids).intersection(
            context.search.held_by(kept if request.asset_ids else [])
        ),
        "bundle": set(request.bundle_ids).intersection(kept),
    }
    return Edited(
        summary=f"Took {things(assets, bundles)} out of project '{project.name}'",
        changed=assets + bundles,
        skipped=[
            Skipped(kind=kind, id=one, reason=_THROUGH_BUNDLE)
            for kind, ids in still_held.items()
            for one in sorted(ids)
        ],
    )


def _checked(transaction: Transaction, request: AddToProject | RemoveFromProject) -> ProjectRow:
    require_selection(request)
    known_assets(transaction, request.asset_ids)
    known_bundles(transaction, request.bundle_ids)
    return known_project(transaction, request.project_id)
