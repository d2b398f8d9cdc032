"""Wording and cleaning of text that is shown to people and models."""

import re

# Bidirectional overrides can make a name read as another one, and invisible tags can hide text in it.
_CONTROL = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)


def plain(text: str, limit: int = 500) -> str:
    """One line with no control characters, of at most `limit` characters."""
    line = _CONTROL.sub(" ", text[: limit + 1]).strip()
    return line if len(text) <= limit else line[: limit - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def byte_size(size: float) -> str:
    if size < 1000:
        return counted(int(size), "byte")
    for unit in ("KB", "MB", "GB", "TB"):
        size /= 1000
        if size < 999.95 or unit == "TB":
            break
    return f"{size:.1f} {unit}"
