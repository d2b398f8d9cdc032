"""Copies of the library."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

import apsw

from assetkeep_daemon.store.database import DISK_TROUBLE, Database, Queries, examining, uri
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

DAYS_KEPT = 7

_one_at_a_time = threading.Lock()


def new_path(home: Home, purpose: str) -> Path:
    return unused_path(home.backups, purpose)


def unused_path(folder: Path, purpose: str) -> Path:
    path = folder / f"{purpose}-{time.strftime('%Y-%m-%d-%H%M%S')}.db"
    while path.exists():
        path = path.with_stem(f"{path.stem}+")
    return path


def newest(home: Home, before: float = float("inf")) -> Path | None:
    earlier = [path for path in home.backups.glob("*.db") if os.path.getmtime(path) <= before]
    return max(earlier, key=os.path.getmtime, default=None)


def save_copy(database: Database, path: Path) -> Path:
    database.require_file()
    with examining(database.path) as queries:
        write_out(queries, path)
    return path


def save_daily(database: Database, home: Home, uuid: str) -> None:
    """Days rotate for each library alone, so that an empty new one never displaces a lost one's copies."""
    save_copy(database, home.backups / f"daily-{uuid[:8]}-{time.strftime('%Y-%m-%d')}.db")
    for old in _dailies(home, uuid)[:-DAYS_KEPT]:
        with suppress(OSError):
            old.unlink()


def last_daily_revision(home: Home, uuid: str) -> int:
    """0 is that of a library in which nothing has happened."""
    with suppress(IndexError, apsw.Error), examining(_dailies(home, uuid)[-1]) as queries:
        return int(queries.value("SELECT revision FROM library"))
    return 0


def write_out(source: Queries, target: Path) -> None:
    """VACUUM reads every row, so a damaged library fails here and never replaces a good copy."""
    draft = target.with_name(".assetkeep-backup.draft")
    with _one_at_a_time:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.unlink(missing_ok=True)
            draft.touch(mode=0o600)
            source.run("VACUUM INTO ?", uri(draft))
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        except (*DISK_TROUBLE, OSError) as error:
            reason = getattr(error, "strerror", None) or error
            raise AssetkeepError(
                f"{target} could not be written ({reason}); make room there, or make it writable."
            ) from None
        finally:
            with suppress(OSError):
                draft.unlink()


def _dailies(home: Home, uuid: str) -> list[Path]:
    return sorted(home.backups.glob(f"daily-{uuid[:8]}-*.db"), key=os.path.getmtime)
