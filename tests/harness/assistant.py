"""A small MCP client, written from the protocol, that keeps its connection open."""

import base64
import http.client
import io
import itertools
import json
from urllib.parse import urlsplit

NEW_REVISION = "2026-07-28"
OLD_REVISION = "2025-11-25"


class ToolError(Exception):
    """A result with isError."""


class Assistant:
    """`Assistant(*daemon.serve_mcp()).call("search", query="barrel")`. Each thread needs its own."""

    def __init__(self, url, token, revision=NEW_REVISION, name="test assistant"):
        address = urlsplit(url)
        self.revision = revision
        self.connection = http.client.HTTPConnection(address.hostname, address.port, timeout=120)
        self.headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        self._ids = itertools.count(1)
        self._identity = {"name": name, "version": "1"}
        if revision != NEW_REVISION:
            self.greeting = self.request(
                "initialize", protocolVersion=revision, capabilities={}, clientInfo=self._identity
            )
            self.send({"jsonrpc": "2.0", "method": "notifications/initialized"}).read()

    def call(self, tool, /, **arguments):
        """The result's JSON, or a Pillow image."""
        result = self.request("tools/call", name=tool, arguments=arguments)
        [block] = result["content"]
        if result.get("isError"):
            raise ToolError(block["text"])
        if block["type"] == "image":
            from PIL import Image

            return Image.open(io.BytesIO(base64.b64decode(block["data"])))
        return json.loads(block["text"])

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def request(self, method, /, **params):
        response = self.send(self.message(method, **params))
        body = response.read()
        reply = json.loads(body)
        assert "result" in reply, (response.status, body)
        return reply["result"]

    def message(self, method, /, **params):
        if self.revision == NEW_REVISION:
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": self.revision,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": self._identity,
            }
        return {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}

    def send(self, message, **extra_headers):
        """The HTTP response, unread."""
        self.begin(message, **extra_headers)
        response = self.connection.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        return response

    def begin(self, message, **extra_headers):
        """Sends, and does not wait."""
        headers = self.headers_for(message) | extra_headers
        self.connection.request("POST", "/mcp", json.dumps(message).encode(), headers)

    def headers_for(self, message):
        headers = dict(self.headers)
        if message["method"] != "initialize":
            headers["MCP-Protocol-Version"] = self.revision
        if self.revision == NEW_REVISION:
            headers["Mcp-Method"] = message["method"]
            if message["method"] == "tools/call":
                headers["Mcp-Name"] = message["params"]["name"]
        return headers

    def listen(self):
        """The server's notifications, from now on. The connection serves nothing else afterwards."""
        if self.revision == NEW_REVISION:
            wanted = self.message("subscriptions/listen", notifications={"toolsListChanged": True})
            events = _events(self.send(wanted))
            assert next(events)["method"] == "notifications/subscriptions/acknowledged"
            return events
        self.connection.request("GET", "/mcp", headers=self.headers | {"MCP-Protocol-Version": self.revision})
        return _events(self.connection.getresponse())

    def close(self):
        self.connection.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def _events(response):
    assert response.status == 200
    return (json.loads(line[5:]) for line in response if line.startswith(b"data:"))
