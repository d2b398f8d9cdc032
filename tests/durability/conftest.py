import shutil

import pytest

from tests.durability.stock import stock
from tests.harness.daemon import Daemon, new_home
from tests.harness.library import InProcess


@pytest.fixture(scope="session")
def stocked_once(tmp_path_factory):
    home = new_home(tmp_path_factory.mktemp("stocked"))
    with InProcess(home) as library:
        stock(library, tmp_path_factory.mktemp("sources"))
    return home


@pytest.fixture
def stocked_home(stocked_once, home):
    """As a clean stop left it: with its caches and one daily backup."""
    shutil.copytree(stocked_once.config, home.config, dirs_exist_ok=True)
    return home


@pytest.fixture
def stocked(stocked_home):
    with Daemon(stocked_home) as daemon:
        yield daemon
