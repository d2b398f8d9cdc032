"""Opening the library: made if new, upgraded if old, set aside if damaged, and refused if too new."""

from collections.abc import Sequence

from assetkeep_daemon.store import backups
from assetkeep_daemon.store.database import DAMAGE, Database
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_shared.paths import Home


def open_library(home: Home, migrations: Sequence[str] = MIGRATIONS) -> Database:
    database = _open_if_sound(home, len(migrations)) if home.library_file.exists() else None
    if database is None:
        backups.set_aside_damaged(home)
        database = Database(home.library_file, durable=True)
    with database.reading() as queries:
        version = queries.value("PRAGMA user_version")
    if version < len(migrations):
        if version:
            backups.save_copy(database, backups.new_path(home, f"before-format-{len(migrations)}"))
        with database.writing() as queries:
            for script in migrations[version:]:
                queries.rows(script)
            queries.rows(f"PRAGMA user_version = {len(migrations)}")
    return database


def _open_if_sound(home: Home, newest_version: int) -> Database | None:
    if backups.damage_marker(home).exists():
        return None
    try:
        backups.check_format(home.library_file, newest_version)
        database = Database(home.library_file, durable=True)
    except DAMAGE:
        return None
    if database.is_sound(quickly=True):
        return database
    database.close()
    return None
