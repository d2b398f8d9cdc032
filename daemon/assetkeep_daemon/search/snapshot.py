"""The mirror on disk, so that starting does not wait for a rebuild."""

import json
import logging
import os
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyroaring
from xxhash import xxh3_128, xxh3_128_digest

from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.store import index_rows

log = logging.getLogger(__name__)


def stamp(revision: str) -> bytes:
    """A snapshot holds for one state of the store, as read by one version of this code."""
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(index_rows.__file__)]
    setting = f"{revision} {sys.version} {np.__version__} {pyroaring.__version__} {BY_EXTENSION}"
    return xxh3_128_digest(b"".join([setting.encode(), *(source.read_bytes() for source in sources)]))


def load(path: Path, expected: bytes) -> Mirror | None:
    """Columns are read straight into their places, so loading takes no more memory than the mirror."""
    try:
        with path.open("rb") as file:
            if file.read(len(expected)) != expected:
                return None
            header = json.loads(file.readline())
            parts = [np.zeros(size, np.uint8) for size in header["sizes"]]
            filled = [part.data[:length] for part, length in zip(parts, header["lengths"], strict=True)]
            for view in filled:
                file.readinto(view)
        if _digest(header["sizes"], filled) != header["digest"]:
            raise ValueError("its checksum is wrong")
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError, MemoryError) as error:
        log.warning("%s is damaged and will be rebuilt: %s", path, error)
        return None
    mirror: Mirror = pickle.loads(parts[0].data, buffers=parts[1:])
    return mirror


def save(path: Path, stamped: bytes, mirror: Mirror) -> None:
    columns: list[pickle.PickleBuffer] = []
    parts = [memoryview(pickle.dumps(mirror, 5, buffer_callback=columns.append))]
    parts += [column.raw() for column in columns]
    sizes = list(map(len, parts))
    # The zeros at the end of a column are room to grow, and reading them back would make them take memory.
    parts = [part[: len(bytes(part).rstrip(b"\0"))] for part in parts]
    header = json.dumps({"sizes": sizes, "lengths": list(map(len, parts)), "digest": _digest(sizes, parts)})
    draft = path.with_suffix(".draft")
    try:
        with draft.open("wb") as file:
            file.writelines((stamped, header.encode(), b"\n", *parts))
        os.replace(draft, path)
    except OSError as error:
        log.warning("The search index was not saved, so the next start will be slower: %s", error)
        with suppress(OSError):
            draft.unlink()


def _digest(sizes: list[int], parts: Iterable[memoryview]) -> str:
    digest = xxh3_128(str(sizes).encode())
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
