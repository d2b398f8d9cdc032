"""Copies of the library."""

import subprocess
import sys

import click

from assetkeep_cli.asking import ask, client
from assetkeep_cli.output import json_option, report
from assetkeep_cli.parameters import AbsolutePath
from assetkeep_shared import desktop, launching
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import Backup


@click.command()
@click.argument("file", type=AbsolutePath(dir_okay=False), required=False)
@json_option
def backup(file: str | None, as_json: bool) -> None:
    """Save a copy of the library, among the backups or as FILE."""
    saved = ask(Backup, path=file)
    report(saved, as_json, f"Saved a copy of the library as {saved.path}.")


@click.command()
@click.argument("file", type=AbsolutePath(exists=True, dir_okay=False), required=False)
@json_option
def restore(file: str | None, as_json: bool) -> None:
    """Go back to the newest backup, or to FILE.

    The present library is set aside. If Assetkeep is running, it is stopped for this and started again.
    """
    home = client().home
    had_tray = desktop.stop_tray(home)
    was_running = launching.stop_daemon(home, back_up=False)
    command = [sys.executable, "-P", "-Xutf8", "-m", "assetkeep_daemon", "restore", *([file] if file else [])]
    restoring = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if was_running:
        launching.ensure_daemon(home)
    if had_tray:
        desktop.start_tray(home)
    if restoring.returncode:
        raise AssetkeepError(restoring.stderr.strip().rpartition("\n")[2])
    report({"summary": restoring.stdout.strip()}, as_json, restoring.stdout.strip())
