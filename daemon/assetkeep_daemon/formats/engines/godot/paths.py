"""How Godot spells a reference."""

import re
from collections.abc import Iterator

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.mentions import Mention, beside

STRING = r'"(?:[^"\\]++|\\.?)*+(?:"|\Z)'
UID = r"uid://[a-z0-9]+"

_NAMED_FILE = re.compile(
    rf'(?:^|(?<="))(?:{UID}|res://(?!\.godot/|\.import/)[^"\\\n%{{*:]*\.\w+)(?=::|\\?"|\Z)'
)


def reference_to(path: str, uid: str = "", optional: bool = False) -> Reference:
    if path.startswith("uid://"):
        return Reference("", path, "godot", optional)
    found = beside(path.removeprefix("res://").partition("::")[0], optional)
    return found._replace(uid=uid, anchor="godot" if path.startswith("res://") or not path else "file")


def path_of(reference: Reference, old_path: str = "") -> str:
    """Keeps the `::id` by which a path names one resource inside a file."""
    scheme = "res://" if reference.anchor == "godot" else ""
    return scheme + reference.target + "".join(old_path.partition("::")[1:])


def string_mention(path: str, start: int, optional: bool) -> Mention:
    def spell(new: Reference) -> str:
        return new.uid if new.uid and path.startswith("uid://") else path_of(new, path)

    return Mention((start, start + len(path)), reference_to(path, optional=optional), spell)


def named_files(value: str, start: int = 0) -> Iterator[Mention]:
    """The file that a string names, or those quoted in it when it is a built-in script or shader."""
    if "://" in value:
        for found in _NAMED_FILE.finditer(value):
            yield string_mention(found[0], start + found.start(), optional=True)
