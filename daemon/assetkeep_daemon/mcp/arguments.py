"""Reading a tool's arguments as clients really send them."""

import json
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Operation, explain
from assetkeep_shared.tools import TOOLS, declaration


def read_request(tool: str, arguments: Any) -> Operation[Any]:
    if tool not in TOOLS:
        raise AssetkeepError(f"There is no tool named {tool[:100]!r}; use one from tools/list.")
    if not isinstance(arguments := _unwrapped(arguments), dict):
        raise AssetkeepError(f"The arguments of {tool} must be a JSON object.")
    known = declaration(tool)["inputSchema"]["properties"]
    if unknown := [repr(name[:100]) for name in arguments if name not in known]:
        offered = ", ".join(known) or "none"
        raise AssetkeepError(f"{tool} has no argument {', '.join(unknown[:4])}; it takes {offered}.")
    given = {name: _as_declared(value, known[name]) for name, value in arguments.items()}
    try:
        return TOOLS[tool].model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise AssetkeepError(f"Wrong arguments for {tool}. {explain(error)}") from None


def _as_declared(value: Any, schema: dict[str, Any]) -> Any:
    """None for an argument that was not meant. Numbers in strings are left for pydantic to read."""
    free_text = schema["type"] == "string" and "enum" not in schema
    if value is None or (value in ("", "null") and not free_text):
        return None
    if schema["type"] == "array":
        return [_as_declared(item, schema["items"]) for item in _as_list(value, schema["items"]["type"])]
    if isinstance(value, bool) and schema["type"] != "boolean":
        # Else `true` would be read as the id 1.
        return str(value).lower()
    if isinstance(value, str) and "enum" in schema:
        return value.lower()
    return value


def _as_list(value: Any, item_type: str) -> list[Any]:
    if isinstance(items := _unwrapped(value), list):
        return items
    return value.split(",") if isinstance(value, str) and item_type == "integer" else [value]


def _unwrapped(value: Any) -> Any:
    """What a string holds, if that is JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) else value
    return value
