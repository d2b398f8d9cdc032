"""The commands that the operating system is given to run.

They name the interpreter and the library in full, as neither PATH nor ASSETKEEP_HOME is set at login.
"""

import hashlib
import os
import sys
from pathlib import Path

from assetkeep_shared.paths import Home


def library_name(home: Home) -> str:
    folder = home.chosen_folder
    return f"assetkeep-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}" if folder else "assetkeep"


def tray_command(home: Home) -> list[str]:
    # python.exe would open a console window.
    windowless = Path(sys.executable).with_name("pythonw.exe")
    python = str(windowless) if windowless.exists() else sys.executable
    library = ["--home", str(home.chosen_folder)] if home.chosen_folder else []
    return [python, "-P", "-m", "assetkeep_tray", *library]


def link_command(home: Home) -> list[str]:
    """The link follows. It comes from anywhere, so nothing in it may count as an option."""
    return [*tray_command(home), "--open", "--"]
