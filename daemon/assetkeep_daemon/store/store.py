"""The library and its readings, with word of every commit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from assetkeep_daemon.store import recovery
from assetkeep_daemon.store.cache import Cache
from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.database import DAMAGE, Database, Queries
from assetkeep_daemon.store.migrating import open_library
from assetkeep_daemon.store.schema import READINGS
from assetkeep_daemon.store.spent_ids import SpentIds
from assetkeep_shared.paths import Home


class Transaction(Queries):
    """Whatever writes through it notes in `changes` what it touched."""

    def __init__(self, queries: Queries) -> None:
        super().__init__(queries.connection)
        self.changes = Changes()


class Store:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._spent_ids = SpentIds(home)
        self.library = open_library(home)
        with self.library.reading() as queries:
            self.uuid: str = queries.value("SELECT uuid FROM library")
        self.readings = Cache(home.cache / "readings.db", READINGS, owner=self.uuid)
        self.library.attach("cache", self.readings)
        self.listeners: list[Callable[[Changes], None]] = []
        """Called after each commit that changed something, in order, before the next write starts."""
        self.on_damage: Callable[[], None] = lambda: None
        """Called by whoever meets damage, perhaps with locks held, so it must leave `mend` to another."""
        self.on_readings_lost: Callable[[], None] = lambda: None
        self.commits = 0
        """How many there have been since the start."""
        self.still = threading.RLock()
        """Held by every write until its listeners return. Hold it to see database and mirrors agree."""

    @contextmanager
    def reading(self) -> Iterator[Queries]:
        """Sees the tables of both files."""
        try:
            with self.library.reading() as queries:
                yield queries
        except DAMAGE:
            self.on_damage()
            raise

    def writing(self) -> AbstractContextManager[Transaction]:
        return self._transaction(self.library, "library")

    def writing_readings(self) -> AbstractContextManager[Transaction]:
        return self._transaction(self.readings, "readings")

    def revision(self) -> str:
        """Differs whenever listeners have been told of a change, across restarts too."""
        with self.reading() as queries:
            return "{}-{}-{}".format(
                *queries.row("SELECT uuid, library.revision, readings.revision FROM library, readings")
            )

    def library_revision(self) -> int:
        with self.reading() as queries:
            return int(queries.value("SELECT revision FROM library"))

    def check_library(self) -> bool:
        """A damaged one takes no more writes, as they would be lost with it."""
        if not self.library.refusal and not self.library.is_sound():
            self.library.refusal = recovery.DAMAGED
            with suppress(OSError):
                recovery.suspicion_file(self._home).touch()
        return not self.library.refusal

    def mend(self) -> bool:
        """Looks for damage, and empties the readings if it lies there. Returns whether all is well now."""
        with self.still:
            if self.check_library() and self._discard_readings_if_damaged():
                self._announce_no_readings()
            return not self.library.refusal

    def close(self) -> None:
        with self.still:
            self.library.close()
            self.readings.close()

    @contextmanager
    def _transaction(self, database: Database, counter: str) -> Iterator[Transaction]:
        with self.still:
            try:
                with database.writing() as queries:
                    transaction = Transaction(queries)
                    yield transaction
                    if transaction.changes:
                        # Random steps, so that a restored or rebuilt file never repeats an earlier revision.
                        queries.run(f"UPDATE {counter} SET revision = revision + 1 + (random() & 0xFFFFF)")
                    if database is self.library:
                        self._spent_ids.note(queries)
            except DAMAGE:
                self.on_damage()
                raise
            self.readings.retry_writing()
            if transaction.changes:
                self._announce(transaction.changes)

    def _announce(self, changes: Changes) -> None:
        """The commit stands, so damaged readings must not keep a listener from hearing of it."""
        self.commits += 1
        readings_lost = False
        for listener in self.listeners:
            try:
                listener(changes)
            except DAMAGE:
                if not (readings_lost := self._discard_readings_if_damaged()):
                    raise
                listener(changes)
        if readings_lost:
            self._announce_no_readings()

    def _discard_readings_if_damaged(self) -> bool:
        if damaged := not self.readings.is_sound():
            self.readings.start_afresh()
        return damaged

    def _announce_no_readings(self) -> None:
        with self.reading() as queries:
            everything = set(queries.column("SELECT id FROM assets"))
        self._announce(Changes(read=everything))
        self.on_readings_lost()
