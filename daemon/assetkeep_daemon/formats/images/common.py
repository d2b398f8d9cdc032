"""The formats that Pillow reads."""

import warnings
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps

from assetkeep_daemon.formats.images import strips
from assetkeep_daemon.formats.images.limits import check_whole, checked_size
from assetkeep_daemon.formats.images.tones import from_samples
from assetkeep_daemon.render.thumbnail import fitted, thinned

# TGA has no signature, so it comes last. Pillow's other formats are rare, and one of them runs a program.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "QOI", "ICO", "CUR", "PCX", "TGA")
_ANIMATED = ("PNG", "GIF", "WEBP", "AVIF")
_LARGE_PIXELS = 4096**2

# Our own limits take the place of Pillow's, which refuses textures that people really use.
Image.MAX_IMAGE_PIXELS = None
# It warns of each flaw in metadata that nothing here reads.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")


def describe(file: BinaryIO) -> dict[str, Any]:
    picture = Image.open(file, formats=_FORMATS)
    size = picture.size[::-1] if _orientation(picture) > 4 else picture.size
    facts: dict[str, Any] = {**checked_size(*size), "alpha": picture.has_transparency_data}
    if (frames := _frames(picture)) > 1:
        facts["frames"] = frames
    return facts


def load(file: BinaryIO, side: int) -> Image.Image:
    opened = Image.open(file, formats=_FORMATS)
    checked_size(*opened.size)
    opened.draft(None, fitted(opened.size, side))
    large = opened.width * opened.height > _LARGE_PIXELS
    picture = (large and strips.sampled(opened, file, side)) or _whole(opened)
    if _orientation(opened) > 1:
        picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        return from_samples(np.asarray(thinned(picture, side)))
    return picture


def _whole(picture: ImageFile.ImageFile) -> Image.Image:
    check_whole(*picture.size)
    picture.load()
    # An effect often starts from nothing, and is fullest half way through.
    if getattr(picture, "is_animated", False) and picture.convert("RGBA").getcolors(1):
        picture.seek(_frames(picture) // 2)
        picture.load()
    return picture


def _frames(picture: Image.Image) -> int:
    return getattr(picture, "n_frames", 1) if picture.format in _ANIMATED else 1


def _orientation(picture: Image.Image) -> int:
    turned = picture.format in ("JPEG", "MPO") and picture.getexif().get(ExifTags.Base.Orientation)
    return turned if isinstance(turned, int) else 1
