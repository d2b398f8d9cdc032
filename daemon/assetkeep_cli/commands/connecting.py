"""Letting assistants in."""

import sys

import click

from assetkeep_cli.asking import ask, client
from assetkeep_cli.output import json_option, report, report_list, say
from assetkeep_shared.ai_clients.connecting import Connector
from assetkeep_shared.ai_clients.known import CLIENTS, AiClient
from assetkeep_shared.config import Settings
from assetkeep_shared.config_file import load_settings
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.operations.running import GetSettings, GetToken
from assetkeep_shared.token import read_token, regenerate_token


@click.command()
@click.argument("name", metavar="[CLIENT]", type=click.Choice(CLIENTS, case_sensitive=False), required=False)
@click.option("--print", "only_print", is_flag=True, help="Show the entry, and change no file.")
@click.option("--update", is_flag=True, help="Give connected clients the present port and token.")
@json_option
def connect(name: str | None, only_print: bool, update: bool, as_json: bool) -> None:
    """Set an AI client up, or list which are connected.

    CLIENT is claude-code, claude-desktop, codex, cursor, gemini, vscode or windsurf. All else in the client's
    config file is kept.
    """
    connector = current_connector()
    if only_print and not name:
        raise click.UsageError("--print needs a client")
    if name and only_print:
        snippet, file = connector.snippet(CLIENTS[name]).strip(), CLIENTS[name].config_file()
        if as_json:
            report({"client": name, "file": file, "snippet": snippet}, as_json, "")
        else:
            say(f"For {file}:", aside=True)
            click.echo(snippet)
    elif name:
        sentence = _connect(connector, CLIENTS[name])
        report(_standing(connector, CLIENTS[name]), as_json, sentence)
    else:
        for stale in connector.stale_clients() if update else []:
            say(_connect(connector, stale), aside=True)
        standings = [_standing(connector, known) for known in CLIENTS.values()]
        report_list(standings, as_json, "CLIENT, STATE, FILE", lambda found: list(found.values()), "")
    if not current_settings().mcp.enabled:
        say("The MCP server is off; `assetkeep start --mcp` switches it on.", aside=True)


@click.command()
@click.option("--regenerate", is_flag=True, help="Make a new one, which cuts every live connection.")
@json_option
def token(regenerate: bool, as_json: bool) -> None:
    """Print the token that MCP clients must send."""
    try:
        secret = ask(GetToken, regenerate=regenerate).token
    except DaemonNotRunning:
        secret = (regenerate_token if regenerate else read_token)(client().home)
    report({"token": secret}, as_json, secret)
    if regenerate:
        offer_to_update_clients()


@click.command()
def stdio() -> None:
    """Be the MCP server on stdin and stdout, for a client to run.

    It passes every call to the daemon's MCP server, which it never switches on.
    """
    from assetkeep_cli.stdio.bridge import Bridge

    Bridge(client().home, sys.stdout.buffer).serve(sys.stdin.buffer)


def current_settings() -> Settings:
    try:
        return ask(GetSettings)
    except DaemonNotRunning:
        return load_settings(client().home)


def current_connector() -> Connector:
    return Connector(client().home, current_settings().mcp.url, read_token(client().home))


def offer_to_update_clients() -> None:
    connector = current_connector()
    stale = connector.stale_clients()
    if not stale:
        return
    titles = ", ".join(each.title for each in stale)
    # A script that reads our output, as in `$(assetkeep token --regenerate)`, must not meet a question.
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        say(f"The old port or token is still in {titles}; run `assetkeep connect --update`.", aside=True)
    elif click.confirm(f"Update {titles} to match?", default=True, err=True):
        for each in stale:
            say(_connect(connector, each), aside=True)


def _connect(connector: Connector, ai_client: AiClient) -> str:
    return f"{ai_client.title} is set up in {connector.connect(ai_client)}; restart it to see Assetkeep."


def _standing(connector: Connector, ai_client: AiClient) -> dict[str, object]:
    return {"client": ai_client.name, "state": connector.standing(ai_client), "file": ai_client.config_file()}
