"""Exporting assets, bundles and projects."""

import shutil
import threading
import time
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from assetkeep_daemon.export.choosing import unwanted_variants, without
from assetkeep_daemon.export.engines import project_around
from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.exporter import carry_out, make_plan
from assetkeep_daemon.export.names import place_of
from assetkeep_daemon.export.plan import Options, Plan, Wish
from assetkeep_daemon.export.refusals import Refusals, destination
from assetkeep_daemon.export.runs import Run
from assetkeep_daemon.export.site import Site
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.library.licensing import licensed
from assetkeep_daemon.library.showing import known_assets, known_bundles, known_project
from assetkeep_daemon.licences.credits import attribution_owed
from assetkeep_daemon.sources.naming import disk_path, library_path, shown_path
from assetkeep_daemon.store import assets, bundles, projects
from assetkeep_daemon.store.database import Queries
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import Notice
from assetkeep_shared.operations.base import Done
from assetkeep_shared.operations.exporting import (
    CancelExport,
    Export,
    ExportReport,
    GetExportStatus,
    GetLocalFiles,
    LocalFiles,
)
from assetkeep_shared.text import counted, plain

SECONDS_BEFORE_ANSWERING = 45
SECONDS_UNPACKED_FILES_STAY = 24 * 3600

_FORMATS_UNUSED = "Formats apply to bundles and projects; for an asset, give that variant's id."


@handles
def export(context: Context, request: Export) -> ExportReport:
    if not (request.asset_ids or request.bundle_ids or request.project_id):
        raise AssetkeepError("Nothing was chosen; give asset_ids, bundle_ids or project_id.")
    refusals = Refusals(context.home.folders)
    site = Site(destination(request.dest_dir, refusals), refusals)
    project = project_around(site.dest)
    job = partial(_run, context, request, site, project)
    run = context.exports.start(site.dest, project.root, request.dry_run, job)
    return context.exports.wait(run, SECONDS_BEFORE_ANSWERING)


@handles
def get_export_status(context: Context, request: GetExportStatus) -> ExportReport:
    return context.exports.wait(context.exports.find(request.export_id), request.wait_seconds)


@handles
def cancel_export(context: Context, request: CancelExport) -> Done:
    context.exports.find(request.export_id).stop.set()
    return Done()


@handles
def get_local_files(context: Context, request: GetLocalFiles) -> LocalFiles:
    with context.store.reading() as queries:
        ids = known_assets(queries, request.asset_ids)
        packed = set(assets.in_packages(queries, ids))
    found = context.reader.progress(ids)
    if away := next((item.file for item in found if not item.reachable), None):
        raise AssetkeepError(
            f"'{plain(away.name)}' is missing, or on a drive that is offline; bring it back first."
        )
    files = {item.file.id: item.file for item in found}
    folder = context.home.cache / "handed-out"
    for old in folder.glob("*") if packed else ():
        if time.time() - old.stat().st_mtime > SECONDS_UNPACKED_FILES_STAY:
            shutil.rmtree(old, ignore_errors=True)
    return LocalFiles(
        paths=[
            _unpacked(context, files[one], folder) if one in packed else shown_path(files[one].path)
            for one in request.asset_ids
        ]
    )


def _unpacked(context: Context, file: LibraryFile, folder: Path) -> str:
    dest, stop = library_path(folder.resolve() / str(file.id)), threading.Event()
    survey, options = context.reader.graph.survey(), Options(rename=True)
    plan = make_plan(
        [Wish(file)], Site(dest, None), Project(dest), survey, context.exports.uids, options, stop
    )
    report = carry_out(plan, False, stop, lambda _: None)
    if not report.assets:
        raise AssetkeepError(
            f"'{plain(file.name)}' cannot be unpacked. {(report.failed + report.skipped)[0].reason}"
        )
    Path(disk_path(dest)).touch()
    return report.assets[0].path


def _run(context: Context, request: Export, site: Site, project: Project, run: Run) -> ExportReport:
    wishes, away = _wishes(context, request, project)
    survey, options = (
        context.reader.graph.survey(),
        Options(request.with_dependencies, request.on_conflict == "rename"),
    )
    reachable = [wish for wish in wishes if wish.file.id not in away]
    plan = make_plan(reachable, site, project, survey, context.exports.uids, options, run.stop)
    for file, folders, _ in wishes if away else ():
        if file.id in away:
            reason = f"Its source is missing, or on a drive that is offline: {shown_path(file.path)}"
            plan.failed[place_of(site.dest, (*folders, file.name))] = plain(reason)
    run.total = len(plan.copies)
    report = carry_out(plan, request.dry_run, run.stop, partial(context.exports.advance, run))
    report.attribution = _attribution(context, plan)
    if request.formats and not (request.bundle_ids or request.project_id or request.all_variants):
        report.warnings.append(_FORMATS_UNUSED)
    if not request.dry_run:
        client, by_assistant = context.actor
        notice = Notice(
            topic="export",
            text=_summary(report),
            client=client,
            by_assistant=by_assistant,
            folder=report.dest,
        )
        context.events.publish(notice)
    return report


def _wishes(context: Context, request: Export, project: Project) -> tuple[list[Wish], set[int]]:
    """With the ids of those whose files cannot be reached."""
    with context.store.reading() as queries:
        exact, gathered = known_assets(queries, request.asset_ids), _gathered(context, queries, request)
    if request.all_variants:
        exact = _with_variants(context, exact)
    found = {item.file.id: item for item in context.reader.progress([*exact, *gathered])}
    away = {one for one, item in found.items() if not item.reachable}
    # A package that shows as a bundle is exported as its contents.
    files = {one: item.file for one, item in found.items() if one in gathered and not item.opened}
    groups = [] if request.all_variants else context.search.groups(files)
    variants = {group[0]: [files[one] for one in group if one in files] for group in groups if len(group) > 1}
    unwanted = unwanted_variants(variants.values(), request.formats, project, away)
    wishes = without([Wish(file, gathered[one]) for one, file in files.items()], unwanted)
    asked = {one: Wish(found[one].file) for one in exact if one in found}
    return [*asked.values(), *(wish for wish in wishes if wish.folders or wish.file.id not in asked)], away


def _gathered(context: Context, queries: Queries, request: Export) -> dict[int, tuple[str, ...]]:
    """The assets of the bundles and the project, each with the folders that it lands in."""
    tops = [bundle.id for bundle in known_bundles(queries, request.bundle_ids)]
    gathered: dict[int, tuple[str, ...]] = {}
    if request.project_id:
        known_project(queries, request.project_id)
        tops += projects.members(queries, request.project_id, "bundle")
        members = projects.members(queries, request.project_id, "asset")
        # A project holds the one format that was added, which stands unless another is asked for.
        if request.formats or request.all_variants:
            members = _with_variants(context, members)
        gathered = dict.fromkeys(members, ())
    for bundle_id, folders in _bundle_folders(queries, tops).items():
        gathered.update(dict.fromkeys(context.search.held_by([bundle_id]), folders))
    return gathered


def _with_variants(context: Context, ids: Sequence[int]) -> list[int]:
    return list(dict.fromkeys(chain(ids, *context.search.groups(ids))))


def _bundle_folders(queries: Queries, tops: Sequence[int]) -> dict[int, tuple[str, ...]]:
    """One that lies beneath another that was asked for is exported once, inside that one."""
    rows = {row.id: row for row in bundles.subtrees(queries, tops)}
    folders = {}
    for row in rows.values():
        line = [row]
        while (parent := line[-1].parent_id) in rows:
            line.append(rows[parent])
        folders[row.id] = tuple(above.name for above in reversed(line))
    return folders


def _attribution(context: Context, plan: Plan) -> list[str]:
    return attribution_owed(licensed(context, [copy.file.id for copy in plan.copies if not copy.owner]))


def _summary(report: ExportReport) -> str:
    files, dest = counted(len(report.written), "file"), plain(report.dest)
    text = (
        f"Exported {files} to {dest}"
        if report.state == "done"
        else f"Cancelled the export to {dest} after {files}"
    )
    return text + (f"; {len(report.failed):,} failed" if report.failed else "")
