"""What a model has made of each input, so that none is embedded twice."""

from collections.abc import Callable, Sequence
from pathlib import Path

from assetkeep_daemon.store.database import DAMAGE, IDS, Database, listed

_SCHEMA = "CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT"


class VectorCache:
    """It starts afresh for another `model`."""

    def __init__(self, path: Path, model: str) -> None:
        self._open: Callable[[], Database] = lambda: Database.rebuildable(path, _SCHEMA, owner=model)
        self._database = self._open()

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        try:
            with self._database.reading() as queries:
                return dict(queries.rows(f"SELECT key, vector FROM vectors WHERE key IN {IDS}", listed(keys)))
        except DAMAGE:
            self._start_afresh()
            return {}

    def put(self, vectors: dict[str, bytes]) -> None:
        try:
            with self._database.writing() as queries:
                queries.insert("REPLACE INTO vectors", list(vectors.items()))
        except DAMAGE:
            self._start_afresh()

    def close(self) -> None:
        self._database.close()

    def _start_afresh(self) -> None:
        self._database.close()
        self._database.path.unlink()
        self._database = self._open()
