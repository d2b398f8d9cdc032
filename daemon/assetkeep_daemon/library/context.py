"""What an operation's handler has to work with, and how it is found."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, get_type_hints

from assetkeep_daemon.ingest.ingest import Ingest
from assetkeep_daemon.ingest.reader import Reader
from assetkeep_daemon.library.activity import ActivityLog
from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.events import Events
from assetkeep_daemon.library.exports import Exports
from assetkeep_daemon.library.imports import Imports
from assetkeep_daemon.library.switches import Switches
from assetkeep_daemon.library.upkeep import Upkeep
from assetkeep_daemon.search.index import Index
from assetkeep_daemon.store.store import Store
from assetkeep_shared.paths import Home


class Context(NamedTuple):
    actor: Actor
    home: Home
    store: Store
    search: Index
    ingest: Ingest
    imports: Imports
    exports: Exports
    events: Events
    switches: Switches
    activity: ActivityLog
    upkeep: Upkeep
    stop_wanted: threading.Event

    @property
    def reader(self) -> Reader:
        return self.ingest.reader


Handler = TypeVar("Handler", bound=Callable[..., Any])
HANDLERS: dict[type, Callable[[Context, Any], Any]] = {}


def request_type(handler: Callable[..., Any]) -> type:
    declared: type = get_type_hints(handler)["request"]
    return declared


def handles(handler: Handler) -> Handler:
    """Makes `handler(context, request)` the one that answers the type of its `request`."""
    HANDLERS[request_type(handler)] = handler
    return handler
