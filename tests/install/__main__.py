"""`python -m tests.install` installs Assetkeep outside the checkout, each way, and gives it a first run."""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.harness.daemon import eventually
from tests.harness.desktop import Desktop
from tests.install import first_run
from tests.install.building import uv, wheel
from tests.install.first_run import CHECKOUT, Installed

SOURCES = {"wheel": wheel, "git": lambda _: f"git+{CHECKOUT.as_uri()}"}


def with_pip(requirement, python, folder):
    programs = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([python, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "python", "-m", "pip", "install", "-q", requirement], check=True)
    return programs / "assetkeep"


def with_uv(requirement, python, folder):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    uv("tool", "install", "--python", python, requirement, env=os.environ | places)
    return folder / "bin/assetkeep"


INSTALLERS = {"pip": with_pip, "uv": with_uv}


def try_out(program, folder):
    (user := folder / "user").mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with ExitStack() as stack:
        desktop = stack.enter_context(Desktop(user)) if sys.platform == "linux" else None
        if desktop:
            desktop.start_panel()
            environment |= desktop.environment
        assetkeep = stack.enter_context(Installed([program], folder, environment))
        first_run.start_and_import(assetkeep)
        first_run.search_and_export(assetkeep)
        first_run.search_by_meaning(assetkeep)
        assetkeep("open")
        if desktop:
            desktop.window("Assetkeep$")
        else:
            eventually((assetkeep.home / "data/window.lock").exists)
        assetkeep("doctor")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.install", description=__doc__)
    parser.add_argument("--source", choices=SOURCES, nargs="+", default=SOURCES, help="git means HEAD")
    parser.add_argument("--installer", choices=INSTALLERS, nargs="+", default=INSTALLERS)
    parser.add_argument("--python", nargs="+", default=[sys.executable], help="interpreters to install for")
    options = parser.parse_args()
    for python, source, installer in itertools.product(options.python, options.source, options.installer):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary).resolve()
            try_out(INSTALLERS[installer](SOURCES[source](folder), python, folder), folder)
        print(f"Works: {source}, {installer}, {python}", flush=True)


main()
