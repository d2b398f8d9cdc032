import pytest


@pytest.fixture
def user(tmp_path, monkeypatch):
    """An empty home folder for one test."""
    folder = tmp_path / "a user"
    folder.mkdir()
    for name, below in {"HOME": "", "USERPROFILE": "", "APPDATA": "Roaming", "LOCALAPPDATA": "Local"}.items():
        monkeypatch.setenv(name, str(folder / below))
    return folder
