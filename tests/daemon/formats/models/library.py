"""Reading models that lie in a folder, as the library would."""

import posixpath
from pathlib import Path

import numpy as np

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.registry import format_of

RED, GREEN, BLUE = (200, 30, 30), (30, 200, 30), (30, 30, 200)


def saved(folder, files):
    """The path of the first."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return (folder / next(iter(files))).as_posix()


def linked(path):
    links, waiting = {}, [path]
    for file in waiting:
        places = {
            reference: posixpath.normpath(posixpath.join(posixpath.dirname(file), reference.target))
            for reference in reading.inspect(file).references
        }
        links[file] = {reference: place for reference, place in places.items() if Path(place).is_file()}
        waiting += set(links[file].values()) - links.keys()
    return Source(path, links)


def facts(folder, files):
    found = reading.inspect(saved(folder, files))
    assert not found.problem
    return found.facts


def picture(folder, files):
    path = saved(folder, files)
    return format_of(path).reader.preview(linked(path))


def main_channel(image, box=None):
    """0, 1 or 2 for what is clearly red, green or blue, else None."""
    pixels = np.asarray(image.crop(box), float).reshape(-1, 4)
    mean = pixels[pixels[:, 3] == 255, :3].mean(axis=0)
    return int(mean.argmax()) if mean.max() > 1.5 * np.median(mean) else None
