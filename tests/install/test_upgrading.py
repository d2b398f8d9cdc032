import os
import shutil
import sys

import psutil
import pytest

from assetkeep_shared import __version__
from tests.harness.daemon import new_home
from tests.harness.desktop import Session
from tests.install.first_run import CHECKOUT, Installed


def install(site, version):
    for package in CHECKOUT.glob("*/assetkeep_*"):
        shutil.copytree(package, site / package.name, copy_function=shutil.copy, dirs_exist_ok=True)
    shutil.copytree(CHECKOUT / "packaging", site / "assetkeep_shared/packaging", dirs_exist_ok=True)
    (site / "assetkeep_shared/__init__.py").write_text(f"__version__ = {version!r}")


def daemon_and_tray(assetkeep):
    return {assetkeep.json("start")["pid"], int((assetkeep.home / "data/tray.pid").read_text())}


@pytest.mark.parametrize("older", ["0.0.1", __version__])
def test_starting_after_an_upgrade_replaces_the_daemon_and_the_tray(tmp_path, older):
    site = tmp_path / "site"
    install(site, older)
    with Session(tmp_path) as session:
        # The tray speaks only to the bus, so the display need not be there.
        environment = {
            **os.environ,
            **session.environment,
            "PYTHONPATH": str(site),
            "WAYLAND_DISPLAY": "none",
        }
        with Installed([sys.executable, "-m", "assetkeep_cli"], tmp_path, environment) as assetkeep:
            new_home(assetkeep.home)
            assetkeep("start", CHECKOUT / "docs/sample-pack/sprites")
            before = daemon_and_tray(assetkeep)
            assert daemon_and_tray(assetkeep) == before
            processes = list(map(psutil.Process, before))
            install(site, __version__)
            assert daemon_and_tray(assetkeep).isdisjoint(before)
            assert all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
            status = assetkeep.json("status")
            assert status["version"] == __version__ and status["assets"] > 0
