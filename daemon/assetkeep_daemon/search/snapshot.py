"""The mirror on disk, so that starting does not wait for a rebuild."""

import logging
import os
import pickle
import sys
from pathlib import Path

import numpy as np
import pyroaring
from xxhash import xxh3_128_digest

from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.store import index_rows

log = logging.getLogger(__name__)

_DIGEST_SIZE = 16


def stamp(revision: str) -> bytes:
    """A snapshot holds for one state of the store, as read by one version of this code."""
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(index_rows.__file__)]
    setting = f"{revision} {sys.version} {np.__version__} {pyroaring.__version__} {BY_EXTENSION}"  # type: ignore[attr-defined]
    return xxh3_128_digest(b"".join([setting.encode(), *(source.read_bytes() for source in sources)]))


def load(path: Path, expected: bytes) -> Mirror | None:
    try:
        with path.open("rb") as file:
            if file.read(_DIGEST_SIZE) != expected:
                return None
            digest, data = file.read(_DIGEST_SIZE), file.read()
    except OSError:
        return None
    if xxh3_128_digest(data) != digest:
        log.warning("%s is damaged and will be rebuilt", path)
        return None
    mirror: Mirror = pickle.loads(data)
    return mirror


def save(path: Path, stamped: bytes, data: bytes) -> None:
    draft = path.with_suffix(".draft")
    try:
        with draft.open("wb") as file:
            file.writelines((stamped, xxh3_128_digest(data), data))
        os.replace(draft, path)
    except OSError as error:
        log.warning("The search index was not saved, so the next start will be slower: %s", error)
        draft.unlink(missing_ok=True)
