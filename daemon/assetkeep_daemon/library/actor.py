"""Who asks for an operation."""

from typing import NamedTuple


class Actor(NamedTuple):
    client: str
    is_assistant: bool
