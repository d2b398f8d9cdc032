"""Which format a file is in, by its extension."""

from assetkeep_daemon.formats import engines, images, models, plain, sounds
from assetkeep_daemon.formats.base import Format
from assetkeep_daemon.sources.naming import extension_of

UNKNOWN = Format((), "other")
BY_EXTENSION: dict[str, Format] = {
    extension: known
    for family in (plain, images, sounds, models, engines)
    for known in family.FORMATS
    for extension in known.extensions
}


def format_of(name: str) -> Format:
    return BY_EXTENSION.get(extension_of(name), UNKNOWN)
