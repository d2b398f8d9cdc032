"""Looking closely at assets: their details and their pictures."""

from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.files import LibraryFile, mention_key
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.library.finding import show_variants
from assetkeep_daemon.library.licensing import licensed, source_of
from assetkeep_daemon.library.showing import asset_fields, known_asset, known_assets, show_bundles
from assetkeep_daemon.sources.naming import shown_path
from assetkeep_daemon.store import assets, bundles, labels, projects, readings
from assetkeep_daemon.store.assets import AssetRow
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.browsing import (
    AssetDetails,
    GetAsset,
    GetContactSheet,
    GetPreviews,
    GetThumbnail,
    Picture,
    Previews,
)
from assetkeep_shared.operations.shapes import Named
from assetkeep_shared.text import plain


@handles
def get_asset(context: Context, request: GetAsset) -> AssetDetails:
    reader = context.reader
    with context.store.reading() as queries:
        row = known_asset(queries, request.id)
        [(file, licence)] = licensed(context, [row.id])
        # The preview comes first, as drawing adds to the facts.
        preview = reader.previews([row.id])[row.id]
        [inspection] = reader.inspections([file])
        closure, users = reader.graph.closure(file), _users(context, file)
        [group] = context.search.groups([row.id])
        others = [other for other in group if other != row.id]
        colours = readings.colours(queries, row.id)
        page = slice(request.offset, request.offset + request.limit)
        totals = {
            "dependencies": len(closure.files),
            "missing_dependencies": len(closure.missing),
            "used_by": len(users),
        }
        above = [bundle.id for bundle in bundles.ancestry(queries, row.bundle_id)]
        own_ecosystem = format_of(row.name).ecosystem
        return AssetDetails(
            **asset_fields(row, inspection.file_type or format_of(row.name).file_type),
            asset_class=inspection.asset_class or None,
            ecosystem=row.ecosystem if own_ecosystem == "generic" else own_ecosystem,
            category=Named(id=row.category_id, name=labels.categories(queries)[row.category_id])
            if row.category_id
            else None,
            bundle=next(iter(show_bundles(context, queries, above[:1])), None),
            source_package=row.package and shown_path(row.package),
            license=licence.id,
            license_source=source_of(licence),
            notes=row.notes,
            metadata=inspection.facts | ({"colors": colours} if colours else {}),
            has_thumbnail=preview.image is not None,
            problem=inspection.problem or preview.problem,
            variants=show_variants(others, assets.names(queries, others)),
            dependencies=[Named(id=other.id, name=other.name) for other in closure.files[page]],
            missing_dependencies=[plain(reference, 300) for reference in closure.missing[page]],
            used_by=[Named(id=other.id, name=other.name) for other in users[page]],
            totals={name: total for name, total in totals.items() if total > request.limit or request.offset},
            projects=[Named(id=one.id, name=one.name) for one in projects.holding(queries, [row.id], above)],
        )


@handles
def get_thumbnail(context: Context, request: GetThumbnail) -> Picture:
    from assetkeep_daemon.render.thumbnail import as_png

    with context.store.reading() as queries:
        row = known_asset(queries, request.id)
    preview = context.reader.previews([row.id])[row.id]
    if preview.image is None:
        raise AssetkeepError(
            f"'{plain(row.name, 100)}' has no preview. {preview.problem or _why_none(context, row)}"
        )
    return Picture(png=as_png(preview.image))


@handles
def get_contact_sheet(context: Context, request: GetContactSheet) -> Picture:
    from assetkeep_daemon.render.contact_sheet import contact_sheet

    with context.store.reading() as queries:
        ids = known_assets(queries, request.asset_ids)
        names = assets.names(queries, ids)
    previews = context.reader.previews(ids)
    return Picture(png=contact_sheet([(one, names[one], previews[one].image) for one in ids]))


@handles
def get_previews(context: Context, request: GetPreviews) -> Previews:
    waiting = context.reader.undrawn(request.asset_ids)
    context.ingest.backlog.hurry(waiting)
    with context.store.reading() as queries:
        return Previews(images=readings.previews(queries, request.asset_ids), waiting=waiting)


def _users(context: Context, file: LibraryFile) -> list[LibraryFile]:
    """A support file stands for what it serves: a texture is used by the OBJ, not by its MTL."""
    reader = context.reader
    users = {user.path: user for user in reader.graph.used_by(file)}
    if serving := {path for path in users if Trait.SUPPORT in format_of(path).traits}:
        # All in one survey, as a kit's one texture has an MTL for every model.
        survey = reader.graph.survey()
        owners = reader.files.mentioning(set(map(mention_key, serving)), file.pack)
        survey.explore(owners, sidecars=False)
        for owner in owners:
            for target in survey.links(owner).values():
                if target and target.path in serving:
                    users.pop(target.path, None)
                    users[owner.path] = owner
    return [users[path] for path in sorted(users)]


def _why_none(context: Context, row: AssetRow) -> str:
    if row.missing or row.offline:
        return "Its file is missing." if row.missing else "Its drive or folder is offline."
    [inspection] = context.reader.inspections(list(context.reader.files.by_id([row.id]).values()))
    return inspection.problem or "A file of this kind has nothing to show; get_asset gives its facts."
