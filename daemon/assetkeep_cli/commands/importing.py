"""Bringing folders into the library."""

from collections.abc import Sequence
from pathlib import Path

import click

from assetkeep_cli.asking import ask
from assetkeep_cli.editing import edit
from assetkeep_cli.output import json_option, print_json, report_list, say
from assetkeep_cli.parameters import BUNDLE, AbsolutePath
from assetkeep_cli.progress import POLL_SECONDS, ProgressBar, interruption
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.importing import (
    CancelImport,
    GetImportStatus,
    ImportPath,
    ImportStatus,
    ListRoots,
    Relink,
)
from assetkeep_shared.text import counted


@click.command("import")
@click.argument("paths", metavar="PATH...", type=AbsolutePath(exists=True), nargs=-1, required=True)
@click.option("--into", type=BUNDLE, help="The bundle to put them in; else the top level.")
@json_option
def import_paths(paths: tuple[str, ...], into: int | None, as_json: bool) -> None:
    """Add folders, packages or files, which stay where they are.

    It returns once their names can be searched. Ctrl+C cancels, keeping what has finished.
    """
    ended = import_each(paths, into, quietly=as_json)
    if as_json:
        print_json(ended)


@click.command()
@json_option
def folders(as_json: bool) -> None:
    """List the imported folders, and how each is watched."""
    report_list(
        ask(ListRoots).items,
        as_json,
        "BUNDLE>, WATCHED BY, PATH",
        lambda root: (root.bundle_id, "(offline)" if root.offline else root.watching, root.path),
        "Nothing has been imported yet.",
    )


@click.command()
@click.argument("old_path", type=AbsolutePath())
@click.argument("new_path", type=AbsolutePath(exists=True))
@json_option
def relink(old_path: str, new_path: str, as_json: bool) -> None:
    """Point an imported folder at the place that it has moved to."""
    edit(Relink, as_json, old_path=old_path, new_path=new_path)


def import_each(paths: Sequence[str], into: int | None, *, quietly: bool) -> list[ImportStatus]:
    ended = []
    for path in paths:
        status = _import(path, into)
        if status.state == "cancelled":
            kept = counted(status.imported, "asset")
            raise AssetkeepError(f"The import of {path} was cancelled after {kept}; run it again to finish.")
        if status.state != "done":
            raise AssetkeepError(status.message or f"{path} could not be imported; see `assetkeep doctor`.")
        if not quietly:
            _describe(status)
        ended.append(status)
    return ended


def _import(path: str, into: int | None) -> ImportStatus:
    with interruption() as interrupted, ProgressBar() as bar:
        status = ask(ImportPath, path=path, target_bundle_id=into)
        while not status.ended:
            if interrupted.is_set():
                ask(CancelImport, import_id=status.import_id)
            doing = "waiting its turn" if status.state == "queued" else counted(status.seen, "file")
            bar.show(f"Importing {Path(path).name}: {doing}", status.seen, status.file_count)
            status = ask(GetImportStatus, import_id=status.import_id, wait_seconds=POLL_SECONDS)
    return status


def _describe(status: ImportStatus) -> None:
    packages = f", {counted(status.packages, 'package')} among them" if status.packages else ""
    bundle = f" (bundle {status.root_bundle_id})" if status.root_bundle_id else ""
    if status.imported:
        say(f"Imported {counted(status.imported, 'asset')} from {status.path}{packages}{bundle}.")
    else:
        say(f"Found nothing new in {status.path}{bundle}.")
    for problem in status.problems:
        say(f"  {problem.path}: {problem.reason}", aside=True)
    if status.failed > len(status.problems):
        say(f"  {status.failed - len(status.problems):,} more could not be read.", aside=True)
