"""A LaunchAgent, and a small application that receives links.

macOS hands a link only to an application bundle, and as an Apple event, which an AppleScript applet can take.
"""

import plistlib
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from assetkeep_shared.autostart.commands import library_name, link_command, tray_command
from assetkeep_shared.packaged import filled
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text

LSREGISTER = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
)


def add_login(home: Home) -> str:
    file = _agent(home)
    save_text(file, _plist("agent", Label=file.stem, ProgramArguments=tray_command(home)))
    return str(file)


def remove_login(home: Home) -> None:
    _agent(home).unlink(missing_ok=True)


def has_login(home: Home) -> bool:
    return _agent(home).exists()


def add_links(home: Home) -> None:
    command = shlex.join(link_command(home))
    if _info().get("AssetkeepCommand") == command:
        return
    application = _application()
    remove_links()
    application.parent.mkdir(exist_ok=True)
    script = filled("macos/links.applescript", command=command.replace("\\", "\\\\").replace('"', '\\"'))
    _run("osacompile", "-o", application, "-e", script)
    info = _plist("links", _info(), AssetkeepCommand=command, AssetkeepLibrary=library_name(home))
    save_text(application / "Contents/Info.plist", info)
    # The edit has broken the signature that osacompile made.
    _run("codesign", "--force", "--sign", "-", application)
    _run(LSREGISTER, "-f", application)


def remove_links() -> None:
    if links_owner():
        subprocess.run([LSREGISTER, "-u", _application()], capture_output=True, check=False)
        shutil.rmtree(_application())


def links_owner() -> str | None:
    return _info().get("AssetkeepLibrary")


def _agent(home: Home) -> Path:
    return Path.home() / f"Library/LaunchAgents/local.{library_name(home)}.plist"


def _application() -> Path:
    return Path.home() / "Applications/Assetkeep.app"


def _info() -> dict[str, Any]:
    file = _application() / "Contents/Info.plist"
    return plistlib.loads(file.read_bytes()) if file.exists() else {}


def _plist(template: str, base: dict[str, Any] | None = None, **values: Any) -> str:
    fixed = plistlib.loads(filled(f"macos/{template}.plist").encode())
    return plistlib.dumps({**(base or {}), **fixed, **values}).decode()


def _run(*command: str | Path) -> None:
    subprocess.run(command, capture_output=True, check=True)
