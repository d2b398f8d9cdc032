"""Copying assets into a game."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import click

from assetkeep_cli.asking import ask, client, daemon_state, request
from assetkeep_cli.output import facts, json_option, print_json, say, table
from assetkeep_cli.parameters import PROJECT, AbsolutePath, selection
from assetkeep_cli.progress import POLL_SECONDS, ProgressBar, interruption
from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Operation
from assetkeep_shared.operations.exporting import CancelExport, Export, ExportReport, GetExportStatus
from assetkeep_shared.text import counted


@click.command()
@selection
@click.option("--project", "whole_project", type=PROJECT, help="All of a project.")
@click.option("--to", "dest_dir", type=AbsolutePath(file_okay=False), required=True, help="Made if missing.")
@click.option("--format", "formats", multiple=True, help="Preferred in bundles and projects; repeatable.")
@click.option("--all-variants", is_flag=True, help="Every format of each asset.")
@click.option("--no-dependencies", is_flag=True, help="Leave out textures, materials and the like.")
@click.option("--rename", is_flag=True, help="Give an asset another name when a different file has its own.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")
@json_option
def export(
    whole_project: int | None, no_dependencies: bool, rename: bool, as_json: bool, **options: Any
) -> None:
    """Copy assets into a game, with all that they need.

    Nothing is ever overwritten. Ctrl+C cancels, keeping the files that are whole.
    """
    wanted = request(
        Export,
        project_id=whole_project,
        with_dependencies=not no_dependencies,
        on_conflict="rename" if rename else "skip",
        **options,
    )
    with interruption() as interrupted, ProgressBar() as bar:
        outcome = _begin(wanted, Path(options["dest_dir"]))
        while outcome.state == "running":
            if interrupted.is_set():
                ask(CancelExport, export_id=outcome.export_id)
            bar.show(
                f"Exported {counted(outcome.files_done, 'file')}", outcome.files_done, outcome.files_total
            )
            outcome = ask(GetExportStatus, export_id=outcome.export_id, wait_seconds=POLL_SECONDS)
    (print_json if as_json else _describe)(outcome)
    if outcome.state == "cancelled":
        raise AssetkeepError("The export was cancelled; run it again to finish.")
    if outcome.failed or outcome.state == "failed":
        raise AssetkeepError("Not everything could be exported; mend what is listed and run it again.")


def _begin(wanted: Operation[ExportReport], folder: Path) -> ExportReport:
    """The call tells a long export's id only after 45 s, so the daemon's state is watched for it."""
    earlier = {running.export_id for running in daemon_state().exports}
    call = ThreadPoolExecutor(1).submit(Client(client().home).call, wanted)
    while not wait([call], POLL_SECONDS).done:
        for running in daemon_state().exports:
            if running.export_id not in earlier and Path(running.dest).resolve() == folder.resolve():
                return running
    return call.result()


def _describe(outcome: ExportReport) -> None:
    in_the_way = [skipped for skipped in outcome.skipped if skipped.reason != "identical"]
    identical = len(outcome.skipped) - len(in_the_way)
    already = f"; {identical:,} already there" if identical else ""
    verb = "Would write" if outcome.dry_run else "Wrote"
    say(f"{verb} {counted(len(outcome.written), 'file')} to {outcome.dest}{already}.")
    if outcome.assets:
        table(((placed.id, placed.engine_path or placed.path) for placed in outcome.assets), "ID>, PATH")
    facts(
        {
            "Skipped": [f"{problem.path}: {problem.reason}" for problem in in_the_way],
            "Failed": [f"{problem.path}: {problem.reason}" for problem in outcome.failed],
            "Missing": outcome.missing,
            "Scripts": outcome.scripts,
            "Credit owed": outcome.attribution,
            "Warning": outcome.warnings,
        }
    )
    if any(problem.reason == "name_taken" for problem in in_the_way):
        say("A different file has the name of each one skipped; --rename gives them other names.")
