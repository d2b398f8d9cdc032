"""The file names by which a folder shows that it is a pack, or says something about licences."""

import re
from collections.abc import Collection
from typing import Literal

from assetkeep_shared.operations.shapes import Ecosystem

_LICENCE_WORDS = r"(?:un)?licen[cs](?:es?|ing)|copying|copyright|eula|ofl|cc0|cc-by|terms"
_NOTE_WORDS = r"read[ _-]?me|credits?|attributions?|authors|notice|info|about"
_PROSE = (".txt", ".md", ".markdown", ".rst", ".rtf", ".htm", ".html", ".pdf")


def _named(words: str) -> re.Pattern[str]:
    """`Kit_License.txt` and `LICENSE-MIT` match; `license_plate.png` and `licence plates` do not."""
    return re.compile(
        rf"(?:.*[^a-z])?(?:{words})(?:[^a-z].*)?(?:{'|'.join(map(re.escape, _PROSE))})"
        rf"|(?:{words})(?:[-_.](?:mit|apache|bsd|cc|ofl|zlib|[al]?gpl|mpl|art|assets|code)[\w.-]*)?",
        re.DOTALL,
    )


_LICENCE = _named(_LICENCE_WORDS)
_NOTE = _named(_NOTE_WORDS)
_HINTS = ("licen", "copy", "eula", "ofl", "cc0", "cc-by", "terms")
_OPENINGS = (*_HINTS, "unlicen", "read", "credit", "attrib", "authors", "notice")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_SIDECARS = (".meta", ".import", ".uid")


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    spellings = (name.lower(), _WORD_BREAK.sub(" ", name).lower())
    return not name.endswith(_SIDECARS) and any(map(pattern.fullmatch, spellings))


def is_licence_file(name: str) -> bool:
    lower = name.lower()
    return any(hint in lower for hint in _HINTS) and _matches(_LICENCE, name)


def is_licence_source(name: str) -> bool:
    """A licence, readme or credits file."""
    lower = name.lower()
    if lower.endswith((".license", ".licence")):
        return True
    if not lower.endswith(_PROSE) and not lower.startswith(_OPENINGS):
        return False
    return is_licence_file(name) or _matches(_NOTE, name)


def mark_of(names: Collection[str]) -> Ecosystem | Literal[""]:
    """What a folder with these files and sub-folders is the root of."""
    # Searching one joined string costs a fraction of a test on each name.
    listing = f"/{'/'.join(names)}/".lower()
    if "/project.godot/" in listing:
        return "godot"
    if ".uproject/" in listing or ".uplugin/" in listing:
        return "unreal"
    if "/assets/" in listing and "/projectsettings/" in listing:
        return "unity"
    if "/package.json.meta/" in listing:
        return "unity"
    if any(hint in listing for hint in _HINTS) and any(map(is_licence_file, names)):
        return "generic"
    return ""
