import subprocess

import pytest

from tests.daemon.search.models import real_model
from tests.daemon.search.shelf import Shelf
from tests.harness.needs import unavailable


@pytest.fixture
def shelf(store, home):
    filled = Shelf(store, home.cache)
    yield filled
    filled.index.close()


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    try:
        return real_model(tmp_path_factory.getbasetemp())
    except subprocess.CalledProcessError as error:
        unavailable(f"the model of meaning could not be downloaded: {error.stdout}")
