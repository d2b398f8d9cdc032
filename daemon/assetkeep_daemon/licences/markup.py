"""Markdown, HTML and RTF as plain lines, with bullets, headings and the addresses of links kept."""

import html
import re
from collections.abc import Iterator

_STEPS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"""<a\s[^<>]*?href=["']([^"'<>]*+)[^<>]*+>([^<]*+)""", r"\2 (\1)"),
        (r"<li\b[^<>]*+>", "\n- "),
        (r"<h\d\b[^<>]*+>", "\n\n# "),
        (r"</(?:p|h\d|div|ul|tr)>", "\n\n"),
        (r"</?[a-z][a-z0-9]*+(?:\s[^<>]*+)?/?>", " "),
        (r"!\[[^\[\]]*+\]\([^()]*+\)|^\[[^\[\]]*+\]: \S+$|^```\w*$|^[ \t]*+(?:> ?)+", ""),
        (r"\[([^\[\]]*+)\]\(([^()]*+)\)", r"\1 (\2)"),
        (r"\[([^\[\]]*+)\](?:\[[^\[\]]*+\])", r"\1"),
        (r"^[ \t]*+\*\*([^*\n]{1,80}+)\*\*[ \t]*$", r"# \1"),
        (r"\\(?=[_*.\[\]()-])|\*\*++|\b_(?=\w[\w ]{0,20}:)|(?<=:)_", ""),
    )
]
_PLAINER = str.maketrans("\u00a0\u2010\u2011", " --")
_TABLE_RULE = re.compile(r"[\s|:-]*+")


def _from_rtf(text: str) -> str:
    text = re.sub(r"\\(?:par|line)\b ?|\\\n", "\n", re.sub(r"(?<!\\)\n", "", text))
    text = re.sub(
        r"\\'([0-9a-f]{2})", lambda found: bytes.fromhex(found[1]).decode("cp1252", "replace"), text
    )
    return re.sub(r"\{\\(?:\*|fonttbl|colortbl)(?:[^{}]|\{[^{}]*+\})*+\}|\\[a-z]++-?\d*+ ?|[{}]", "", text)


def _without_tables(lines: list[str]) -> Iterator[str]:
    """Each row becomes a list item that names its columns."""
    columns: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if "|" not in line:
            columns = []
            yield line
        elif "|" in following and _TABLE_RULE.fullmatch(following):
            columns = cells
        elif not columns:
            yield line
        elif not _TABLE_RULE.fullmatch(line):
            yield f"- {cells[0]}"
            yield from (
                f"  {column}: {cell}" for column, cell in zip(columns[1:], cells[1:], strict=False) if cell
            )


def plain_lines(text: str) -> str:
    text = "\n".join(text.translate(_PLAINER).splitlines())
    if text.startswith("{\\rtf"):
        text = _from_rtf(text)
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return html.unescape("\n".join(_without_tables(text.split("\n"))))
