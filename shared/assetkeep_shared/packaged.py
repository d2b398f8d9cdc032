"""The files of packaging/, which a wheel carries inside this package."""

from pathlib import Path
from string import Template

_IN_WHEEL = Path(__file__).with_name("packaging")
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[2] / "packaging"
APP_ICON = FOLDER / "icons" / "assetkeep.svg"


def filled(template: str, **values: str) -> str:
    return Template((FOLDER / template).read_text(encoding="utf-8")).substitute(values)
