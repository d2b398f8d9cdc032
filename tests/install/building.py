import subprocess
import sys

from tests.install.first_run import CHECKOUT


def uv(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "uv", "--quiet", *words], check=True, cwd=CHECKOUT, **options
    )


def wheel(folder):
    """Built by way of the source archive, as a release is."""
    uv("build", "--out-dir", folder / "dist")
    return next(folder.glob("dist/*.whl"))
