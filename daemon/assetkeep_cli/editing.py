"""Making an edit, and saying what came of it."""

from typing import Any

from assetkeep_cli.asking import ask
from assetkeep_cli.output import report, say
from assetkeep_shared.operations.base import Operation
from assetkeep_shared.operations.organising import Edited


def edit(operation: type[Operation[Edited]], /, as_json: bool, **arguments: Any) -> None:
    edited = ask(operation, **arguments)
    made = f" (id {edited.id})" if edited.id else ""
    report(edited, as_json, f"{edited.summary.rstrip('.')}{made}.")
    for skipped in [] if as_json else edited.skipped:
        say(f"Skipped {skipped.kind} {skipped.id}: {skipped.reason}", aside=True)
