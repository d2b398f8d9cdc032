"""The same files in every kind of package."""

import random
import zipfile
from functools import cache

from assetkeep_daemon.sources.archives import tools
from assetkeep_daemon.sources.opening import open_file
from assetkeep_daemon.sources.packages import list_package
from tests.harness.needs import unavailable
from tests.harness.packages import rar_of, seven_zip_of, tar_of, unitypackage_of, zip_of

FILES = {
    "Assets/Barrel.FBX": b"barrel " * 300,
    "Assets/Barrel.FBX.meta": b"guid: 1\n",
    "Assets/épée [1] 剣.png": random.Random(1).randbytes(700),
    "Assets/épée [1] 剣.png.meta": b"",
}


def compressed_rar(files, solid=False):
    if not tools.rar_tool():
        unavailable(f"none of {tools.RAR_TOOLS} is installed")
    return rar_of(files, compressed=True, solid=solid)


BUILDERS = {
    "deflate.zip": zip_of,
    "stored.ZIP": lambda files: zip_of(files, zipfile.ZIP_STORED),
    "bzip2.zip": lambda files: zip_of(files, zipfile.ZIP_BZIP2),
    "lzma.zip": lambda files: zip_of(files, zipfile.ZIP_LZMA),
    "deflate64.zip": lambda files: seven_zip_of(files, "-tzip", "-mm=Deflate64"),
    "kit.unitypackage": unitypackage_of,
    "kit.tar": lambda files: tar_of(files, ""),
    "kit.tar.gz": tar_of,
    "kit.tar.bz2": lambda files: tar_of(files, "bz2"),
    "kit.tar.xz": lambda files: tar_of(files, "xz"),
    "solid.7z": seven_zip_of,
    "apart.7z": lambda files: seven_zip_of(files, "-ms=off", "-mhc=off"),
    "lzma.7z": lambda files: seven_zip_of(files, "-m0=LZMA"),
    "stored.7z": lambda files: seven_zip_of(files, "-m0=Copy"),
    "delta.7z": lambda files: seven_zip_of(files, "-mf=Delta:4"),
    "x86.7z": lambda files: seven_zip_of(files, "-mf=BCJ"),
    "bcj2.7z": lambda files: seven_zip_of(files, "-mf=BCJ2"),
    "ppmd.7z": lambda files: seven_zip_of(files, "-m0=PPMd"),
    "stored.rar": rar_of,
    "compressed.rar": compressed_rar,
    "solid.rar": lambda files: compressed_rar(files, solid=True),
}


@cache
def sample(name):
    return BUILDERS[name](FILES)


def read(path):
    with open_file(path) as file:
        return file.read()


def read_all(package):
    return {member.path: read(f"{package}/{member.path}") for member in list_package(package).members}
