"""The reading that is still to do, and the threads that feed it to the workers.

The queue is not stored: what is unfinished shows in the database, so it is found again at each start.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from pyroaring import BitMap

from assetkeep_daemon.formats.pack_marks import is_licence_source
from assetkeep_daemon.ingest.pool import CORES, Stopped
from assetkeep_daemon.ingest.reader import READERS, Reader
from assetkeep_daemon.store import folders, readings
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.database import CannotWrite
from assetkeep_daemon.store.store import Store

log = logging.getLogger(__name__)

_READ_AT_ONCE, _DRAWN_AT_ONCE, _WANTED_AT_ONCE, _WANTED_KEPT = 250, 24, 4, 1000
_SECONDS_BETWEEN_TRIES = 30


class Job(NamedTuple):
    action: Callable[[], object]
    files: int = 0
    reads: bool = False
    """It inspects files, or looks for those that need it."""


class Backlog:
    """In order: previews that someone is looking at, facts and references, then the other previews."""

    def __init__(self, store: Store, reader: Reader, on_progress: Callable[[], None]) -> None:
        self._store, self._reader, self._on_progress = store, reader, on_progress
        self._wanted: list[int] = []
        self._unread, self._undrawn = BitMap(), BitMap()
        self._folders: set[int] = set()
        self._revised: set[str] = set()
        self._search_due = True
        self._readers_unconfirmed = False
        self._in_hand: list[Job] = []
        self._held = False
        self._closed = False
        self._changed = threading.Condition()
        self._threads = [
            threading.Thread(target=self._work, name="reading", daemon=True) for _ in range(CORES)
        ]
        store.listeners.append(self._follow)
        reader.files.all_read = self._all_read

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    @property
    def pending(self) -> int:
        with self._changed:
            loose_ends = self._search_due or self._folders or self._revised or self._wanted or self._in_hand
            return self.unfinished_files or int(bool(loose_ends))

    @property
    def unfinished_files(self) -> int:
        with self._changed:
            return self._unread.union_cardinality(self._undrawn) + sum(job.files for job in self._in_hand)

    @property
    def licences_are_current(self) -> bool:
        with self._changed:
            return self._all_read() and not (self._folders or self._revised)

    def hurry(self, ids: list[int]) -> None:
        with self._changed:
            self._wanted = list(dict.fromkeys(ids + self._wanted))[:_WANTED_KEPT]
            self._changed.notify_all()

    def hold(self, held: bool) -> None:
        """While an import walks, names come first."""
        with self._changed:
            self._held = held
            self._changed.notify_all()

    def search_again(self) -> None:
        with self._changed:
            self._search_due = True
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._reader.pool.close()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()

    def _follow(self, changes: Changes) -> None:
        if not (changes.added or changes.files or changes.folders or changes.revised):
            return
        if changes.files or changes.revised or not changes.added:
            self._reader.licences.forget()
        with self._changed:
            for added in changes.added:
                self._unread.add_range(added.start, added.stop)
            self._unread.update(changes.files)
            self._folders |= changes.folders
            self._revised |= changes.revised
            self._changed.notify_all()

    def _work(self) -> None:
        while job := self._next_job():
            try:
                job.action()
            except Stopped:
                return
            except Exception:
                log.exception("Background reading failed")
            with self._changed:
                self._in_hand.remove(job)
                if self._store.readings.write_problem:
                    self._give_up_for_now()
            self._on_progress()

    def _give_up_for_now(self) -> None:
        """On a full disk, all that is read would be thrown away."""
        if self._unread or self._undrawn or not self._in_hand:
            self._unread, self._undrawn = BitMap(), BitMap()
            retry = threading.Timer(_SECONDS_BETWEEN_TRIES, self.search_again)
            retry.daemon = True
            retry.start()

    def _next_job(self) -> Job | None:
        with self._changed:
            while not self._closed:
                if job := self._choose():
                    self._in_hand.append(job)
                    return job
                self._changed.wait()
            return None

    def _choose(self) -> Job | None:
        if self._wanted:
            wanted, self._wanted = self._wanted[:_WANTED_AT_ONCE], self._wanted[_WANTED_AT_ONCE:]
            return Job(lambda: self._reader.draw(wanted))
        if self._held:
            return None
        if self._search_due:
            self._search_due = False
            return Job(self._find_unfinished, reads=True)
        if self._folders:
            changed, self._folders = self._folders, set()
            return Job(lambda: self._revisit(changed), reads=True)
        if self._unread:
            unread = _take(self._unread, _READ_AT_ONCE)
            return Job(lambda: self._queue(undrawn=self._reader.read(unread)), len(unread), reads=True)
        if self._revised:
            revised, self._revised = self._revised, set()
            return Job(lambda: self._spread(revised), reads=True)
        if self._undrawn:
            undrawn = _take(self._undrawn, _DRAWN_AT_ONCE)
            return Job(lambda: self._reader.draw(undrawn), len(undrawn))
        if self._readers_unconfirmed and not self._in_hand:
            self._readers_unconfirmed = False
            return Job(self._confirm_readers)
        return None

    def _all_read(self) -> bool:
        with self._changed:
            return not (self._search_due or self._unread or any(job.reads for job in self._in_hand))

    def _queue(self, unread: Iterable[int] = (), undrawn: Iterable[int] = ()) -> None:
        with self._changed:
            self._unread.update(unread)
            self._undrawn.update(undrawn)
            self._changed.notify_all()

    def _find_unfinished(self) -> None:
        with self._store.reading() as queries:
            self._queue(unread=readings.unfinished(queries, READERS))
        self._readers_unconfirmed = True

    def _confirm_readers(self) -> None:
        """Only once all is read, so that a start in between looks at every file again."""
        with suppress(CannotWrite), self._store.writing_readings() as transaction:
            readings.set_readers(transaction, READERS)

    def _revisit(self, folder_ids: set[int]) -> None:
        """A folder that is back, or has moved, may hold unread files or lie under another licence."""
        with self._store.reading() as queries:
            self._queue(unread=folders.asset_ids(queries, folder_ids))

    def _spread(self, paths: set[str]) -> None:
        """A changed file may change the licence of all around it, and the previews of all that use it."""
        licensed = {
            folder for folder, _, name in (path.rpartition("/") for path in paths) if is_licence_source(name)
        }
        with self._store.reading() as queries:
            relicensed = [found for folder in licensed for found in readings.ids_beneath(queries, folder)]
        waiting = [file for path in paths if (file := self._reader.files.at(path))]
        users = self._reader.sets_holding(waiting)
        while waiting and not self._closed:
            found = [user for user in self._reader.graph.used_by(waiting.pop()) if user.id not in users]
            users.update(user.id for user in found)
            waiting += found
        with self._store.writing_readings() as transaction:
            readings.forget_licences(transaction, relicensed)
            readings.forget_previews(transaction, users)
        self._queue(unread=relicensed, undrawn=users)


def _take(ids: BitMap, most: int) -> list[int]:
    """The last few are shared among the workers."""
    taken = ids[: min(most, 1 + len(ids) // CORES)]
    ids -= taken
    return list(taken)
