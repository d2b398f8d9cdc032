"""The ways in which a file goes bad."""

import os

PAGE = 4096


def overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * length)


def header(path):
    overwrite(path, 0, 100)


def middle(path):
    overwrite(path, min(2 * PAGE, path.stat().st_size // 4), path.stat().st_size // 2)


def truncated(path):
    os.truncate(path, path.stat().st_size // 2)


def emptied(path):
    os.truncate(path, 0)


def deleted(path):
    path.unlink()


DAMAGES = [header, middle, truncated, emptied]
