"""The Node programs that tests/node/package.json pins."""

import subprocess
from pathlib import Path

from tests.harness.needs import program, unavailable

FOLDER = Path(__file__).parents[1] / "node"


def node_command(script):
    """`script` is a file in tests/node, or the name of a program that a package there provides."""
    node = program("node")
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout
    if int(version[1:].partition(".")[0]) < 24:
        unavailable("Node 24 or newer is not first on PATH")
    if not (FOLDER / "node_modules").is_dir():
        unavailable("`npm install --no-package-lock` has not been run in tests/node")
    return [node, str(FOLDER / (script if script.endswith(".js") else f"node_modules/.bin/{script}"))]
