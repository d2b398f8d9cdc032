"""Telling the maps of a PBR texture set apart by their names."""

import re
from typing import Literal, NamedTuple, cast

from assetkeep_daemon.formats.images import SURFACE_EXTENSIONS
from assetkeep_daemon.sources.naming import extension_of

Role = Literal[
    "colour", "normal", "roughness", "gloss", "metal", "occlusion", "packed", "height", "emission", "other"
]

# For each role, the endings that can mean nothing else, and then those that are also ordinary words.
_ENDINGS: dict[Role, tuple[str, str]] = {
    "colour": ("albedo(.?transparency)?|base.?colou?r|diffuse|diff|basemap", "colou?r|col|alb|dif|bc|d|c"),
    "packed": ("occlusion.?roughness.?metal(lic)?|metal(lic)?.?roughness|orm", "arm"),
    "normal": ("normal.?(map|gl|dx|bump)|nor.(gl|dx)|nrml?", "normals?|norm|nor|nm|n"),
    "roughness": ("roughness|rgh", "rough|r"),
    "other": (
        "metallic.?smoothness|mask.?map|specular|opacity|translucency|anisotropy|cavity",
        "spec|mask|s",
    ),
    "gloss": ("glossiness|smoothness", "gloss"),
    "metal": ("metallic|metalness", "metal|met|m"),
    "occlusion": ("(ambient.?)?occlusion|(mixed.)?ao", "occ"),
    "height": ("height.?map|displacement|disp", "height|depth|bump|h"),
    "emission": ("emissi(ve|on)", "emit|e"),
}
_WORD_START = r"(?:^|(?<=[-_. ])|(?-i:(?<=[a-z0-9])(?=[A-Z][a-z]|[A-Z]{2})))"
_ROLES = "|".join(f"(?P<{role}>{sure})|(?P<{role}_>{unsure})" for role, (sure, unsure) in _ENDINGS.items())
_QUALIFIERS = r"(?:[-_. ]?(?:map|\d\d?k|var\d|opengl|directx)|[-_. ](?:\d{3,4}|gl|dx|ogl|png|jpg|tex|16))*"
_MAP_NAME = re.compile(rf"{_WORD_START}(?:{_ROLES}){_QUALIFIERS}$", re.IGNORECASE)


class MapName(NamedTuple):
    prefix: str
    role: Role
    certain: bool
    """False of an ending such as `metal` or `normal`, which a sword or a button may also have."""


def map_name(name: str) -> MapName | None:
    stem = name.rpartition(".")[0]
    ending = _MAP_NAME.search(stem, max(len(stem) - 48, 0))
    if not ending or not ending.lastgroup:
        return None
    role = ending.lastgroup.rstrip("_")
    return MapName(stem[: ending.start()], cast(Role, role), certain=role == ending.lastgroup)


def set_prefix(name: str) -> str | None:
    """How the names of its other maps would start, if this could be the colour map of a set."""
    if extension_of(name) not in SURFACE_EXTENSIONS:
        return None
    if named := map_name(name):
        return named.prefix if named.role == "colour" else None
    return name.rpartition(".")[0] + "_"
