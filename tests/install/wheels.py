"""`python -m tests.install.wheels` fails unless every dependency installs without a compiler."""

import itertools
import subprocess

from tests.install.building import uv

SYSTEMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-manylinux_2_34")
PYTHONS = ("3.11", "3.12", "3.13")

for system, python in itertools.product(SYSTEMS, PYTHONS):
    target = "--python-platform", system, "--python-version", python
    uv("pip", "compile", "pyproject.toml", "--only-binary=:all:", *target, stdout=subprocess.DEVNULL)
    print(f"Has wheels: {system}, Python {python}", flush=True)
