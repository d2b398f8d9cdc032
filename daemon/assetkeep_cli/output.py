"""Printing for people and for scripts. Names come from files, so none reaches the terminal raw."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any

import click
from pydantic_core import to_jsonable_python

from assetkeep_shared.text import plain

Row = Sequence[object]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(text: str = "", *, aside: bool = False) -> None:
    """An aside goes to stderr, out of the way of what a script reads."""
    click.echo(_safe(text), err=aside)


def print_json(value: Any) -> None:
    click.echo(json.dumps(to_jsonable_python(value), indent=2))


def report(value: Any, as_json: bool, sentence: str) -> None:
    if as_json:
        print_json(value)
    else:
        say(sentence)


def report_list(
    items: Sequence[Any], as_json: bool, headings: str, row: Callable[[Any], Row], empty: str
) -> None:
    if as_json or not items:
        report(items, as_json, empty)
    else:
        table(map(row, items), headings)


def table(rows: Iterable[Row], headings: str = "") -> None:
    """Headings are parted by commas. One that ends in `>` aligns its column to the right."""
    titles = headings.split(", ") if headings else []
    lines = [[_safe("" if cell is None else str(cell)) for cell in row] for row in rows]
    if titles:
        lines.insert(0, [title.rstrip(">") for title in titles])
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = []
        for column, cell in enumerate(line):
            padding = " " * (widths[column] - _width(cell))
            cells.append(padding + cell if titles and titles[column].endswith(">") else cell + padding)
        text = "  ".join(cells).rstrip()
        click.echo(click.style(text, bold=True) if titles and number == 0 else text)


def facts(labelled: dict[str, object]) -> None:
    """A label and its value on each line. A list takes several lines, and what is empty takes none."""
    table(
        (label if position == 0 else "", item)
        for label, value in labelled.items()
        for position, item in enumerate(value if isinstance(value, list) else [value])
        if item not in (None, "")
    )


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}"


def _safe(text: str) -> str:
    return text if text.isprintable() else plain(text, len(text))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
