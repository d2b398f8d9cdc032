"""The files of game engines and level editors."""

from assetkeep_daemon.formats.base import Format, Trait

FORMATS = [Format(("meta", "import", "uid"), "other", traits=Trait.SUPPORT)]
