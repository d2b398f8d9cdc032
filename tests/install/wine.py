"""Windows' Python under Wine, with Assetkeep's wheel installed. Needs wine, binutils and micromamba."""

import os
import re
import subprocess

from tests.harness.needs import program
from tests.install.building import uv, wheel


def spell(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """What is in `folder` already is used again, but for Assetkeep itself."""

    def __init__(self, folder, environment):
        self._prefix, self._python = folder / "prefix", folder / "python"
        self.python = [program("wine"), str(self._python / "python.exe")]
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
            **environment,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self._prefix),
            "WINEPATH": spell(self._python / "Library/bin"),
            "WINEDEBUG": "-all",
            # numpy needs the real C runtime, which comes with Python. The others would open dialogs.
            "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe=",
        }

    def install(self, scratch):
        if not self._python.exists():
            create = program("micromamba"), "create", "-y", "-q", "-p", self._python, "-c", "conda-forge"
            subprocess.run([*create, "--platform", "win-64", "python=3.11"], check=True)
        packages = self._python / "Lib/site-packages"
        target = "--target", packages, "--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11"
        uv("pip", "install", *target, "--reinstall-package=assetkeep", wheel(scratch))
        # Wine 8 lacks three parts of Windows. Rust wants random numbers from one.
        self._stand_in("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
        # Qt links to another for old text encodings, which Assetkeep never asks it for.
        converters = re.findall(rb"\0(ucnv_\w+)(?=\0)", (packages / "PySide6/Qt6Core.dll").read_bytes(), re.I)
        self._stand_in("icuuc", {name.decode(): "ucrtbase.abort" for name in converters})
        # And it asks for the screen's colour profile, to which zero is a good answer.
        colour = "OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile"
        self._stand_in("mscms", dict.fromkeys(colour, "kernel32.IsDebuggerPresent"))

    def mount(self, letter, folder):
        (link := self._prefix / f"dosdevices/{letter}:").unlink(missing_ok=True)
        link.symlink_to(folder)

    def _stand_in(self, library, forwards):
        exports = self._python / f"{library}.def"
        lines = [f"LIBRARY {library}.dll", "EXPORTS", *map(" = ".join, forwards.items()), ""]
        exports.write_text("\n".join(lines))
        link = program("ld"), "-m", "i386pep", "--shared", "--entry", "0"
        subprocess.run([*link, "-o", exports.with_suffix(".dll"), exports], check=True)

    def __enter__(self):
        self._prefix.mkdir(exist_ok=True)
        for command in (["wineserver", "--persistent"], ["wine", "winecfg", "-v", "win10"]):
            subprocess.run(command, env=self.environment, stderr=subprocess.DEVNULL, check=True)
        return self

    def __exit__(self, *_):
        """Ends the processes of this prefix alone."""
        subprocess.run(["wineserver", "--kill"], env=self.environment)
        subprocess.run(["wineserver", "--wait"], env=self.environment)
