"""A daemon with MCP on, a few assets to put in it, and the SDK's client."""

import json
from contextlib import asynccontextmanager

from PIL import Image

from assetkeep_shared.operations.running import ListActivity
from tests.harness.assistant import Assistant
from tests.harness.daemon import Daemon, free_port, new_home


class Serving(Daemon):
    def __init__(self, folder, writes=False):
        super().__init__(new_home(folder))
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/mcp"
        with self.home.config_file.open("a") as config:
            config.write(f"[mcp]\nenabled = true\nport = {self.port}\nallow_writes = {json.dumps(writes)}\n")

    @property
    def token(self):
        return self.home.token_file.read_text().strip()

    def assistant(self, *revision, **options):
        return Assistant(self.url, self.token, *revision, **options)

    def last_call(self):
        return self.call(ListActivity(limit=1)).items[0]

    @asynccontextmanager
    async def sdk_client(self, **options):
        import httpx2
        from mcp import Client
        from mcp.client.streamable_http import streamable_http_client

        headers = {"Authorization": f"Bearer {self.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(self.url, http_client=http), **options) as client,
        ):
            yield client


def small_pack(folder):
    """A barrel with its material and texture, a crate and three sprites."""
    (folder / "models").mkdir(parents=True)
    triangle = "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"
    (folder / "models/barrel.obj").write_text(f"mtllib barrel.mtl\nusemtl wood\n{triangle}")
    (folder / "models/barrel.mtl").write_text("newmtl wood\nmap_Kd oak.png\n")
    (folder / "models/crate.obj").write_text(triangle)
    Image.new("RGB", (64, 64), "brown").save(folder / "models/oak.png")
    (folder / "sprites").mkdir()
    for name, colour in {"coin": "gold", "heart": "red", "gem": "cyan"}.items():
        Image.new("RGBA", (16, 16), colour).save(folder / f"sprites/{name}.png")
    return folder


def many_files(folder, count, name="pebble"):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{name}_{number:05}.txt").write_text(str(number))
    return folder


def parsed(result):
    """The JSON in a result from the SDK's client."""
    [block] = result.content
    assert not result.is_error, block.text
    return json.loads(block.text)
