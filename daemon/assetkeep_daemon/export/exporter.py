"""One export from start to end: the plan, the writing and the report."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Sized

from assetkeep_daemon.export.cargo import Cargo
from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.engines.godot import PROJECT_FILE, GodotProject
from assetkeep_daemon.export.layout import Layout
from assetkeep_daemon.export.names import place_of
from assetkeep_daemon.export.plan import IDENTICAL, NAME_TAKEN, Options, Plan, Wish
from assetkeep_daemon.export.planning import Planner
from assetkeep_daemon.export.site import Site
from assetkeep_daemon.export.uids import UidIndexes
from assetkeep_daemon.export.writing import IN_PLACE, WRITTEN, Writer
from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.graph.dependencies import Survey
from assetkeep_daemon.graph.sidecars import SIDECAR_ENDINGS
from assetkeep_daemon.sources.naming import shown_path
from assetkeep_shared.operations.exporting import ExportReport

_NOT_ASSETS = (*SIDECAR_ENDINGS, f"/{PROJECT_FILE}", ".uproject", ".uplugin")
_CODE = (
    *(f".{extension}" for extension, known in BY_EXTENSION.items() if known.file_type == "script"),
    *(".dll", ".so", ".dylib", ".exe", ".gdextension", ".gdnlib"),
)


def make_plan(
    wishes: Sequence[Wish],
    site: Site,
    project: Project,
    survey: Survey,
    indexes: UidIndexes,
    options: Options,
    stop: threading.Event,
) -> Plan:
    plan = Plan(site.dest)
    for root, group in _by_project(list(_exportable(wishes, project, plan))).items():
        folder = site.spelled(place_of(site.dest, root))
        around = GodotProject(folder) if root else project
        cargo = Cargo(survey, (wish.file for wish in group), around, options.with_dependencies)
        Planner(plan, Layout(folder, site, around, cargo, indexes), options.rename, stop).add(group)
    order = {wish.file.id: position for position, wish in enumerate(wishes)}
    plan.assets.sort(key=lambda placed: order[placed.file.id])
    return plan


def _exportable(wishes: Sequence[Wish], project: Project, plan: Plan) -> Iterator[Wish]:
    for wish in wishes:
        if wish.file.path.endswith(_NOT_ASSETS) and (why := _why_left_out(wish, project)):
            plan.skipped[place_of(plan.dest, (*wish.folders, wish.file.name))] = why
        else:
            yield wish


def _why_left_out(wish: Wish, project: Project) -> str:
    name = wish.file.name
    if name.endswith(SIDECAR_ENDINGS):
        return "It is a sidecar, which travels with its file."
    if name == PROJECT_FILE and project.ecosystem == "godot":
        return "Godot ignores a folder that holds another project's file."
    if name != PROJECT_FILE and (wish.folders or project.ecosystem == "unreal"):
        return "It describes another Unreal project or plugin."
    return ""


def _by_project(wishes: Sequence[Wish]) -> dict[tuple[str, ...], list[Wish]]:
    """A Godot project that is exported whole keeps its own `res://`, and its own ids."""
    roots = {wish.folders for wish in wishes if wish.file.path.endswith(f"/{PROJECT_FILE}")}
    if not roots:
        return {(): list(wishes)}
    groups = defaultdict(list)
    for wish in wishes:
        depth = next((size for size in range(len(wish.folders), 0, -1) if wish.folders[:size] in roots), 0)
        groups[wish.folders[:depth]].append(wish._replace(folders=wish.folders[depth:]))
    return groups


def carry_out(
    plan: Plan, dry_run: bool, stop: threading.Event, progress: Callable[[int], None]
) -> ExportReport:
    writer = Writer(plan, dry_run, stop, progress)
    writer.run()
    outcomes = writer.outcomes
    written, scripts = [], []
    skipped, failed = dict(plan.skipped), dict(plan.failed)
    for copy in plan.copies:
        outcome = NAME_TAKEN if copy.theirs else outcomes.get(copy)
        if outcome == WRITTEN:
            written.append({"path": shown_path(copy.place)})
        elif outcome:
            (skipped if outcome in (IDENTICAL, NAME_TAKEN) else failed)[copy.place] = outcome
        if copy.place.lower().endswith(_CODE) and outcome in IN_PLACE:
            scripts.append(shown_path(copy.place))
    lists: dict[str, Sized] = {
        "written": written,
        "skipped": [{"path": shown_path(place), "reason": why} for place, why in skipped.items()],
        "failed": [{"path": shown_path(place), "reason": why} for place, why in failed.items()],
        "missing": list(dict.fromkeys(plan.missing)),
        "scripts": scripts,
        "assets": [
            {"id": file.id, "path": shown_path(copy.place), "engine_path": engine_path}
            for file, copy, engine_path in plan.assets
            if outcomes.get(copy) in IN_PLACE
        ],
    }
    return ExportReport.model_validate(
        {
            "state": "done" if len(outcomes) == len(plan.copies) else "cancelled",
            "dest": shown_path(plan.dest),
            "dry_run": dry_run,
            "counts": {name: len(items) for name, items in lists.items()},
            "warnings": list(dict.fromkeys(plan.warnings)),
            **lists,
        }
    )
