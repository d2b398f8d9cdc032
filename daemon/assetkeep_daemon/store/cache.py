"""A database whose contents can be made again."""

import logging
import zlib
from contextlib import suppress
from pathlib import Path

import apsw

from assetkeep_daemon.store.database import (
    CannotWrite,
    Database,
    Queries,
    connect,
    examining,
    is_sound,
    parts_of,
)

log = logging.getLogger(__name__)


class Cache(Database):
    """One that is damaged, or was made for another schema or owner, starts afresh."""

    def __init__(self, path: Path, schema: str, owner: str) -> None:
        self._stamp = zlib.crc32((schema + owner).encode()) >> 1
        self._schema = f"BEGIN; {schema}; PRAGMA user_version = {self._stamp}; COMMIT"
        # Readers see these empty tables for as long as the disk has no room for the file.
        self._blank_address = f"file:/blank-{id(self)}?vfs=memdb"
        self._blank = connect(self._blank_address, apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE)
        self._blank.rows(self._schema)
        self._usable = self._holds(path)
        super().__init__(path)

    def is_sound(self) -> bool:
        return not self._usable or super().is_sound()

    def start_afresh(self) -> None:
        log.warning("%s is lost or damaged, and will be rebuilt", self.path)
        with self._turn, suppress(CannotWrite), self._explaining():
            self._usable = False
            self.close()
            self._open_writer()

    def _holds(self, path: Path) -> bool:
        with suppress(apsw.Error), examining(path) as queries:
            return bool(queries.value("PRAGMA user_version") == self._stamp) and is_sound(path)
        return False

    def _open_writer(self) -> Queries:
        if not self._usable:
            self._clear_place()
        writer = super()._open_writer()
        self._usable = True
        self._retire_readers()
        return writer

    def _clear_place(self) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            for part in parts_of(self.path):
                part.unlink()
        except OSError as error:
            raise apsw.CantOpenError(str(error)) from error

    def _prepare(self, writer: Queries) -> None:
        writer.rows("PRAGMA synchronous = NORMAL")
        if not self._usable:
            writer.rows(self._schema)

    def _address(self) -> str:
        return super()._address() if self._usable else self._blank_address
