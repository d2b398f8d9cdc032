"""Starting and stopping."""

import runpy
import sys

import click

from assetkeep_cli.asking import ask
from assetkeep_cli.commands.connecting import offer_to_update_clients
from assetkeep_cli.commands.importing import import_each
from assetkeep_cli.commands.status import print_status
from assetkeep_cli.output import json_option, print_json, report, say
from assetkeep_cli.parameters import AbsolutePath
from assetkeep_shared import desktop, launching
from assetkeep_shared.ai_clients.known import CLIENTS
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import GetStatus, SetSetting, Status
from assetkeep_shared.paths import Home

_DOWNLOAD_NOTICE = (
    "Downloading the model for search by meaning from Hugging Face, this once (about 23 MB); "
    "search works meanwhile."
)


@click.command()
@click.argument("folders", metavar="[FOLDER]...", type=AbsolutePath(exists=True), nargs=-1)
@click.option("--mcp", is_flag=True, help="Switch the MCP server on, and keep it on.")
@click.option("--port", type=click.IntRange(1, 65535), help="Serve MCP on this port from now on.")
@click.option("--no-tray", is_flag=True, help="Start the daemon alone.")
@json_option
def start(folders: tuple[str, ...], mcp: bool, port: int | None, no_tray: bool, as_json: bool) -> None:
    """Start in the background, and import the folders.

    It is safe to repeat. A running daemon of another version is replaced. If MCP was asked for and its port
    is busy, all else is done and the command then fails.
    """
    home = Home.locate()
    launching.ensure_daemon(home)
    if port:
        ask(SetSetting, key="mcp.port", value=port)
    if mcp:
        ask(SetSetting, key="mcp.enabled", value=True)
    no_icon = None if no_tray else desktop.start_tray(home)
    if ask(GetStatus).semantic.state == "downloading":
        say(_DOWNLOAD_NOTICE, aside=as_json)
    import_each(folders, into=None, quietly=as_json)
    now = ask(GetStatus)
    if as_json:
        print_json(now)
    else:
        print_status(now)
        _print_next_steps(now, no_icon)
    if now.mcp.error and (mcp or port):
        # A script that went on would hand the token to whatever holds the port.
        raise AssetkeepError(now.mcp.error)
    if port:
        offer_to_update_clients()


@click.command()
@json_option
def stop(as_json: bool) -> None:
    """End the daemon and the tray, and return when they are gone."""
    home = Home.locate()
    stopped = [launching.stop_daemon(home), desktop.stop_tray(home)]
    report(Status(), as_json, "Assetkeep has stopped." if any(stopped) else "Assetkeep was not running.")


@click.command()
def daemon() -> None:
    """Run the daemon in the foreground."""
    del sys.argv[1:]
    runpy.run_module("assetkeep_daemon", run_name="__main__", alter_sys=True)


def _print_next_steps(now: Status, no_icon: str | None) -> None:
    if no_icon:
        say()
        say(no_icon)
    if not now.assets:
        say()
        say("Add your assets with `assetkeep import FOLDER`.")
    if now.mcp.state == "running":
        say()
        say("Connect an assistant with `assetkeep connect CLIENT`, where CLIENT is one of")
        say(f"  {', '.join(CLIENTS)}")
        say(f"Any other takes the address {now.mcp.url} and the header")
        say("  Authorization: Bearer TOKEN    (`assetkeep token` prints it)")
