"""Checking the set-up."""

import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import click

from assetkeep_cli.asking import ask, client
from assetkeep_cli.commands.connecting import current_connector, current_settings
from assetkeep_cli.commands.status import model_state
from assetkeep_cli.output import json_option, report_list
from assetkeep_cli.stdio.upstream import Unreachable, Upstream
from assetkeep_shared import __version__, desktop, launching
from assetkeep_shared.ai_clients.known import CLIENTS
from assetkeep_shared.config_file import load_settings
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.running import CheckHealth, ModelStatus, Status
from assetkeep_shared.paths import Home
from assetkeep_shared.text import counted


@dataclass
class Finding:
    check: str
    state: Literal["ok", "note", "problem"]
    detail: str


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    home = client().home
    status = launching.daemon_status(home)
    findings = [_daemon(status), *_settings(home), *_desktop(home)]
    if status.running:
        findings += [_server(home, status), *_models(status), *_library(status)]
    report_list(findings, as_json, "CHECK, STATE, DETAIL", lambda found: list(vars(found).values()), "")
    if problems := sum(found.state == "problem" for found in findings):
        raise AssetkeepError(f"Found {counted(problems, 'problem')}; each is listed with its remedy.")


def _daemon(status: Status) -> Finding:
    if not status.running:
        return Finding("daemon", "problem", str(DaemonNotRunning()))
    if status.version != __version__:
        remedy = f"`assetkeep start` replaces it with {__version__}"
        return Finding("daemon", "problem", f"Version {status.version} is running; {remedy}.")
    return Finding("daemon", "ok", f"Version {status.version} is running as process {status.pid}.")


def _settings(home: Home) -> Iterator[Finding]:
    try:
        load_settings(home)
    except AssetkeepError as error:
        yield Finding("settings", "problem", str(error))
        return
    yield Finding("settings", "ok", str(home.config_file))
    yield _token(home)
    connector = current_connector()
    standings = {each.title: connector.standing(each) for each in CLIENTS.values()}
    for title, standing in standings.items():
        if standing == "stale":
            yield Finding("clients", "problem", f"{title} is out of date; run `assetkeep connect --update`.")
        elif standing == "connected":
            yield Finding("clients", "ok", f"{title} is connected.")
    if set(standings.values()) == {"not connected"}:
        yield Finding("clients", "note", "None is connected; run `assetkeep connect CLIENT`.")


def _token(home: Home) -> Finding:
    if not home.token_file.exists():
        return Finding("token", "ok", "It will be made on first use.")
    if sys.platform != "win32" and home.token_file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        remedy = "replace it with `assetkeep token --regenerate`"
        return Finding("token", "problem", f"Other users may read {home.token_file}; {remedy}.")
    return Finding("token", "ok", f"{home.token_file} is yours alone.")


def _server(home: Home, status: Status) -> Finding:
    if status.mcp.state == "off":
        return Finding("MCP port", "note", "The server is off; `assetkeep start --mcp` switches it on.")
    try:
        Upstream(home).post({"jsonrpc": "2.0", "id": 1, "method": "ping"}, "assetkeep doctor")
    except Unreachable as error:
        return Finding("MCP port", "problem", status.mcp.error or str(error))
    writes = "on" if current_settings().mcp.allow_writes else "off"
    return Finding("MCP port", "ok", f"{status.mcp.url} answers to the token; write tools are {writes}.")


def _desktop(home: Home) -> Iterator[Finding]:
    if no_icon := desktop.tray_problem():
        yield Finding("tray", "note", no_icon)
    elif desktop.tray_running(home):
        yield Finding("tray", "ok", "It is running.")
    else:
        yield Finding("tray", "note", "It is not running; `assetkeep start` starts it.")
    if not launching.has_desktop():
        yield Finding("Qt", "note", "Not checked, as there is no desktop.")
    elif no_qt := desktop.qt_problem():
        yield Finding("Qt", "problem", no_qt)
    else:
        yield Finding("Qt", "ok", "Popups and the window can open.")


def _models(status: Status) -> Iterator[Finding]:
    def finding(check: str, key: str, model: ModelStatus) -> Finding:
        if model.state == "off":
            return Finding(check, "note", f"Off; `assetkeep config set {key} true` switches it on.")
        if model.state == "unavailable":
            remedy = f"To do without it, run `assetkeep config set {key} false`."
            return Finding(check, "problem", f"{model.detail} {remedy}")
        return Finding(check, "ok", f"The model is {model_state(model).rstrip('.')}.")

    yield finding("search by meaning", "search.semantic", status.semantic)
    yield finding("search by looks", "search.appearance", status.appearance)


def _library(status: Status) -> Iterator[Finding]:
    health = ask(CheckHealth)
    for program, purpose in health.missing_tools.items():
        yield Finding("outside tools", "note", f"Install {program} for {purpose}.")
    if not health.missing_tools:
        yield Finding("outside tools", "ok", "All were found.")
    problems = dict.fromkeys([*health.problems, *status.problems])
    problems.pop(status.mcp.error or "", None)
    for problem in problems:
        yield Finding("library", "problem", problem)
    if not problems:
        yield Finding("library", "ok", f"{counted(status.assets, 'asset')}, with no damage found.")
