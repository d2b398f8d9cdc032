"""Settings, whether or not the daemon is running."""

import json

import click

from assetkeep_cli.asking import ask, client
from assetkeep_cli.commands.connecting import current_settings, offer_to_update_clients
from assetkeep_cli.output import json_option, print_json, report, say, table
from assetkeep_cli.parameters import AbsolutePath
from assetkeep_shared.config import Settings
from assetkeep_shared.config_file import change_setting, setting
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.operations.running import SetSetting

KEYS = [f"{section}.{name}" for section, values in Settings() for name, _ in values]


def _complete_key(_: click.Context, __: click.Parameter, begun: str) -> list[str]:
    return [key for key in KEYS if key.startswith(begun)]


@click.group()
def config() -> None:
    """Read and change settings."""


@config.command("get")
@click.argument("key", required=False, shell_complete=_complete_key)
@json_option
def get_setting(key: str | None, as_json: bool) -> None:
    """Print a setting, or all of them."""
    settings = current_settings()
    if key is not None:
        value = setting(settings, key)
        report(value, as_json, _spelled(value))
    elif as_json:
        print_json(settings)
    else:
        table((name, _spelled(setting(settings, name))) for name in KEYS)


@config.command("set")
@click.argument("key", shell_complete=_complete_key)
@click.argument("value")
@json_option
def set_setting(key: str, value: str, as_json: bool) -> None:
    """Change a setting. It takes effect at once."""
    if key.endswith("_folder") and value:
        value = AbsolutePath().convert(value, None, None)
    trouble = None
    try:
        trouble = ask(SetSetting, key=key, value=value).mcp.error
    except DaemonNotRunning:
        change_setting(client().home, key, value)
    saved = setting(current_settings(), key)
    report({"key": key, "value": saved}, as_json, f"{key} = {_spelled(saved)}")
    if trouble and key.startswith("mcp."):
        say(trouble, aside=True)
    elif key == "mcp.port":
        offer_to_update_clients()


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
