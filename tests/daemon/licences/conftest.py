import pytest

from tests.daemon.licences.folders import Imported


@pytest.fixture
def pack(tmp_path):
    return Imported(tmp_path / "Forest Kit")
