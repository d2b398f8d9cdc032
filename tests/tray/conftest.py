import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.assistant import Assistant
from tests.harness.desktop import Session


@pytest.fixture
def session(tmp_path_factory):
    with Session(tmp_path_factory.mktemp("user")) as opened:
        yield opened


@pytest.fixture
def start_tray(home):
    def start(session, *arguments, **environment):
        environment["ASSETKEEP_HOME"] = str(home.config)
        return session.run(sys.executable, "-m", "assetkeep_tray", *arguments, env=environment)

    return start


@pytest.fixture
def assistant(daemon):
    with Assistant(*daemon.serve_mcp(), name="Claude Code") as connected:
        yield connected


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "nature_kit"
    folder.mkdir()
    for name in ("oak", "pine", "birch"):
        (folder / f"{name}.txt").write_text(name)
    return folder


@pytest.fixture
def later():
    """Runs a call that waits for the user on another thread."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit
