"""Sounds."""

from assetkeep_daemon.formats.base import Format, Trait
from assetkeep_daemon.formats.class_words import SCORE_EXTENSIONS

FORMATS = [
    Format(("wav", "bwf", "w64", "aif", "aiff", "aifc", "caf", "au"), "audio", "sounds.sound", Trait.PREVIEW),
    Format(("ogg", "oga", "opus", "flac", "mp3", "m4a", "wma"), "audio", "sounds.sound", Trait.PREVIEW),
    Format((*SCORE_EXTENSIONS, "aac", "wem", "bnk", "fsb", "bank"), "audio"),
]
