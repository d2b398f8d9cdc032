"""The same two functions as `jsonc`, for TOML."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from assetkeep_shared.ai_clients.nesting import nested


def load(text: str) -> Any:
    return tomllib.loads(text.removeprefix("\ufeff"))


def put(text: str, keys: Sequence[str], value: Any) -> str:
    body = text.removeprefix("\ufeff")
    edited = text[: len(text) - len(body)] + _put(body, keys, value)
    return edited.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else edited


def _put(text: str, keys: Sequence[str], value: Any) -> str:
    import tomlkit

    # A new table goes at the end, since among dotted keys tomlkit would put it above the keys that follow.
    with suppress(tomllib.TOMLDecodeError):
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        appended = text + gap + tomlkit.dumps(nested(keys, value))
        tomllib.loads(appended)
        return appended
    document = tomlkit.parse(text)
    table: Any = document
    while keys[1:] and isinstance(table.get(keys[0]), dict):
        table, keys = table[keys[0]], keys[1:]
    table[keys[0]] = nested(keys[1:], value)
    return document.as_string()
