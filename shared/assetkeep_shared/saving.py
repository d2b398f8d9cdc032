"""Replacing a small file so that a crash leaves either the old one or the new one."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def save_text(path: Path, text: str, *, private: bool = False) -> None:
    """A new or `private` file is owner-only; any other keeps its mode. A symlink stays a symlink."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        if not private and path.exists():
            shutil.copymode(path, draft)
        once_free(lambda: os.replace(draft, path))
    finally:
        Path(draft).unlink(missing_ok=True)


def once_free(change: Callable[[], None]) -> None:
    """Windows replaces or deletes no file while a client, or a virus scanner, is reading it."""
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return change()
        time.sleep(0.02)
    return change()
