"""Freezes a library of the present format, for every later version to open.

python -m tests.durability.freezing
"""

import hashlib
import json
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from assetkeep_daemon.sources.naming import library_path
from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_shared.operations.organising import ListHistory, Undo
from tests.durability.stock import organisation, stock
from tests.harness.daemon import new_home
from tests.harness.library import InProcess

FROZEN = Path(__file__).with_name("frozen")
SOURCES = "{sources}"


def digest(version):
    return hashlib.sha256(MIGRATIONS[version - 1].encode()).hexdigest()


def freeze(scratch):
    """Writes the library as SQL, and beside it what it held, as it stood and with its edits undone."""
    version, home = len(MIGRATIONS), new_home(scratch / "home")
    with InProcess(home) as library:
        stock(library, scratch)
        with closing(sqlite3.connect(home.library_file)) as connection:
            script = "\n".join([*connection.iterdump(), f"PRAGMA user_version = {version};\n"])
        said = {
            "migration": digest(version),
            "organisation": organisation(library),
            "undone": undo_edits(library),
        }
    FROZEN.mkdir(exist_ok=True)
    with (FROZEN / f"{version}.sql").open("x", encoding="utf-8", newline="\n") as file:
        file.write(script.replace(library_path(scratch), SOURCES))
    (FROZEN / f"{version}.json").write_text(json.dumps(said, indent=1) + "\n", newline="\n")


def thaw(version, home, sources):
    script = (FROZEN / f"{version}.sql").read_text("utf-8").replace(SOURCES, library_path(sources))
    with closing(sqlite3.connect(home.library_file)) as connection:
        connection.executescript(script)
    return json.loads((FROZEN / f"{version}.json").read_text())


def undo_edits(library):
    """What is left of the assets when all but the import is undone."""
    for entry in library.call(ListHistory()).items[:-1]:
        if not entry.undone:
            library.call(Undo())
    return organisation(library)["assets"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        freeze(Path(os.path.realpath(folder)))
