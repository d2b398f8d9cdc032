"""Sounds."""

from assetkeep_daemon.formats.base import Format
from assetkeep_daemon.formats.class_words import SCORE_EXTENSIONS

FORMATS = [
    Format(("wav", "ogg", "mp3"), "audio"),
    Format(SCORE_EXTENSIONS, "audio"),
]
