"""What is written for Windows, into a stand-in for the registry so that no test touches the real one."""

import runpy
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from assetkeep_shared.autostart.commands import library_name
from assetkeep_shared.paths import Home


class Registry(dict):
    HKEY_CURRENT_USER, KEY_SET_VALUE, REG_SZ = "user", 2, 1

    def __missing__(self, name):
        raise FileNotFoundError(name)

    def CreateKey(self, root, path):
        return nullcontext(self.setdefault(path, Registry()))

    def OpenKey(self, root, path, *_):
        return nullcontext(self[path])

    def DeleteKey(self, root, path):
        assert not any(other.startswith(path + "\\") for other in self), (
            "Windows deletes no key with keys below"
        )
        self.DeleteValue(self, path)

    def SetValueEx(self, key, name, reserved, kind, value):
        key[name] = value

    def QueryValueEx(self, key, name):
        return key[name], self.REG_SZ

    def DeleteValue(self, key, name):
        if key.pop(name, None) is None:
            raise FileNotFoundError(name)


@pytest.fixture
def registry():
    return Registry()


@pytest.fixture
def windows(monkeypatch, registry, tmp_path):
    (tmp_path / "My Tools").mkdir()
    (tmp_path / "My Tools/pythonw.exe").touch()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "My Tools/python.exe"))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", registry)
        patch.setattr(sys, "platform", "win32")
        return SimpleNamespace(**runpy.run_module("assetkeep_shared.autostart.windows"))


def test_login_runs_the_interpreter_that_opens_no_console(windows, registry, tmp_path):
    home = Home.under(tmp_path / "my library")
    windows.add_login(home)
    command = f'"{tmp_path / "My Tools/pythonw.exe"}" -P -m assetkeep_tray --home "{home.config}"'
    assert registry[r"Software\Microsoft\Windows\CurrentVersion\Run"] == {library_name(home): command}
    windows.remove_login(home)
    assert not windows.has_login(home)


def test_an_entry_switched_off_in_task_manager_counts_as_off_until_turned_on(windows, registry, home):
    windows.add_login(home)
    registry[windows.APPROVED] = Registry({library_name(home): b"\x03" + bytes(11)})
    assert not windows.has_login(home)
    windows.add_login(home)
    assert windows.has_login(home)


def test_links_are_registered_and_removed(windows, registry, home):
    windows.add_links(home)
    assert registry[r"Software\Classes\assetkeep"]["URL Protocol"] == ""
    assert registry[r"Software\Classes\assetkeep\shell\open\command"][""].endswith(' --open -- "%1"')
    assert windows.links_owner() == library_name(home)
    windows.remove_links()
    assert (registry, windows.links_owner()) == ({}, None)
