"""Sounds."""

from assetkeep_daemon.formats.base import Format

FORMATS = [Format(("wav", "ogg", "mp3"), "audio")]
