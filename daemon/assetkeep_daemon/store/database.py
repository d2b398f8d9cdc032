"""One SQLite file: any number of readers, and one writer at a time."""

import json
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import apsw

from assetkeep_shared.errors import AssetkeepError

IDS = "(SELECT value FROM json_each(?))"
"""For `WHERE id IN {IDS}`, bound to `listed(ids)`, which takes any number of them."""

DAMAGE = (apsw.CorruptError, apsw.NotADBError)
DISK_TROUBLE = (apsw.FullError, apsw.ReadOnlyError, apsw.IOError, apsw.CantOpenError, apsw.BusyError)
QUICK_CHECK_BYTES = 64 << 20
_ROWS_AT_ONCE = 500


class CannotWrite(AssetkeepError):
    """The write was dropped whole."""


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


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
    """A file that cannot be written is still read, and each write tries it anew."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.write_problem: str | None = None
        self.refusal: str | None = None
        """Once it is set, every write is refused with it."""
        self._inode: int | None = None
        self._attached: dict[str, Database] = {}
        self._attached_to: list[Database] = []
        self._idle_readers: list[Queries] = []
        self._turn = threading.RLock()
        self._writer: Queries | None = None
        with suppress(CannotWrite), self._explaining():
            self._open_writer()

    def attach(self, name: str, other: "Database") -> None:
        """Lets readers see the other file's tables too."""
        self._attached[name] = other
        other._attached_to.append(self)
        self._retire_readers()

    @contextmanager
    def reading(self) -> Iterator[Queries]:
        idle = self._idle_readers
        with self._noticing_loss():
            try:
                reader = idle.pop()
            except IndexError:
                reader = self._new_reader()
            try:
                yield reader
            finally:
                idle.append(reader)
                if idle is not self._idle_readers:
                    _close_all(idle)

    @contextmanager
    def writing(self) -> Iterator[Queries]:
        """One transaction. Any exception takes all of it back."""
        if self.refusal:
            raise CannotWrite(self.refusal)
        with self._turn, self._explaining():
            self.require_file()
            writer = self._writer or self._open_writer()
            try:
                writer.rows("BEGIN IMMEDIATE")
                yield writer
                writer.rows("COMMIT")
            finally:
                if writer.connection.in_transaction:
                    writer.rows("ROLLBACK")
            self.write_problem = None

    def retry_writing(self) -> None:
        """Clears `write_problem` if the smallest write now succeeds."""
        if self.write_problem:
            with suppress(CannotWrite, *DAMAGE), self.writing() as queries:
                queries.rows(f"PRAGMA user_version = {queries.value('PRAGMA user_version')}")

    def is_sound(self) -> bool:
        return not self._is_lost() and is_sound(self.path, thoroughly=True)

    def require_file(self) -> None:
        if self._is_lost():
            raise apsw.CorruptError(f"{self.path} was deleted or replaced")

    def close(self) -> None:
        with self._turn:
            self._retire_readers()
            if self._writer:
                self._writer.connection.close()
            self._writer = None

    def _prepare(self, writer: Queries) -> None:
        writer.rows("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")

    def _address(self) -> str:
        if self._writer:
            return uri(self.path)
        with suppress(FileNotFoundError):
            if os.path.getsize(f"{self.path}-wal"):
                return _untouching_uri(self.path)
        return f"{uri(self.path)}?immutable=1"

    def _open_writer(self) -> Queries:
        # Connections in one process share the journal's index, which stays read-only while any has it so.
        self._retire_readers()
        writer = connect(uri(self.path), apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE)
        try:
            if writer.connection.readonly("main"):
                raise apsw.ReadOnlyError
            writer.rows("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16000000")
            writer.rows("PRAGMA cache_size = -16000; BEGIN IMMEDIATE; COMMIT")
            self._prepare(writer)
        except apsw.Error:
            writer.connection.close()
            raise
        self._writer, self._inode = writer, self.path.stat().st_ino
        self._retire_readers()
        return writer

    def _new_reader(self) -> Queries:
        reader = connect(self._address())
        for name, other in self._attached.items():
            reader.rows(f"ATTACH ? AS {name}", other._address())
        return reader

    def _retire_readers(self) -> None:
        """One that is in use goes back to the old list, and is closed then."""
        for database in (self, *self._attached_to):
            idle, database._idle_readers = database._idle_readers, []
            _close_all(idle)

    def _is_lost(self) -> bool:
        """SQLite would go on writing to a file that has been deleted."""
        try:
            found = self.path.stat()
        except FileNotFoundError:
            return bool(self._writer)
        return bool(self._writer) and (found.st_ino != self._inode or not found.st_size)

    @contextmanager
    def _noticing_loss(self) -> Iterator[None]:
        try:
            yield
        except apsw.Error:
            for database in (self, *self._attached.values()):
                database.require_file()
            raise

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except DISK_TROUBLE as error:
            self.write_problem = f"{self.path} cannot be written, as {_trouble(error)}."
            raise CannotWrite(f"Nothing was changed: {self.write_problem}") from error


def _close_all(readers: list[Queries]) -> None:
    """Other threads may be taking from the list."""
    with suppress(IndexError):
        while True:
            readers.pop().connection.close()


def _trouble(error: Exception) -> str:
    if isinstance(error, apsw.BusyError):
        return "another program has it locked; close that program and try again"
    if isinstance(error, apsw.FullError):
        return "its disk is full; free some space and try again"
    if isinstance(error, apsw.ReadOnlyError):
        return "it is read-only; make it writable and try again"
    return "its disk is full, read-only or failing; put that right and try again"


def uri(path: Path) -> str:
    return f"file:{quote(os.fsencode(path))}"


def connect(address: str, flags: int = apsw.SQLITE_OPEN_READONLY) -> Queries:
    connection = apsw.Connection(address, flags=flags | apsw.SQLITE_OPEN_URI)
    connection.set_busy_timeout(10_000)
    return Queries(connection)


@contextmanager
def examining(path: Path) -> Iterator[Queries]:
    """Reads a database as it is on disk, without changing or adding a byte."""
    queries = connect(_untouching_uri(path))
    with closing(queries.connection):
        yield queries


def is_sound(path: Path, *, thoroughly: bool = False) -> bool:
    """Unless `thoroughly`, a file too large to check in a moment has only its list of tables checked."""
    try:
        check = "quick_check(1)" if path.stat().st_size <= QUICK_CHECK_BYTES else "quick_check(sqlite_schema)"
        with examining(path) as queries:
            return bool(queries.value(f"PRAGMA {'integrity_check(1)' if thoroughly else check}") == "ok")
    except (*DAMAGE, apsw.SQLError, FileNotFoundError):
        return False


def parts_of(path: Path) -> list[Path]:
    """A database's file, and those of its journal that exist."""
    return [part for suffix in ("", "-wal", "-shm") if (part := Path(f"{path}{suffix}")).exists()]


def _untouching_uri(path: Path) -> str:
    """Even to read, SQLite would make a journal and its index, which a full or read-only disk refuses."""
    if not os.path.exists(f"{path}-wal"):
        return f"{uri(path)}?immutable=1"
    return uri(path) + ("?readonly_shm=1" if os.path.exists(f"{path}-shm") else "")
