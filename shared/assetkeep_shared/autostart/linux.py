"""Desktop entries, as freedesktop.org specifies them."""

import re
from pathlib import Path

import platformdirs

from assetkeep_shared.autostart.commands import library_name, link_command, tray_command
from assetkeep_shared.packaged import APP_ICON, filled
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text

_SECTION = "[Default Applications]\n"
_ASSOCIATION = "x-scheme-handler/assetkeep=assetkeep.desktop\n"


def add_login(home: Home) -> str:
    entry = filled("linux/autostart.desktop", command=_exec_line(tray_command(home)), icon=_icon())
    save_text(_login_entry(home), entry)
    return str(_login_entry(home))


def remove_login(home: Home) -> None:
    _login_entry(home).unlink(missing_ok=True)


def has_login(home: Home) -> bool:
    # A desktop's own settings switch an entry off by adding one of these lines to it.
    entry = _text(_login_entry(home))
    return bool(entry) and not re.search(
        r"^(Hidden=true|X-GNOME-Autostart-enabled=false)", entry, re.MULTILINE
    )


def add_links(home: Home) -> None:
    command = _exec_line(link_command(home))
    entry = filled("linux/assetkeep.desktop", command=command, icon=_icon(), library=library_name(home))
    if entry != _text(_application_entry()):
        save_text(_application_entry(), entry)
    if _ASSOCIATION not in _text(_associations()):
        before, section, after = _other_associations().partition(_SECTION)
        save_text(_associations(), before + (section or _SECTION) + _ASSOCIATION + after)


def remove_links() -> None:
    _application_entry().unlink(missing_ok=True)
    if _associations().exists():
        save_text(_associations(), _other_associations())


def links_owner() -> str | None:
    found = re.search(r"^X-Assetkeep-Library=(.+)", _text(_application_entry()), re.MULTILINE)
    return found[1] if found else None


def _login_entry(home: Home) -> Path:
    return platformdirs.user_config_path() / "autostart" / f"{library_name(home)}.desktop"


def _application_entry() -> Path:
    return platformdirs.user_data_path() / "applications/assetkeep.desktop"


def _associations() -> Path:
    return platformdirs.user_config_path() / "mimeapps.list"


def _other_associations() -> str:
    lines = _text(_associations()).splitlines()
    return "".join(f"{line}\n" for line in lines if not line.startswith("x-scheme-handler/assetkeep="))


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def _icon() -> str:
    return _value(str(APP_ICON))


def _exec_line(command: list[str]) -> str:
    return _value(" ".join(map(_argument, command))).replace("%", "%%")


def _argument(word: str) -> str:
    # Quotes are left out where they can be, as xdg-open reads them only inside a known desktop.
    return word if re.fullmatch(r"[\w./+@:,-]+", word) else '"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"'


def _value(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
