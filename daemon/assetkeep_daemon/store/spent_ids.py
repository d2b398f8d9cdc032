"""How far ids have been given out, kept outside the library so that it outlives damage and restoring.

A link to what was made after a backup must never come to mean something else.
"""

import json
from contextlib import suppress

from assetkeep_daemon.store.database import Queries
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text


class SpentIds:
    def __init__(self, home: Home) -> None:
        self._file = home.data / "spent-ids.json"
        self._ceilings: dict[str, int] = {}
        with suppress(OSError, ValueError):
            self._ceilings = json.loads(self._file.read_bytes())

    def note(self, library: Queries) -> None:
        """Ceilings are set well ahead, so that the file is seldom written. On a full disk they wait."""
        passed = {
            table: highest + 100 + highest // 8
            for table, highest in library.rows("SELECT name, seq FROM sqlite_sequence")
            if highest > self._ceilings.get(table, 0)
        }
        if passed:
            with suppress(OSError):
                save_text(self._file, json.dumps(self._ceilings | passed))
                self._ceilings |= passed

    def skip_in(self, library: Queries) -> None:
        for table, ceiling in self._ceilings.items():
            if not library.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", ceiling, table):
                library.run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, ceiling)
