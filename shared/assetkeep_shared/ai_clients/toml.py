"""The same two functions as `jsonc`, for TOML."""

import tomllib
from collections.abc import Sequence
from typing import Any


def load(text: str) -> Any:
    return tomllib.loads(text.removeprefix("\ufeff"))


def put(text: str, keys: Sequence[str], value: Any) -> str:
    import tomlkit

    body = text.removeprefix("\ufeff")
    document = tomlkit.parse(body)
    table: Any = document
    while keys[1:] and isinstance(table.get(keys[0]), dict):
        table, keys = table[keys[0]], keys[1:]
    for key in reversed(keys[1:]):
        value = {key: value}
    table[keys[0]] = value
    edited = text[: len(text) - len(body)] + document.as_string()
    return edited.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else edited
