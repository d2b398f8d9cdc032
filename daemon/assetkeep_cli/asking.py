"""Asking the daemon of this library."""

from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Operation, Result, explain
from assetkeep_shared.paths import Home

if TYPE_CHECKING:
    from assetkeep_shared.events import State


@cache
def client() -> Client:
    return Client(Home.locate())


def ask(operation: type[Operation[Result]], /, **arguments: Any) -> Result:
    return client().call(request(operation, **arguments))


def request(operation: type[Operation[Result]], /, **arguments: Any) -> Operation[Result]:
    """Options that were not given are left out, so that the operation's own defaults apply."""
    try:
        return operation(**{name: value for name, value in arguments.items() if value not in (None, ())})
    except ValidationError as error:
        raise AssetkeepError(explain(error)) from None


def every_item(operation: type[Operation[Any]], /, **arguments: Any) -> list[Any]:
    """The items of all the pages of a list."""
    items: list[Any] = []
    while True:
        page = ask(operation, offset=len(items), limit=200, **arguments)
        items += page.items
        if not page.items or len(items) >= page.total:
            return items


def daemon_state() -> "State":
    return next(event for event in client().events() if event.kind == "state")
