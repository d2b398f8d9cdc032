"""A user unit that runs the daemon where there is no desktop.

It is enabled by making the link that `systemctl --user enable` would, which needs no running user manager.
"""

import sys
from pathlib import Path

import platformdirs

from assetkeep_shared.autostart.commands import library_name
from assetkeep_shared.packaged import filled
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text


def add_unit(home: Home) -> str:
    unit, link = _unit_and_link(home)
    environment = _quoted(f"ASSETKEEP_HOME={home.chosen_folder}") if home.chosen_folder else ""
    save_text(
        unit, filled("linux/assetkeep.service", python=_quoted(sys.executable), environment=environment)
    )
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(unit)
    return unit.name


def remove_unit(home: Home) -> None:
    for file in _unit_and_link(home):
        file.unlink(missing_ok=True)


def has_unit(home: Home) -> bool:
    return all(file.exists() for file in _unit_and_link(home))


def _unit_and_link(home: Home) -> tuple[Path, Path]:
    folder, name = platformdirs.user_config_path() / "systemd/user", f"{library_name(home)}.service"
    return folder / name, folder / "default.target.wants" / name


def _quoted(word: str) -> str:
    escapes: dict[str, str | int | None] = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"}
    return f'"{word.translate(str.maketrans(escapes))}"'
