"""A real daemon in a process of its own."""

import os
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.browsing import ListBundles
from assetkeep_shared.operations.finding import ListAssets
from assetkeep_shared.operations.importing import GetImportStatus, ImportPath
from assetkeep_shared.operations.organising import ListHistory
from assetkeep_shared.operations.running import GetStatus, GetToken, SetSetting, Stop, Wait
from assetkeep_shared.paths import Home


def new_home(folder):
    """Search by meaning is off, so that nothing is downloaded."""
    home = Home.under(Path(folder))
    home.create()
    home.config_file.write_text("[search]\nsemantic = false\n")
    return home


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=30):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


class Caller:
    """Shortcuts over `call`, `start` and `stop`, which a subclass provides."""

    def add(self, path, into=None, wait=True):
        status = self.call(ImportPath(path=str(path), target_bundle_id=into))
        while not status.ended:
            status = self.call(GetImportStatus(import_id=status.import_id, wait_seconds=45))
        if wait:
            self.wait()
        return status

    def wait(self):
        while self.call(Wait(seconds=60)).pending_jobs:
            pass

    def restart(self):
        self.stop()
        self.start()

    def assets(self, **filters):
        items = []
        while page := self.call(ListAssets(**filters, offset=len(items), limit=200)).items:
            items += page
        return items

    def named(self, name):
        [asset] = [asset for asset in self.assets(name_contains=name) if asset.name == name]
        return asset

    def tree(self, parent_id=None, above=""):
        """Every bundle by its path, but for one that goes while they are being listed."""
        found = {}
        for bundle in self.call(ListBundles(parent_id=parent_id, limit=200)).items:
            with suppress(AssetkeepError):
                found |= {above + bundle.name: bundle} | self.tree(bundle.id, f"{above}{bundle.name}/")
        return found

    def labels(self):
        return [entry.label for entry in self.call(ListHistory()).items]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def set(self, key, value):
        return self.call(SetSetting(key=key, value=value))


class Daemon(Caller):
    def __init__(self, home):
        self.home = home
        self.client = Client(home)
        self.call = self.client.call
        self.process = None

    @property
    def environment(self):
        return {**os.environ, "ASSETKEEP_HOME": str(self.home.config)}

    def start(self):
        self.process = subprocess.Popen([sys.executable, "-m", "assetkeep_daemon"], env=self.environment)
        eventually(self._answers, seconds=120)
        return self

    def stop(self):
        if self.process.poll() is None:
            self.call(Stop())
            self.process.wait(60)
        self.client.close()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def serve_mcp(self):
        """Switches MCP on at a free port. Returns its URL and the token."""
        self.set("mcp.port", free_port())
        return self.set("mcp.enabled", True).mcp.url, self.call(GetToken()).token

    def command(self, *words, **options):
        program = Path(sysconfig.get_path("scripts"), "assetkeep")
        return subprocess.run(
            [program, *map(str, words)],
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            **options,
        )

    def _answers(self):
        assert self.process.poll() is None, f"the daemon ended; see {self.home.daemon_log}"
        try:
            return self.call(GetStatus())
        except DaemonNotRunning:
            return None
