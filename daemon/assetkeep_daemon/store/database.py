"""One SQLite file: any number of readers, and one writer at a time."""

import json
import logging
import queue
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import apsw

from assetkeep_shared.errors import AssetkeepError

log = logging.getLogger(__name__)

IDS = "(SELECT value FROM json_each(?))"
"""For `WHERE id IN {IDS}`, bound to `listed(ids)`, which takes any number of them."""

DAMAGE = (apsw.CorruptError, apsw.NotADBError)
_CANNOT_WRITE = (apsw.FullError, apsw.ReadOnlyError, apsw.IOError, apsw.CantOpenError)
_ROWS_AT_ONCE = 500
QUICK_CHECK_BYTES = 64 << 20


class CannotWrite(AssetkeepError):
    """The disk is full or read-only. The write was dropped whole."""


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def parts_of(path: Path) -> list[Path]:
    """A database's file, and those of its journal that exist."""
    return [part for suffix in ("", "-wal", "-shm") if (part := Path(f"{path}{suffix}")).exists()]


class Queries:
    """Statements on one connection."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection

    def rows(self, sql: str, *values: Any) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: Any) -> Any:
        return next(iter(self.rows(sql, *values)), None)

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def run(self, sql: str, *values: Any) -> int:
        """Returns the number of rows changed."""
        self.rows(sql, *values)
        return self.connection.changes()

    def insert(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        """Many rows to a statement: each step hands over the GIL, which is slow to come back under load."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            places = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
            self.connection.execute(f"{statement} VALUES {places}", [value for row in some for value in row])


class Database:
    def __init__(self, path: Path, *, durable: bool) -> None:
        self.path = path
        self.write_problem: str | None = None
        self._attached: dict[str, Path] = {}
        self._fresh_schema = ""
        self._idle_readers: queue.LifoQueue[Queries] = queue.LifoQueue()
        self._turn = threading.RLock()
        self._writer = self._connect()
        try:
            self._writer.rows("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16000000")
            self._writer.rows(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._writer.rows("PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000")
        except apsw.Error:
            self.close()
            raise

    @classmethod
    def rebuildable(cls, path: Path, schema: str, owner: str = "") -> Self:
        """A cache. One that is damaged, or was made for another schema or owner, starts afresh."""
        stamp = zlib.crc32((schema + owner).encode()) >> 1
        try:
            database = cls(path, durable=False)
        except DAMAGE:
            log.warning("%s is damaged and will be rebuilt", path)
            for part in parts_of(path):
                part.unlink()
            database = cls(path, durable=False)
        database._fresh_schema = f"{schema}; PRAGMA user_version = {stamp}"
        if database._writer.value("PRAGMA user_version") != stamp or not database.is_sound(quickly=True):
            database.start_afresh()
        return database

    def start_afresh(self) -> None:
        """Empties a cache, however damaged, under its open readers."""
        with self._turn:
            self._writer.connection.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 1)
            self._writer.rows("VACUUM")
            self._writer.connection.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 0)
            with self.writing() as queries:
                queries.rows(self._fresh_schema)

    def is_sound(self, *, quickly: bool = False) -> bool:
        """With `quickly`, a file too large to check in a moment is taken on trust."""
        if quickly and self.path.stat().st_size > QUICK_CHECK_BYTES:
            return True
        try:
            with self.reading() as queries:
                return bool(queries.value("PRAGMA main.quick_check(1)") == "ok")
        except DAMAGE:
            return False

    def attach(self, name: str, other: "Database") -> None:
        """Lets readers see the other file's tables too."""
        self._attached[name] = other.path
        self._close_readers()

    @contextmanager
    def reading(self) -> Iterator[Queries]:
        try:
            reader = self._idle_readers.get_nowait()
        except queue.Empty:
            reader = self._connect()
            for name, path in self._attached.items():
                reader.rows(f"ATTACH ? AS {name}", str(path))
            reader.rows("PRAGMA query_only = ON")
        try:
            yield reader
        finally:
            self._idle_readers.put(reader)

    @contextmanager
    def writing(self) -> Iterator[Queries]:
        """One transaction. Any exception takes all of it back."""
        with self._turn:
            try:
                self._writer.rows("BEGIN IMMEDIATE")
                yield self._writer
                self._writer.rows("COMMIT")
                self.write_problem = None
            except _CANNOT_WRITE as error:
                cause = "is read-only" if isinstance(error, apsw.ReadOnlyError) else "is full or failing"
                self.write_problem = (
                    f"Nothing was changed, because the disk that holds {self.path} {cause}; "
                    "free some space or make it writable, then try again."
                )
                raise CannotWrite(self.write_problem) from error
            finally:
                if self._writer.connection.in_transaction:
                    self._writer.rows("ROLLBACK")

    def close(self) -> None:
        with self._turn:
            self._close_readers()
            self._writer.connection.close()

    def _close_readers(self) -> None:
        while not self._idle_readers.empty():
            self._idle_readers.get().connection.close()

    def _connect(self) -> Queries:
        connection = apsw.Connection(str(self.path))
        connection.set_busy_timeout(10_000)
        return Queries(connection)
