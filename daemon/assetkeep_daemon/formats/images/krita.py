"""Krita and OpenRaster documents: zips that hold their flattened picture as a PNG."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from PIL import Image

from assetkeep_daemon.formats.images import common


def describe(file: BinaryIO) -> dict[str, Any]:
    with _flattened(file) as png:
        return common.describe(png)


def load(file: BinaryIO, side: int) -> Image.Image:
    with _flattened(file) as png:
        return common.load(png, side)


@contextmanager
def _flattened(file: BinaryIO) -> Iterator[BinaryIO]:
    with zipfile.ZipFile(file) as document, document.open("mergedimage.png") as png:
        yield cast(BinaryIO, png)
