"""The library's terms as people say them."""

from typing import Any

from assetkeep_shared.operations.shapes import Asset
from assetkeep_shared.text import counted

TYPE_NAMES = {
    "model": "Models",
    "sprite": "Sprites",
    "texture": "Textures",
    "audio": "Audio",
    "material": "Materials",
    "scene": "Scenes",
    "font": "Fonts",
    "video": "Videos",
    "script": "Scripts",
    "document": "Documents",
    "other": "Other",
}
_SPELLINGS = {
    "ui": "UI",
    "sfx": "Sound effect",
    "hdri": "HDRI",
    "pbr_map": "PBR map",
    "license": "Licence",
    "colors": "Colours",
    "alpha": "Transparency",
    "size_metres": "Dimensions",
    "seconds": "Length",
}
UNREACHABLE = {
    "offline": "Its drive or folder is not connected. Its tags and preview are kept until it is back.",
    "missing": "The file is no longer where it was. Its tags and preview are kept in case it comes back.",
}


def spoken(term: str) -> str:
    return _SPELLINGS.get(term) or term.replace("_", " ").capitalize()


def named(assets: list[Asset]) -> str:
    return f"“{assets[0].name}”" if len(assets) == 1 else counted(len(assets), "asset")


def facts_of(metadata: dict[str, Any]) -> dict[str, str]:
    rest, facts = dict(metadata), {}
    if "width" in rest and "height" in rest:
        facts["Dimensions"] = f"{rest.pop('width')} × {rest.pop('height')} px"
    return facts | {
        spoken(key): _fact(key, value) for key, value in rest.items() if value not in ([], "", None)
    }


def _fact(key: str, value: Any) -> str:
    match key, value:
        case _, bool():
            return "Yes" if value else "No"
        case "seconds", int() | float():
            return f"{value:.3g} s" if value < 60 else "{}:{:02}".format(*divmod(round(value), 60))
        case "sample_rate", int():
            return f"{value / 1000:g} kHz"
        case "size_metres", list():
            return " × ".join(_fact("", side) for side in value) + " m"
        case _, int():
            return f"{value:,}"
        case _, float():
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        case _, list():
            return ", ".join(_fact("", each) for each in value)
    return str(value)
