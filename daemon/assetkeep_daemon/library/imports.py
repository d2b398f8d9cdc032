"""Imports from request to end: approval, the queue, progress and cancelling."""

import logging
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace

from assetkeep_daemon.ingest import admission
from assetkeep_daemon.ingest.ingest import Ingest
from assetkeep_daemon.ingest.rules import Cancelled
from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.approvals import MOST_WAITING, ApprovalDesk
from assetkeep_daemon.library.events import Events
from assetkeep_daemon.library.switches import Switches
from assetkeep_daemon.sources.naming import shown_path
from assetkeep_daemon.store import history, imports
from assetkeep_daemon.store.bundles import BundleRow
from assetkeep_daemon.store.database import CannotWrite
from assetkeep_daemon.store.imports import ImportRow
from assetkeep_daemon.store.store import Store
from assetkeep_shared.config import Settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import Notice
from assetkeep_shared.operations.importing import Approval, ImportState, ImportStatus
from assetkeep_shared.text import counted, plain

log = logging.getLogger(__name__)

MOST_QUEUED = 1000
_WRITES_OFF = "The user switched write tools off before answering."


@dataclass
class _Open:
    """An import that has not ended, or whose end could not be stored."""

    row: ImportRow
    tally: admission.Tally | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)


class Imports:
    def __init__(self, store: Store, ingest: Ingest, switches: Switches, events: Events) -> None:
        self._store, self._ingest, self._switches, self._events = store, ingest, switches, events
        self.desk = ApprovalDesk(self._answered, events.state_changed)
        self._open: dict[int, _Open] = {}
        self._queue: deque[_Open] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="imports", daemon=True)
        switches.listeners.append(self._follow_settings)

    def start(self) -> None:
        """What a crash or a stop interrupted goes on. A question that was never answered is denied."""
        with self._store.reading() as queries:
            unfinished = imports.unfinished(queries)
        for row in unfinished:
            self._open[row.id] = _Open(row)
            unanswered = row.status.state == "awaiting_approval"
            self._answered(row.id, "Assetkeep stopped before the user answered." if unanswered else None)
        self._thread.start()

    @property
    def under_way(self) -> list[ImportStatus]:
        with self._changed:
            return [
                one.row.status for one in self._open.values() if one.row.status.state in ("queued", "running")
            ]

    def request(self, given: str, target: BundleRow | None, actor: Actor) -> int:
        path = admission.admit(given, self._ingest.own_folders, for_assistant=actor.is_assistant)
        asks = actor.is_assistant and not self._switches.settings.mcp.import_without_asking
        state: ImportState = "awaiting_approval" if asks else "queued"
        status = ImportStatus(import_id=0, state=state, path=shown_path(path))
        one = _Open(ImportRow(path, target and target.id, actor.client, actor.is_assistant, status))
        with self._store.still, self._changed:
            if (same := self._make_room(one.row)) is not None:
                return same
            with self._store.writing() as transaction:
                imports.add(transaction, one.row)
            self._open[one.row.id] = one
        if actor.is_assistant:
            one.tally = self._count(one)
        if asks and one.tally:
            self._ask(one.row, one.tally, target)
        else:
            self._answered(one.row.id, None)
        return one.row.id

    def status(self, import_id: int, wait_seconds: float) -> ImportStatus:
        with self._changed:
            if one := self._open.get(import_id):
                self._changed.wait_for(lambda: one.row.status.ended or self._closed, wait_seconds)
                return one.row.status.model_copy(deep=True)
        with self._store.reading() as queries:
            if row := imports.by_id(queries, import_id):
                return row.status
        raise AssetkeepError(f"There is no import {import_id}; use the import_id that import_path gave.")

    def cancel(self, import_id: int) -> None:
        if self.desk.settle(import_id, "The user denied it."):
            return
        with self._changed:
            one = self._open.get(import_id)
            was_queued = one in self._queue
            if one:
                one.cancelled.set()
            if one and was_queued:
                self._queue.remove(one)
        if one and was_queued:
            self._end(one, "cancelled")
        self.status(import_id, wait_seconds=10)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for one in self._open.values():
                one.cancelled.set()
            self._changed.notify_all()
        if self._thread.is_alive():
            self._thread.join()

    def _make_room(self, row: ImportRow) -> int | None:
        """A flood of requests must not bury the user. Returns the id of a like one that is waiting."""
        asking = [one.row for one in self._open.values() if one.row.status.state == "awaiting_approval"]
        if row.status.state == "awaiting_approval":
            for other in asking:
                if (other.path, other.target_bundle_id) == (row.path, row.target_bundle_id):
                    return other.id
            if len(asking) >= MOST_WAITING:
                raise AssetkeepError(
                    f"{MOST_WAITING} imports already wait for the user's answer; "
                    "wait for those, or ask for their common parent folder."
                )
        if len(self._queue) >= MOST_QUEUED:
            raise AssetkeepError(f"{MOST_QUEUED:,} imports are queued already; wait for some to finish.")
        return None

    def _count(self, one: _Open) -> admission.Tally:
        try:
            return admission.count(one.row.path, self._ingest.own_folders)
        except OSError as error:
            # Else it would wait for ever, in one of the few places that there are for questions.
            self._end(one, "failed", f"It could not be read ({error.strerror}).")
            raise

    def _ask(self, row: ImportRow, tally: admission.Tally, target: BundleRow | None) -> None:
        self.desk.ask(
            Approval(
                id=row.id,
                client=row.client,
                path=row.status.path,
                file_count=tally.files + tally.packages,
                package_count=tally.packages,
                total_size=tally.size,
                counted_all=tally.whole,
                target_bundle=target and target.name,
                expires_at=0,
            )
        )
        # The switch may have been turned off while the files were counted.
        self._follow_settings(self._switches.settings)

    def _follow_settings(self, settings: Settings) -> None:
        if not settings.mcp.allow_writes:
            self.desk.void(_WRITES_OFF)

    def _answered(self, import_id: int, refusal: str | None) -> None:
        one = self._open[import_id]
        if refusal:
            self._end(one, "denied", refusal)
            return
        status = one.row.status
        if one.tally:
            status.file_count, status.package_count = one.tally.files + one.tally.packages, one.tally.packages
        status.state = "queued"
        with suppress(CannotWrite), self._store.writing() as transaction:
            imports.save(transaction, one.row)
        with self._changed:
            self._queue.append(one)
            self._changed.notify_all()
        self._events.state_changed()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._closed)
                if self._closed:
                    return
                one = self._queue.popleft()
                one.row.status.state = "running"
            self._run(one)

    def _run(self, one: _Open) -> None:
        try:
            with self._ingest.importing(one.row, one.cancelled):
                self._end(one, "done")
        except Cancelled:
            if not self._closed:
                self._end(one, "cancelled")
        except AssetkeepError as error:
            if not self._closed:
                self._forget_unstored(one)
                self._end(one, "failed", str(error))
        except Exception:
            log.exception("The import of %r failed", one.row.path)
            self._end(one, "failed", "It failed unexpectedly; the daemon's log has the details.")

    def _forget_unstored(self, one: _Open) -> None:
        """The row may count files, and name a history entry, from a commit that failed."""
        with self._store.reading() as queries:
            one.row = imports.by_id(queries, one.row.id) or one.row

    def _end(self, one: _Open, state: ImportState, message: str | None = None) -> None:
        ended = replace(
            one.row, status=one.row.status.model_copy(update={"state": state, "message": message})
        )
        sentence, stored = _sentence(ended.status), False
        with suppress(CannotWrite):
            with self._store.writing() as transaction:
                imports.save(transaction, ended)
                history.audit(transaction, ended.client, f"{sentence} ({ended.status.path})")
            stored = True
        with self._changed:
            one.row = ended
            if stored:
                del self._open[ended.id]
            self._changed.notify_all()
        if state != "denied":
            self._events.publish(
                Notice(
                    topic="import",
                    text=sentence,
                    client=ended.client,
                    by_assistant=ended.by_assistant,
                    entry_id=ended.entry_id,
                )
            )
        self._events.state_changed()


def _sentence(status: ImportStatus) -> str:
    name = plain(status.path.replace("\\", "/").rstrip("/").rpartition("/")[2], 80)
    assets = counted(status.imported, "asset")
    if status.state == "done":
        return f"Imported {assets} from '{name}'" if status.imported else f"Found nothing new in '{name}'"
    if status.state == "cancelled":
        return f"Cancelled the import of '{name}', keeping {assets}"
    return (
        f"The import of '{name}' {'was denied' if status.state == 'denied' else 'failed'}: {status.message}"
    )
