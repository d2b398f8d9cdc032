"""Opening the library: made if new, upgraded if old, set aside if damaged, and refused if too new."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import apsw

from assetkeep_daemon.store import backups, recovery
from assetkeep_daemon.store.database import Database, Queries, connect
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_daemon.store.spent_ids import SpentIds
from assetkeep_shared.paths import Home


def open_library(home: Home, migrations: Sequence[str] = MIGRATIONS) -> Database:
    path, suspicion = home.library_file, recovery.suspicion_file(home)
    version = recovery.version_if_sound(path, len(migrations), thoroughly=suspicion.exists())
    if version is None:
        recovery.record_loss(home)
        _create(path, migrations, SpentIds(home))
    elif version < len(migrations):
        _upgrade(home, migrations, version)
    if suspicion.exists():
        suspicion.unlink()
    return Database(path)


def _create(path: Path, migrations: Sequence[str], spent: SpentIds) -> None:
    """It gets its name only when it is whole, so a library with no tables is always a damaged one."""
    blank = connect(":memory:", apsw.SQLITE_OPEN_READWRITE)
    _migrate(blank, migrations, 0)
    spent.skip_in(blank)
    backups.write_out(blank, path)


def _upgrade(home: Home, migrations: Sequence[str], version: int) -> None:
    with closing(Database(home.library_file)) as database, database.writing() as queries:
        # One name for each library and version, so that an upgrade that keeps failing fills no disk.
        uuid = queries.value("SELECT uuid FROM library")
        backups.save_copy(database, home.backups / f"format-{version}-{uuid[:8]}.db")
        _migrate(queries, migrations, version)


def _migrate(queries: Queries, migrations: Sequence[str], version: int) -> None:
    for script in migrations[version:]:
        queries.rows(script)
    queries.rows(f"PRAGMA user_version = {len(migrations)}")
