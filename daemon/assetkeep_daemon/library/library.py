"""The one door to the library. A drag in the window and a tool call both come through here."""

import logging
import threading
from collections.abc import Callable, Iterator

from assetkeep_daemon.ingest.ingest import Ingest
from assetkeep_daemon.library import (  # noqa: F401 - importing them registers their handlers
    arranging,
    browsing,
    exporting,
    finding,
    importing,
    labelling,
    looking,
    projects,
    running,
    undoing,
)
from assetkeep_daemon.library.activity import ActivityLog
from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.context import HANDLERS, Context
from assetkeep_daemon.library.events import Events
from assetkeep_daemon.library.exports import Exports
from assetkeep_daemon.library.imports import Imports
from assetkeep_daemon.library.showing import UnknownId
from assetkeep_daemon.library.switches import Endpoint, Switches
from assetkeep_daemon.library.upkeep import Upkeep, open_store
from assetkeep_daemon.search.index import Index
from assetkeep_daemon.store.database import DAMAGE
from assetkeep_daemon.store.recovery import DAMAGED
from assetkeep_shared.config import Settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import Event, PreviewsReady
from assetkeep_shared.operations.base import Access, Operation, Result
from assetkeep_shared.paths import Home

log = logging.getLogger(__name__)


class Library:
    def __init__(self, home: Home) -> None:
        self.events = events = Events()
        self.activity = ActivityLog(home.data / "activity.json", events.state_changed)
        self.stop_wanted = threading.Event()
        switches = Switches(home)
        store, index = open_store(home, lambda store: Index(store, home.cache, events.state_changed))
        upkeep = Upkeep(home, store, on_readings_lost=lambda: ingest.backlog.search_again())
        ingest: Ingest = Ingest(home, store, events.state_changed, self._announce_previews)
        imports = Imports(store, ingest, switches, events)
        self._context = Context(
            Actor("Assetkeep", is_assistant=False), home, store, index, ingest, imports, Exports(events),
            events, switches, self.activity, upkeep, self.stop_wanted,
        )  # fmt: skip
        store.listeners.append(lambda _: events.state_changed())
        switches.listeners.append(self._follow_settings)

    def start(self, make_endpoint: Callable[[], Endpoint] | None = None) -> None:
        self._context.imports.start()
        self._context.switches.start(make_endpoint)
        self._context.ingest.start()

    def call(self, request: Operation[Result], actor: Actor) -> Result:
        """Raises `AssetkeepError`, and nothing else."""
        if actor.is_assistant:
            self._check_access(request.access)
        try:
            return self._answer(request, actor)
        except UnknownId as error:
            raise AssetkeepError(str(error) if actor.is_assistant else error.for_user) from None
        except AssetkeepError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise AssetkeepError(
                f"{place}{error.strerror or error}; put that right and try again."
            ) from error
        except Exception as error:
            log.exception("%s failed", request.operation_name())
            if isinstance(error, DAMAGE):
                raise AssetkeepError(DAMAGED) from error
            raise AssetkeepError("That failed unexpectedly; the daemon's log has the details.") from error

    def subscribe(self, role: str, is_heard: Callable[[], bool]) -> Iterator[Event]:
        return self.events.stream(role, lambda: running.state(self._context), is_heard)

    def close(self) -> None:
        context = self._context
        self.stop_wanted.set()
        for part in (
            context.imports,
            context.exports,
            context.switches,
            context.ingest,
            context.upkeep,
            context.search,
        ):
            part.close()
        context.store.close()
        self.activity.save()
        self.events.close()

    def _answer(self, request: Operation[Result], actor: Actor) -> Result:
        handler = HANDLERS[type(request)]
        context = Context(actor, *self._context[1:])
        try:
            result: Result = handler(context, request)
        except DAMAGE:
            if not context.store.mend():
                raise
            result = handler(context, request)
        return result

    def _check_access(self, access: Access) -> None:
        if access is Access.USER:
            raise AssetkeepError("Only the user can do that; ask them.")
        if access is Access.WRITE:
            self._context.switches.reload()
            if not self._context.switches.settings.mcp.allow_writes:
                raise AssetkeepError(
                    "Write tools are off; ask the user to switch them on in Assetkeep's tray menu, "
                    "or with `assetkeep config set mcp.allow_writes true`."
                )

    def _follow_settings(self, settings: Settings) -> None:
        self._context.search.configure(settings.search)
        self.events.state_changed()

    def _announce_previews(self, ids: list[int]) -> None:
        self.events.publish(PreviewsReady(asset_ids=ids), role="window")
