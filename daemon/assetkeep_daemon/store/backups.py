"""Copies of the library, and putting one back. No library file is ever overwritten."""

import os
import time
from contextlib import closing, suppress
from pathlib import Path

import apsw

from assetkeep_daemon.store.database import DAMAGE, Database, Queries, parts_of
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

DAYS_KEPT = 7


def new_path(home: Home, purpose: str) -> Path:
    return _unused(home.backups, purpose)


def save_copy(database: Database, path: Path) -> Path:
    with closing(_read_only(database.path)) as source:
        _copy(source, path)
    return path


def save_daily(database: Database, home: Home, uuid: str) -> None:
    """Days rotate for each library alone, so that an empty new one never displaces a lost one's copies."""
    save_copy(database, home.backups / f"daily-{uuid[:8]}-{time.strftime('%Y-%m-%d')}.db")
    for old in sorted(home.backups.glob(f"daily-{uuid[:8]}-*.db"))[:-DAYS_KEPT]:
        old.unlink()


def check_format(path: Path, newest_version: int) -> int:
    with closing(_read_only(path)) as connection:
        version: int = Queries(connection).value("PRAGMA user_version")
    if version > newest_version:
        raise AssetkeepError(f"{path} was written by a newer Assetkeep and is untouched; upgrade to open it.")
    return version


def damage_marker(home: Home) -> Path:
    """Left when damage is found in an open library, which can be set aside only at the next start."""
    return home.data / "damage-found"


def set_aside_damaged(home: Home) -> None:
    _move(home.library_file, _unused(home.data, "damaged"))
    damage_marker(home).unlink(missing_ok=True)


def damage_notice(home: Home) -> str | None:
    if damage_marker(home).exists():
        return "The library is damaged; run `assetkeep restore` to go back to the newest backup."
    if damaged := _damaged(home):
        remedy = (
            "run `assetkeep restore` to go back to the newest backup, or"
            if _newest(home)
            else "as there is no backup,"
        )
        return f"The library was damaged and is set aside as {damaged[-1]}; {remedy} move that file away to go on."
    return None


def restore(home: Home, backup: Path | None) -> str:
    """For when no daemon runs. The library that is replaced is kept among the backups."""
    backup = backup or _newest(home)
    if backup is None:
        raise AssetkeepError(f"There is no backup in {home.backups}; name a file to restore.")
    draft = home.data / "restoring.db"
    try:
        check_format(backup, len(MIGRATIONS))
        with closing(_read_only(backup)) as source:
            Queries(source).value("SELECT uuid FROM library")
            _copy(source, draft)
    except apsw.Error as error:
        raise AssetkeepError(f"{backup} is not a usable backup ({error}); choose another.") from None
    _keep_ids_unused(home.library_file, draft)
    _move(home.library_file, replaced := new_path(home, "replaced"))
    draft.replace(home.library_file)
    for damaged in _damaged(home):
        _move(damaged, new_path(home, "damaged"))
    damage_marker(home).unlink(missing_ok=True)
    return f"Restored {backup}" + (
        f"; the library that it replaced is {replaced}." if replaced.exists() else "."
    )


def _damaged(home: Home) -> list[Path]:
    return sorted(home.data.glob("damaged-*.db"))


def _newest(home: Home) -> Path | None:
    """After damage, daily copies of the empty library that stood in are not what the user wants back."""
    copies = [path for path in home.backups.glob("*.db") if not path.name.startswith(("replaced", "damaged"))]
    if _damaged(home):
        with suppress(apsw.Error), closing(_read_only(home.library_file)) as stand_in:
            own = Queries(stand_in).value("SELECT uuid FROM library")[:8]
            copies = [path for path in copies if own not in path.name]
    return max(copies, key=os.path.getmtime, default=None)


def _keep_ids_unused(current: Path, restored: Path) -> None:
    """Links to what was made since the backup must never come to mean something else."""
    with suppress(*DAMAGE, apsw.CantOpenError, apsw.SQLError), closing(_read_only(current)) as old:
        sequences = Queries(old).rows("SELECT name, seq FROM sqlite_sequence")
        with closing(apsw.Connection(str(restored))) as new:
            for table, highest in sequences:
                if not Queries(new).run(
                    "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", highest, table
                ):
                    Queries(new).run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, highest)


def _copy(source: apsw.Connection, path: Path) -> None:
    """VACUUM reads every row, so a damaged library fails here and never replaces a good copy."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        source.execute("VACUUM INTO ?", (str(draft),))
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except (OSError, apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise AssetkeepError(
            f"{path} could not be written ({error}); free some space or choose another place."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _move(path: Path, target: Path) -> None:
    for part in reversed(parts_of(path)):
        target.parent.mkdir(exist_ok=True)
        part.rename(f"{target}{part.name.removeprefix(path.name)}")


def _unused(folder: Path, purpose: str) -> Path:
    stem = f"{purpose}-{time.strftime('%Y-%m-%d-%H%M%S')}"
    return folder / f"{stem}{'+' * len(list(folder.glob(f'{stem}*.db')))}.db"


def _read_only(path: Path) -> apsw.Connection:
    connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    connection.set_busy_timeout(10_000)
    return connection
