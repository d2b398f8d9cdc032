import json
import sys
from typing import NamedTuple

import pytest

from assetkeep_cli import asking
from assetkeep_cli.main import main
from tests.harness.serving import Serving, small_pack


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Terminal:
    """Runs commands in this process, which spares each a start of Python."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch = monkeypatch
        self._capsys = capsys

    def use(self, home):
        self._monkeypatch.setenv("ASSETKEEP_HOME", str(home.config))
        return self

    def run(self, *words):
        self._monkeypatch.setattr(sys, "argv", ["assetkeep", *map(str, words)])
        asking.client.cache_clear()
        with pytest.raises(SystemExit) as ended:
            main()
        asking.client().close()
        return Outcome(ended.value.code or 0, *self._capsys.readouterr())

    def __call__(self, *words):
        outcome = self.run(*words)
        assert outcome.code == 0, outcome.err
        return outcome.out

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def fails(self, *words):
        """The one sentence that the failure prints."""
        outcome = self.run(*words)
        assert outcome.code != 0
        [sentence] = outcome.err.splitlines()
        return sentence


@pytest.fixture
def terminal(monkeypatch, capsys):
    return Terminal(monkeypatch, capsys)


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("home"), writes=True) as running:
        running.pack = small_pack(tmp_path_factory.mktemp("assets") / "Dungeon")
        running.bundle = running.add(running.pack).root_bundle_id
        yield running


@pytest.fixture
def cli(terminal, serving):
    return terminal.use(serving.home)
