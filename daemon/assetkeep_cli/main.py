"""The `assetkeep` command. Only the command that is run gets imported."""

import gc
import importlib
import io
import sys
from typing import NoReturn

import click

from assetkeep_shared import __version__
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.text import plain

SECTIONS = {
    "Running": {
        "starting": ("start", "stop", "daemon"),
        "status": ("status", "wait"),
        "settings": ("config",),
        "doctor": ("doctor",),
        "desktop": ("open", "autostart", "completion"),
    },
    "Assistants": {
        "connecting": ("connect", "token", "stdio"),
        "approving": ("approvals", "approve", "deny", "activity"),
    },
    "Assets": {
        "importing": ("import", "folders", "relink"),
        "finding": ("search", "list", "show"),
        "exporting": ("export",),
        "jobs": ("jobs", "cancel"),
    },
    "Organising": {
        "labels": ("tag", "category", "note", "license"),
        "bundles": ("bundle", "remove"),
        "projects": ("project",),
        "history": ("history", "undo", "redo", "audit"),
        "backups": ("backup", "restore"),
    },
}
_MODULES = {
    name: module for section in SECTIONS.values() for module, names in section.items() for name in names
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            raise click.NoSuchCommand(cmd_name, possibilities=list(_MODULES), ctx=ctx)
        declared = vars(importlib.import_module(f"assetkeep_cli.commands.{_MODULES[cmd_name]}")).values()
        # Importing leaves no garbage, so looking for it until now, or among these at exit, only costs time.
        gc.freeze()
        gc.enable()
        return next(
            found for found in declared if isinstance(found, click.Command) and found.name == cmd_name
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for title, section in SECTIONS.items():
            commands = [self.get_command(ctx, name) for names in section.values() for name in names]
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:{width}}", each.get_short_help_str(90)) for each in commands if each]
                )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="assetkeep %(version)s")
def assetkeep() -> None:
    """A local library of game assets, for you and your AI assistant.

    Begin with `assetkeep start FOLDER --mcp`.
    """


def _prepare_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Into a pipe Windows would write an old code page, which cannot spell most names.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.platform == "win32" and sys.stderr.isatty():
        import ctypes

        # The older console shows escape sequences as text unless it is told to act on them.
        kernel32, standard_error, with_escapes = ctypes.windll.kernel32, -12, 7
        kernel32.SetConsoleMode(kernel32.GetStdHandle(standard_error), with_escapes)


def main() -> NoReturn:
    gc.disable()
    _prepare_output()
    try:
        sys.exit(assetkeep.main(prog_name="assetkeep", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as bare:
        click.echo(bare.format_message())
        sys.exit()
    except click.UsageError as mistake:
        command = mistake.ctx.command_path if mistake.ctx else "assetkeep"
        _fail(f"{' '.join(mistake.format_message().split()).rstrip('.')} (see `{command} --help`).", 2)
    except click.Abort:
        _fail("Interrupted.", 130)
    except AssetkeepError as failure:
        _fail(str(failure), 1)
    except OSError as failure:
        _fail(f"{failure.filename or 'A file'} could not be used: {failure.strerror or failure}.", 1)


def _fail(sentence: str, code: int) -> NoReturn:
    click.echo(plain(sentence, 5000), err=True)
    sys.exit(code)
