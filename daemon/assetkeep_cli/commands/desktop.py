"""The window, start at login, and the shell."""

import click
from click import shell_completion

from assetkeep_cli.asking import ask, client
from assetkeep_cli.output import json_option, report
from assetkeep_shared import autostart, desktop, launching
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.links import Link
from assetkeep_shared.operations.running import ShowLibrary


@click.command("open")
@click.argument("link", required=False)
def open_window(link: str | None) -> None:
    """Open the library window, at an item if given its link."""
    target = str(Link.parse(link)) if link else None
    if not launching.has_desktop():
        raise AssetkeepError("There is no desktop to show a window on; try `assetkeep search` and `show`.")
    launching.ensure_daemon(client().home)

    def raised() -> bool:
        return ask(ShowLibrary, link=target, only_if_open=True).was_open

    # Opened from here, as the daemon may have been started with no desktop.
    if not raised():
        desktop.open_window_and_wait(client().home, target, raised)


@click.command("autostart")
@click.argument("action", type=click.Choice(["on", "off", "links", "remove"]), required=False)
@click.option("--headless", is_flag=True, help="With `on`: start the daemon alone, as a systemd user unit.")
@json_option
def set_autostart(action: str | None, headless: bool, as_json: bool) -> None:
    """Start at login or not, or say which is set.

    `links` makes assetkeep:// links lead to this library. `remove` takes back all that was registered.
    """
    home = client().home
    if headless and action != "on":
        raise click.UsageError("--headless goes with `on`")
    if headless:
        unit = autostart.turn_on_headless(home)
        sentence = (
            f"Enabled {unit}; `systemctl --user start {unit}` starts it now, "
            "and `loginctl enable-linger` keeps it running while you are logged out."
        )
    elif action == "on":
        sentence = f"Assetkeep will start at login, through {autostart.turn_on(home)}."
    elif action == "off":
        autostart.turn_off(home)
        sentence = "Assetkeep will not start at login."
    elif action == "links":
        autostart.register_links(home)
        sentence = "assetkeep:// links now lead to this library."
    elif action == "remove":
        autostart.remove_all(home)
        sentence = "Nothing of this library is registered with the system now."
    else:
        sentence = f"Start at login is {'on' if autostart.is_on(home) else 'off'}."
    report({"on": autostart.is_on(home), "links": autostart.has_links(home)}, as_json, sentence)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    In ~/.bashrc, put `eval "$(assetkeep completion bash)"`, and likewise in ~/.zshrc. For fish, put
    `assetkeep completion fish | source` in config.fish.
    """
    root = context.find_root().command
    shell_completion.shell_complete(root, {}, "assetkeep", "_ASSETKEEP_COMPLETE", f"{shell}_source")
