"""Imports and exports that are under way."""

import click

from assetkeep_cli.asking import ask, daemon_state
from assetkeep_cli.output import json_option, report, report_list
from assetkeep_shared.operations.exporting import CancelExport
from assetkeep_shared.operations.importing import CancelImport


@click.command()
@json_option
def jobs(as_json: bool) -> None:
    """List the imports and exports that are under way."""
    state = daemon_state()
    rows = [
        *(("import", job.import_id, job.state, job.seen, job.path) for job in state.imports if not job.ended),
        *(("export", job.export_id, job.state, job.files_done, job.dest) for job in state.exports),
    ]
    report_list(
        [dict(zip(("kind", "id", "state", "files", "path"), row, strict=True)) for row in rows],
        as_json,
        "KIND, ID>, STATE, FILES>, PATH",
        lambda job: list(job.values()),
        "No import or export is under way.",
    )


@click.command()
@click.argument("kind", type=click.Choice(["import", "export"]))
@click.argument("id", type=int)
@json_option
def cancel(kind: str, id: int, as_json: bool) -> None:
    """Stop an import or an export, keeping what has finished."""
    done = ask(CancelImport, import_id=id) if kind == "import" else ask(CancelExport, export_id=id)
    report(done, as_json, f"Cancelled {kind} {id}.")
