"""The library and its readings, with word of every commit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from assetkeep_daemon.store.changes import Changes
from assetkeep_daemon.store.database import Database, Queries
from assetkeep_daemon.store.migrating import open_library
from assetkeep_daemon.store.schema import READINGS
from assetkeep_shared.paths import Home


class Transaction(Queries):
    """Whatever writes through it notes in `changes` what it touched."""

    def __init__(self, queries: Queries) -> None:
        super().__init__(queries.connection)
        self.changes = Changes()


class Store:
    def __init__(self, home: Home) -> None:
        self.library = open_library(home)
        with self.library.reading() as queries:
            self.uuid: str = queries.value("SELECT uuid FROM library")
        self.readings = Database.rebuildable(home.cache / "readings.db", READINGS, owner=self.uuid)
        self.library.attach("cache", self.readings)
        self.listeners: list[Callable[[Changes], None]] = []
        """Called after each commit that changed something, in order, before the next write starts."""
        self.commits = 0
        """How many there have been since the start."""
        self.still = threading.RLock()
        """Held by every write until its listeners return. Hold it to see database and mirrors agree."""

    def reading(self) -> AbstractContextManager[Queries]:
        """Sees the tables of both files."""
        return self.library.reading()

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

    def discard_readings(self) -> None:
        with self.still:
            self.readings.start_afresh()
            with self.reading() as queries, self.writing_readings() as transaction:
                transaction.changes.read.update(queries.column("SELECT id FROM assets"))

    def close(self) -> None:
        with self.still:
            self.library.close()
            self.readings.close()

    @contextmanager
    def _transaction(self, database: Database, counter: str) -> Iterator[Transaction]:
        with self.still:
            with database.writing() as queries:
                transaction = Transaction(queries)
                yield transaction
                if transaction.changes:
                    # Random steps, so that a restored or rebuilt file never repeats an earlier revision.
                    queries.run(f"UPDATE {counter} SET revision = revision + 1 + (random() & 0xFFFFF)")
            if transaction.changes:
                self.commits += 1
                for listener in self.listeners:
                    listener(transaction.changes)
