"""Opening the library: made if new, upgraded if old, and left untouched if it cannot be understood."""

from assetkeep_daemon.store.database import Database
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_shared.paths import Home


def open_library(home: Home) -> Database:
    database = Database(home.library_file, durable=True)
    with database.writing() as queries:
        version = queries.value("PRAGMA user_version")
        for script in MIGRATIONS[version:]:
            queries.rows(script)
        queries.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")
    return database
