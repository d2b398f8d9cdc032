"""How the daemon is doing."""

import click

from assetkeep_cli.asking import ask
from assetkeep_cli.output import facts, json_option, print_json, report, say
from assetkeep_cli.progress import POLL_SECONDS, ProgressBar
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.operations.running import GetSettings, GetStatus, McpStatus, ModelStatus, Status, Wait
from assetkeep_shared.text import counted


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether Assetkeep is running, and what it is doing."""
    try:
        now = ask(GetStatus)
    except DaemonNotRunning as absent:
        report(Status(), as_json, str(absent))
    else:
        (print_json if as_json else print_status)(now)


@click.command()
@json_option
def wait(as_json: bool) -> None:
    """Wait until all reading, previews and embeddings are done."""
    most = 0
    with ProgressBar() as bar:
        while (now := ask(Wait, seconds=POLL_SECONDS * 3)).pending_jobs:
            most = max(most, now.pending_jobs)
            bar.show(f"{counted(now.pending_jobs, 'job')} to do", most - now.pending_jobs, most)
    report(now, as_json, f"Nothing is left to do for {counted(now.assets, 'asset')}.")


def print_status(now: Status) -> None:
    busy = f", with {counted(now.pending_jobs, 'job')} to do in the background" if now.pending_jobs else ""
    say(f"Assetkeep {now.version} is running as process {now.pid}.")
    facts(
        {
            "  Assets": f"{now.assets:,}{busy}",
            "  Search by meaning": model_state(now.semantic),
            "  Search by looks": None if now.appearance.state == "off" else model_state(now.appearance),
            "  MCP server": mcp_state(now.mcp),
            "  Needs attention": [problem for problem in now.problems if problem != now.mcp.error],
        }
    )


def model_state(model: ModelStatus) -> str:
    return f"{model.state}: {model.detail}" if model.detail else model.state


def mcp_state(mcp: McpStatus) -> str:
    if mcp.state == "running":
        return f"{mcp.url}, write tools {'on' if ask(GetSettings).mcp.allow_writes else 'off'}"
    return f"error: {mcp.error}" if mcp.error else "off; `assetkeep start --mcp` switches it on"
