"""docs/tools.md and docs/commands.md, made from the code. `python -m tests.harness.reference` writes them."""

import inspect
import json
from pathlib import Path

import click

from assetkeep_cli.main import SECTIONS, assetkeep
from assetkeep_daemon.mcp.results import PAGE_BYTES
from assetkeep_shared.operations.base import Access
from assetkeep_shared.operations.browsing import Picture
from assetkeep_shared.operations.finding import Filters
from assetkeep_shared.tools import INSTRUCTIONS, TOOLS, declaration

DOCS = Path(__file__).parents[2] / "docs"
GENERATED = "<!-- Generated: change the code, then run `python -m tests.harness.reference`. -->"

TOOLS_OPENING = f"""\
# MCP tools

- A result is one block of JSON, or one PNG image. A mistake, an unknown argument included, is a result with
  `isError` and a sentence that says what to do.
- Numbers, booleans and arrays may be sent as strings. A null argument counts as absent, and clears nothing.
- Without a `limit`, a page is cut to {PAGE_BYTES:,} bytes, and then gives `next_offset`. An export's long
  lists are cut likewise, and its `counts` stay whole.
- Control characters in names and paths are replaced by spaces.
- A call that has begun runs to its end, even if its client cancels it or goes away."""

COMMANDS_OPENING = """\
# Commands

- Every command that reports takes `--json`.
- A failure is one sentence on stderr. The exit code is then 1, or 2 for a wrong command or option.
- CATEGORY and PROJECT are names or ids.
- ASSET, BUNDLE and PROJECT are ids or `assetkeep://` links. `--ids` hands a search to another command:
  `assetkeep tag add rocky $(assetkeep search rock --type model --limit 200 --ids)`.
- `ASSETKEEP_HOME=DIR` chooses another library, with all its files under DIR.
- `status`, `config`, `token`, `connect`, `autostart`, `doctor`, `restore` and `stdio` work with no daemon.
- `assetkeep --version` prints the version."""


def pages():
    return {"tools.md": _page(_tools()), "commands.md": _page(_commands())}


def _page(blocks):
    return "\n\n".join(filter(None, [GENERATED, *blocks])) + "\n"


def _table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _tools():
    yield TOOLS_OPENING
    for title, writes in {"Always there": False, "While `mcp.allow_writes` is on": True}.items():
        yield f"## {title}"
        for name, operation in TOOLS.items():
            if (operation.access is Access.WRITE) == writes:
                yield from _tool(name, operation)
    yield "## Filters"
    yield _arguments("search", filters=True)
    yield "## What the model is told on connecting"
    yield f"```text\n{INSTRUCTIONS}\n```"


def _tool(name, operation):
    result = operation.result_type()
    keys = ", ".join(f"`{key}`" for key in result.model_fields) or "an empty object"
    yield f"### `{name}`"
    yield declaration(name)["description"].replace("*", r"\*")
    yield _arguments(name, filters=False)
    yield "It also takes the [filters](#filters)." if issubclass(operation, Filters) else ""
    yield f"Result: {'an image' if result is Picture else keys}."


def _arguments(tool, filters):
    schema = declaration(tool)["inputSchema"]
    rows = []
    for name, argument in schema["properties"].items():
        if filters == (issubclass(TOOLS[tool], Filters) and name in Filters.model_fields):
            kind = f"{argument['items']['type']}s" if "items" in argument else argument["type"]
            default = f"`{json.dumps(argument['default'])}`" if "default" in argument else ""
            default = "required" if name in schema.get("required", ()) else default
            rows.append(
                [f"`{name}`", ", ".join(argument.get("enum", [kind])), default, argument["description"]]
            )
    return _table(["Argument", "Type", "Default", "Meaning"], rows)


def _commands():
    yield COMMANDS_OPENING
    root = click.Context(assetkeep, info_name="assetkeep")
    for title, section in SECTIONS.items():
        yield f"## {title}"
        for name in (name for names in section.values() for name in names):
            yield from _command(click.Context(assetkeep.get_command(root, name), root, name))
    yield "## Filters"
    yield _options(assetkeep.get_command(root, "search"), filters=True)


def _command(context):
    command = context.command
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            yield from _command(click.Context(inner, context, name))
        return
    yield f"### `{' '.join([context.command_path, *command.collect_usage_pieces(context)[1:]])}`"
    yield inspect.cleandoc(command.help)
    yield _options(command, filters=False)
    yield "It also takes the [filters](#filters)." if _options(command, filters=True) else ""


def _options(command, filters):
    context = click.Context(command)
    filtering = command.name in ("search", "list")
    flags = [
        (option.get_help_record(context)[0].removesuffix(" RANGE").replace("|", r"\|"), option.help)
        for option in command.params
        if isinstance(option, click.Option)
        and option.name != "as_json"
        and filters == (filtering and option.name in Filters.model_fields)
    ]
    return _table(["Option", "Meaning"], [[f"`{flag}`", meaning] for flag, meaning in flags])


if __name__ == "__main__":
    for file, text in pages().items():
        (DOCS / file).write_text(text, encoding="utf-8", newline="\n")
