"""`python -m tests.install.windows` takes the Windows code through a day's work, under Wine.

It proves that the code runs. It says nothing of permissions, which Wine does not enforce.
"""

import argparse
import json
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tests.daemon.search.models import real_model
from tests.harness.assistant import OLD_REVISION
from tests.harness.daemon import eventually
from tests.harness.desktop import Desktop
from tests.harness.models import glb, png
from tests.harness.packages import unitypackage_of, zip_of
from tests.install import first_run
from tests.install.first_run import Installed
from tests.install.wine import Wine, spell

QUIT, START_AT_LOGIN, ALLOW_WRITE_TOOLS = 1, 2, 6


class Day:
    """Its public methods run in order."""

    def __init__(self, assetkeep, wine, desktop):
        self.assetkeep, self.wine, self.desktop = assetkeep, wine, desktop
        self.folder = assetkeep.folder

    def first_run(self):
        self.assetkeep("config", "set", "search.semantic_model_folder", real_model(self.folder))
        self.pack = first_run.start_and_import(self.assetkeep)
        first_run.search_and_export(self.assetkeep)
        first_run.search_by_meaning(self.assetkeep)

    def packages(self):
        (kits := self.folder / "kits").mkdir()
        inner = unitypackage_of({"Assets/日本の樽.glb": glb()})
        (kits / "Kit.ZIP").write_bytes(zip_of({"in/aux.png": png("red"), "in/kit.unitypackage": inner}))
        self.assetkeep("import", kits)
        self.assetkeep("wait")
        assert "日本の樽.glb" in self.assetkeep("search", "*.glb")
        game = self.folder.joinpath("other game", *["a long name for a folder"] * 12)
        self.assetkeep("export", self._id("日本の樽.glb"), self._id("aux.png"), "--to", game)
        assert (game / "日本の樽.glb").read_bytes() == glb() and (game / "_aux.png").is_file()

    def watching(self):
        (self.pack / "new").mkdir()
        (self.pack / "new/lantern.png").write_bytes(png("gold"))
        lantern = eventually(lambda: self._id("lantern.png"))
        self.assetkeep("wait")
        self._python("import os, sys; os.rename(*sys.argv[1:])", self.pack / "new", self.pack / "lights")
        (self.pack / "lights/lantern.png").rename(self.pack / "lights/lamp.png")
        assert eventually(lambda: self._id("lamp.png")) == lantern
        # Wine goes on reporting changes under a renamed folder's old name.
        sword = self._id("sword.gltf")
        (self.pack / "models/gltf/sword.gltf").unlink()
        eventually(lambda: self.assetkeep.json("show", sword).get("availability") == "missing")

    def whole_drive(self):
        drive = self.folder / "drive"
        deep = drive.joinpath(*["a long name for a folder"] * 12)
        deep.mkdir(parents=True)
        (deep / "anvil.png").write_bytes(png("grey"))
        self.wine.mount("w", drive)
        self.assetkeep("import", "W:\\")
        (drive / "hammer.png").write_bytes(png("blue"))
        hammer = eventually(lambda: self._id("hammer.png"))
        assert self.assetkeep.json("show", hammer)["path"] == r"W:\hammer.png"
        self.assetkeep("export", hammer, self._id("anvil.png"), "--to", game := self.folder / "smithy")
        assert {file.name for file in game.iterdir()} == {"anvil.png", "hammer.png"}

    def busy_port(self):
        port = self.assetkeep("config", "get", "mcp.port")
        with socket.create_server(("127.0.0.1", 0)) as taken, suppress(AssertionError):
            self.assetkeep("config", "set", "mcp.port", taken.getsockname()[1])
        assert "in use by another program" in self.assetkeep.json("status")["mcp"]["error"]
        self.assetkeep("config", "set", "mcp.port", port)

    def stdio(self):
        hello = {
            "protocolVersion": OLD_REVISION,
            "capabilities": {},
            "clientInfo": {"name": "a", "version": "1"},
        }
        requests = {"initialize": hello, "tools/call": {"name": "search", "arguments": {"query": "日本の樽"}}}
        lines = [
            {"jsonrpc": "2.0", "id": name, "method": name, "params": requests[name]} for name in requests
        ]
        replies = self.assetkeep("stdio", stdin="".join(json.dumps(line) + "\r\n" for line in lines))
        assert "日本の樽.glb" in str([json.loads(line) for line in replies.split("\n")])

    def connecting(self):
        for client in ("claude-desktop", "codex", "vscode"):
            self.assetkeep("connect", client)
        self.assetkeep("token", "--regenerate")
        self.assetkeep("connect", "--update")
        assert self.assetkeep("doctor").count("Codex")

    def tray(self):
        self._pick(START_AT_LOGIN)
        eventually(lambda: self.assetkeep.json("autostart")["on"])
        assert self.assetkeep.json("autostart", "remove") == {"on": False, "links": False}
        self._pick(ALLOW_WRITE_TOOLS)
        eventually(lambda: self.assetkeep("config", "get", "mcp.allow_writes") == "true")

    def approval(self):
        (wanted := self.folder / "wanted").mkdir()
        (wanted / "torch.png").write_bytes(png("orange"))
        with ThreadPoolExecutor() as pool, self.assetkeep.assistant() as assistant:
            asking = pool.submit(assistant.call, "import_path", path=spell(wanted))
            self.desktop.window("Allow this import")
            self.assetkeep("approve", self.assetkeep.json("approvals")[0]["id"])
            assert asking.result()["file_count"] == 1
        eventually(lambda: self._id("torch.png"))

    def window(self):
        self.assetkeep("open")
        self.desktop.window("^Assetkeep$")

    def backups(self):
        self.assetkeep("backup", self.folder / "控え.db")
        self.assetkeep("undo")
        assert not self._id("torch.png")
        self.assetkeep("restore", self.folder / "控え.db")
        assert self._id("torch.png")

    def crash(self):
        pid = self.assetkeep.json("status")["pid"]
        self._python(f"import psutil; psutil.Process({pid}).kill()")
        eventually(lambda: self.assetkeep.json("status")["pid"] not in (None, pid), seconds=90)

    def quitting(self):
        self._pick(QUIT)
        locks = [self.assetkeep.home / f"data/{name}.lock" for name in ("daemon", "tray", "window")]
        take = "import filelock, sys; [filelock.FileLock(path).acquire(60) for path in sys.argv[1:]]"
        self._python(take, *locks)
        assert "Traceback" not in "".join(map(Path.read_text, self.assetkeep.home.glob("logs/*.log")))

    def _id(self, name):
        found = self.assetkeep.json("search", name.partition(".")[0])["assets"]
        return next((asset["id"] for asset in found if asset["name"] == name), None)

    def _python(self, code, *arguments):
        return self.assetkeep.run(*self.wine.python, "-c", code, *arguments)

    def _pick(self, line):
        self.assetkeep.run(*self.wine.python, Path(__file__).with_name("tray_probe.py"), line)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.install.windows", description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps Wine and Python between runs")
    keep = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as temporary, Desktop(folder := Path(temporary).resolve()) as desktop:
        wine = Wine((keep or folder).resolve(), desktop.environment)
        wine.install(folder)
        command = [*wine.python, "-m", "assetkeep_cli"]
        with wine, Installed(command, folder, wine.environment, spell) as assetkeep:
            day = Day(assetkeep, wine, desktop)
            for name in vars(Day):
                if not name.startswith("_"):
                    getattr(day, name)()
                    print(f"Works: {name}", flush=True)


main()
