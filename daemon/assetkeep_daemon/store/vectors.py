"""What a model has made of each input, so that none is embedded twice."""

from collections.abc import Sequence
from pathlib import Path

from assetkeep_daemon.store.cache import Cache
from assetkeep_daemon.store.database import DAMAGE, IDS, listed

_SCHEMA = "CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT"


class VectorCache:
    """It starts afresh for another `model`."""

    def __init__(self, path: Path, model: str) -> None:
        self._database = Cache(path, _SCHEMA, owner=model)

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        try:
            with self._database.reading() as queries:
                return dict(queries.rows(f"SELECT key, vector FROM vectors WHERE key IN {IDS}", listed(keys)))
        except DAMAGE:
            self._database.start_afresh()
            return {}

    def put(self, vectors: dict[str, bytes]) -> None:
        try:
            with self._database.writing() as queries:
                queries.insert("REPLACE INTO vectors", list(vectors.items()))
        except DAMAGE:
            self._database.start_afresh()

    def close(self) -> None:
        self._database.close()
