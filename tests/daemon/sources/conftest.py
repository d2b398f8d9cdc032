import pytest

from assetkeep_daemon.sources import opening, scratch
from assetkeep_daemon.sources.naming import library_path


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_folder", str(tmp_path / "scratch"))
    opening.release()
    return tmp_path / "scratch"


@pytest.fixture
def saved(tmp_path):
    def save(name, data):
        (tmp_path / name).write_bytes(data)
        return library_path(tmp_path / name)

    return save
