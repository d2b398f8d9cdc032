"""Images, fonts and video."""

from assetkeep_daemon.formats.base import Format

FORMATS = [Format(("png", "jpg", "jpeg", "webp"), "texture")]
