"""What becomes of a library that is damaged or gone, and putting a backup in its place.

No library file is ever overwritten or deleted.
"""

import time
from contextlib import closing, suppress
from pathlib import Path

import apsw

from assetkeep_daemon.store import backups
from assetkeep_daemon.store.database import DAMAGE, connect, examining, is_sound, parts_of, uri
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_daemon.store.spent_ids import SpentIds
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text

DAMAGED = "The library is damaged and takes no changes; run `assetkeep restore` to go back to a backup."


def version_if_sound(path: Path, newest_version: int, *, thoroughly: bool) -> int | None:
    """None for anything but a whole library. One from a newer Assetkeep is refused."""
    try:
        # SQLite would take an empty file for a new database, and delete its journal.
        if not path.stat().st_size:
            return None
        with examining(path) as queries:
            version: int = queries.value("PRAGMA user_version")
            if version > newest_version:
                raise AssetkeepError(
                    f"{path} was written by a newer Assetkeep and is untouched; upgrade to open it."
                )
            is_library = version > 0 and queries.value("SELECT uuid FROM library")
        return version if is_library and is_sound(path, thoroughly=thoroughly) else None
    except (*DAMAGE, apsw.SQLError, FileNotFoundError):
        return None
    except apsw.Error as error:
        raise AssetkeepError(
            f"{path} cannot be read ({error}); check its permissions and its disk."
        ) from None


def suspicion_file(home: Home) -> Path:
    """Left when damage is found in an open library, which can be set aside only at the next start."""
    return home.data / "damage-found"


def record_loss(home: Home) -> None:
    """Sets aside what is left of the library, and leaves a notice. A first start has lost nothing."""
    backup, damaged = backups.newest(home), _place_aside(home, "damaged")
    if home.library_file.exists():
        loss = f"The library was damaged and is set aside as {damaged}"
    elif backup:
        loss = f"The library file, {home.library_file}, had gone"
    else:
        loss = ""
    if loss:
        remedy = (
            f"run `assetkeep restore` to go back to the backup of {_time_of(backup)}, or"
            if backup
            else "it has no backup here, so run `assetkeep restore FILE` with a copy of your own, or"
        )
        notice = _notice_file(home)
        save_text(notice, f"{loss}; {remedy} delete {notice} to go on with an empty library.\n")
    _move_library(home, damaged)


def loss_notice(home: Home) -> str | None:
    with suppress(OSError):
        return _notice_file(home).read_text("utf-8").strip()
    return None


def restore(home: Home, backup: Path | None) -> str:
    """For when no daemon runs. Returns what was done."""
    backup = backup or _newest_wanted(home)
    if not version_if_sound(backup, len(MIGRATIONS), thoroughly=True):
        raise AssetkeepError(f"{backup} is damaged or is not a library; name another backup.")
    draft, replaced = home.data / "restoring.db", _place_aside(home, "replaced")
    summary = f"Restored {backup}, from {_time_of(backup)}"
    with examining(backup) as queries:
        backups.write_out(queries, draft)
    restored = connect(uri(draft), apsw.SQLITE_OPEN_READWRITE)
    with closing(restored.connection):
        SpentIds(home).skip_in(restored)
    _move_library(home, replaced)
    draft.replace(home.library_file)
    _notice_file(home).unlink(missing_ok=True)
    return summary + (f"; the library that it replaced is now {replaced}." if replaced.exists() else ".")


def _newest_wanted(home: Home) -> Path:
    """Copies made since a loss are of the empty library that stood in, and not what the user wants back."""
    notice = _notice_file(home)
    if backup := backups.newest(home, notice.stat().st_mtime) if notice.exists() else backups.newest(home):
        return backup
    raise AssetkeepError(f"There is no backup to go back to in {home.backups}; name a file to restore.")


def _notice_file(home: Home) -> Path:
    return home.data / "library-lost.txt"


def _place_aside(home: Home, reason: str) -> Path:
    return backups.unused_path(home.data / "set-aside", reason)


def _move_library(home: Home, target: Path) -> None:
    """The journal goes last, as a library left without it would open and lack its newest changes."""
    for part in parts_of(home.library_file):
        target.parent.mkdir(exist_ok=True)
        part.rename(f"{target}{part.name.removeprefix(home.library_file.name)}")
    suspicion_file(home).unlink(missing_ok=True)


def _time_of(backup: Path) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(backup.stat().st_mtime))
