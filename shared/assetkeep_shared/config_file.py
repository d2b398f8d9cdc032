"""Reading config.toml, and changing one setting while its comments and layout stay."""

import tomllib
from typing import Any

import tomlkit
from pydantic import ValidationError

from assetkeep_shared.config import Settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import remedy
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text
from assetkeep_shared.text import plain


def load_settings(home: Home) -> Settings:
    return _parse(home, _text(home))


def setting(settings: Settings, key: str) -> bool | int | str:
    values: dict[str, bool | int | str] = {
        f"{section}.{name}": value
        for section, table in settings.model_dump().items()
        for name, value in table.items()
    }
    if key not in values:
        raise AssetkeepError(f"There is no setting '{plain(key, 80)}'; choose from {', '.join(values)}.")
    return values[key]


def change_setting(home: Home, key: str, value: bool | int | str) -> Settings:
    """The value may be spelled as on a command line: `true`, `off`, `8080`."""
    setting(Settings(), key)
    section, name = key.split(".")
    try:
        typed = setting(Settings.model_validate({section: {name: value}}), key)
    except ValidationError as error:
        raise AssetkeepError(f"{key} was not changed: {remedy(error.errors()[0])}.") from None
    text = _text(home)
    _parse_toml(home, text)
    document = tomlkit.parse(text)
    table = document.setdefault(section, tomlkit.table())
    if isinstance(table, dict):
        table[name] = typed
    settings = _parse(home, changed := document.as_string())
    home.create()
    save_text(home.config_file, changed)
    return settings


def _text(home: Home) -> str:
    try:
        return home.config_file.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AssetkeepError(
            f"{home.config_file}, line {line}: this is not UTF-8; save it as UTF-8."
        ) from None


def _parse_toml(home: Home, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason = str(error).replace("end of document", f"line {len(text.splitlines())}")
        raise AssetkeepError(f"{home.config_file} is not valid TOML: {reason}; mend that line.") from None


def _parse(home: Home, text: str) -> Settings:
    try:
        return Settings.model_validate(_parse_toml(home, text))
    except ValidationError as error:
        mistake = error.errors()[0]
        keys = [str(key) for key in mistake["loc"]]
        reason = "there is no such setting" if mistake["type"] == "extra_forbidden" else remedy(mistake)
        raise AssetkeepError(
            f"{home.config_file}, line {_line_of(text, keys)}: {plain('.'.join(keys), 80)}: {reason}."
        ) from None


def _line_of(text: str, keys: list[str]) -> int:
    """TOML parsers keep no positions, so this finds the shortest start of the file that defines the key."""
    lines = text.split("\n")
    for count in range(1, len(lines)):
        try:
            found = tomllib.loads("\n".join(lines[:count]) + "\n")
            for key in keys:
                found = found[key]
        except (tomllib.TOMLDecodeError, KeyError):
            continue
        return count
    return len(lines)
