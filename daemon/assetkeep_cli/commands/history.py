"""What was changed, and taking it back."""

import click

from assetkeep_cli.asking import ask
from assetkeep_cli.output import json_option, local_time, report, report_list
from assetkeep_shared.operations.organising import ListAudit, ListHistory, Redo, Undo, UndoEntry


@click.command()
@json_option
def history(as_json: bool) -> None:
    """List the changes that can be undone or redone, newest first."""
    report_list(
        ask(ListHistory).items,
        as_json,
        "ID>, CHANGE",
        lambda entry: (entry.id, f"{entry.label} (undone)" if entry.undone else entry.label),
        "Nothing has been changed yet.",
    )


@click.command()
@click.argument("id", type=int, required=False)
@json_option
def undo(id: int | None, as_json: bool) -> None:
    """Take back the newest change, or a given one from the history."""
    reverted = ask(Undo) if id is None else ask(UndoEntry, id=id)
    report(reverted, as_json, reverted.summary)


@click.command()
@json_option
def redo(as_json: bool) -> None:
    """Bring back what was undone last."""
    reverted = ask(Redo)
    report(reverted, as_json, reverted.summary)


@click.command()
@click.option("--limit", type=int, help="How many to show; 200 unless told.")
@json_option
def audit(limit: int | None, as_json: bool) -> None:
    """List who changed what, newest first, undone changes too."""
    report_list(
        ask(ListAudit, limit=limit).items,
        as_json,
        "TIME, CLIENT, ACTION",
        lambda entry: (local_time(entry.time), entry.client, entry.action),
        "Nothing has been changed yet.",
    )
