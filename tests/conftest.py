import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from assetkeep_daemon.store.store import Store
from tests.harness.daemon import Daemon, new_home
from tests.harness.library import InProcess
from tests.harness.needs import unavailable

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_user(tmp_path_factory):
    """No test, and no process that a test starts, sees the real home folder or desktop."""
    folder = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("XDG_", "DBUS_")) or name in (
                "DISPLAY",
                "WAYLAND_DISPLAY",
                "CODEX_HOME",
                "CLAUDE_CONFIG_DIR",
                "GEMINI_CLI_HOME",
            ):
                patch.delenv(name)
        for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
            patch.setenv(name, str(folder))
        patch.setenv("ASSETKEEP_HOME", str(folder / "assetkeep"))
        yield folder


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("ASSETKEEP_CORPUS")
    if not folder:
        unavailable("ASSETKEEP_CORPUS names no folder of real assets")
    return Path(folder).resolve()


@pytest.fixture
def home(tmp_path_factory):
    return new_home(tmp_path_factory.mktemp("home"))


@pytest.fixture
def store(home):
    opened = Store(home)
    yield opened
    opened.close()


@pytest.fixture
def daemon(home):
    with Daemon(home) as running:
        yield running


@pytest.fixture
def library(home):
    with InProcess(home) as running:
        yield running
