"""Files that are listed by name and not parsed."""

from assetkeep_daemon.formats.base import Format, Trait

FORMATS = [
    Format(("txt", "md", "pdf"), "document"),
    Format(("bin", "url"), "other", traits=Trait.SUPPORT),
]
