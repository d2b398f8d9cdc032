import pytest

from tests.daemon.formats.engines.samples import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
