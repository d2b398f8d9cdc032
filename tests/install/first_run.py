"""What a new user does first, through an installed `assetkeep` command and nothing from the checkout."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.harness.assistant import Assistant
from tests.harness.daemon import free_port

CHECKOUT = Path(__file__).parents[2]


class Installed:
    """`spell` gives a path as the installed program would write it."""

    def __init__(self, program, folder, environment, spell=str):
        self.program, self.folder, self.spell = program, folder, spell
        self.home = folder / "library"
        self.environment = {**environment, "ASSETKEEP_HOME": spell(self.home)}

    def __call__(self, *words, stdin=""):
        return self.run(*self.program, *words, stdin=stdin)

    def run(self, *command, stdin=""):
        words = [self.spell(word) if isinstance(word, Path) else str(word) for word in command]
        options = {"cwd": self.folder, "env": self.environment, "encoding": "utf-8"}
        # Under Wine a daemon inherits this pipe, so its end cannot be waited for.
        complaints, stderr = os.pipe()
        done = subprocess.run(
            words, input=stdin, stdout=subprocess.PIPE, stderr=stderr, timeout=180, **options
        )
        os.close(stderr)
        with open(complaints, "rb") as said:
            assert done.returncode == 0, (
                f"{words} failed: {done.stdout}{said.read1().decode(errors='replace')}"
            )
        return done.stdout.strip()

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def assistant(self):
        return Assistant(self.json("status")["mcp"]["url"], self("token"))

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self("stop")
        if failure:
            for log in self.home.glob("logs/*.log"):
                print(f"--- {log.name}\n{log.read_text(errors='replace')}")


def start_and_import(assetkeep):
    pack = shutil.copytree(CHECKOUT / "docs/sample-pack", assetkeep.folder / "Sample päck")
    started = assetkeep.json("start", pack, "--mcp", "--port", free_port())
    assert started["mcp"]["state"] == "running", started
    assetkeep("wait")
    return pack


def search_and_export(assetkeep):
    game = assetkeep.folder / "game"
    with assetkeep.assistant() as assistant:
        barrel = assistant.call("search", query="barrel", file_type="model")["assets"][0]
        assert barrel["name"] == "barrel.gltf", barrel
        assert len(assistant.call("get_thumbnail", id=barrel["id"]).getcolors(1 << 16)) > 20
        exported = assistant.call("export", asset_ids=[barrel["id"]], dest_dir=assetkeep.spell(game))
    assert not exported["failed"] and not exported["missing"], exported
    [model] = game.rglob("barrel.gltf")
    document = json.loads(model.read_bytes())
    assert all((model.parent / part["uri"]).is_file() for part in document["images"] + document["buffers"])


def search_by_meaning(assetkeep):
    """Needs the network, as the model is downloaded."""
    with assetkeep.assistant() as assistant:
        found = assistant.call("search", query="blade", mode="semantic")["assets"]
    assert found[0]["name"].startswith("sword"), found
