"""The daemon's MCP server, as the bridge reaches it."""

import base64
import http.client
import json
import select
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import GetStatus
from assetkeep_shared.paths import Home
from assetkeep_shared.token import read_token

Message = dict[str, Any]

_OFF = (
    "Assetkeep's MCP server is off; the user can switch it on in the tray, or with `assetkeep start --mcp`."
)
_LOST = "Assetkeep went away before it answered, so the call may or may not have taken effect; check first."


class Unreachable(AssetkeepError):
    """The server gave no answer. The message says why."""


class Upstream:
    """Each thread keeps a connection open."""

    def __init__(self, home: Home) -> None:
        self._daemon = Client(home, "stdio")
        self._mine = threading.local()

    def post(self, message: Message, client_name: str) -> bytes:
        """The reply. Nothing is sent twice, as that might repeat a write."""
        headers = {"User-Agent": client_name.encode(errors="replace"), **_routing_headers(message)}
        try:
            return self._send("POST", json.dumps(message).encode(), headers).read()
        except (OSError, http.client.HTTPException):
            self._mine.connection.close()
            raise Unreachable(_LOST) from None

    def changes(self) -> Iterator[None]:
        """Yields once it is listening, and then whenever the tools change. Ends when the server goes."""
        try:
            stream = self._send("GET", None, {})
            yield
            yield from (None for line in stream if b"notifications/tools/list_changed" in line)
        except (OSError, http.client.HTTPException):
            self._mine.connection.close()
        except Unreachable:
            return

    def _send(self, method: str, body: bytes | None, headers: dict[str, Any]) -> http.client.HTTPResponse:
        connection = self._connection()
        usual = {
            "Authorization": f"Bearer {self._mine.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        connection.request(method, "/mcp", body, usual | headers)
        response = connection.getresponse()
        if response.status in (401, 403, 413, 503):
            refusal = json.loads(response.read())["error_description"]
            connection.close()
            raise Unreachable(refusal)
        return response

    def _connection(self) -> http.client.HTTPConnection:
        kept: http.client.HTTPConnection | None = getattr(self._mine, "connection", None)
        if kept and kept.sock:
            # The server never speaks first, so anything to read is the end of the connection.
            if not select.select([kept.sock], [], [], 0)[0]:
                return kept
            kept.close()
        # The daemon is asked every time, so that the token never goes to another program on its port.
        try:
            server = self._daemon.call(GetStatus()).mcp
            self._mine.token = read_token(self._daemon.home)
        except (AssetkeepError, OSError) as error:
            raise Unreachable(str(error)) from None
        if server.state != "running":
            raise Unreachable(server.error or _OFF)
        connection = self._mine.connection = http.client.HTTPConnection(urlsplit(str(server.url)).netloc)
        return connection


def envelope_revision(message: Message) -> str | None:
    """The revision that a request names itself, as they do since the handshake was dropped."""
    match message:
        case {"params": {"_meta": {"io.modelcontextprotocol/protocolVersion": str(revision)}}}:
            return revision
    return None


def _routing_headers(message: Message) -> dict[str, str]:
    """Over HTTP, the newer revisions repeat parts of the body in headers."""
    revision = envelope_revision(message)
    if revision is None or message["method"] == "initialize":
        return {}
    repeated = {"MCP-Protocol-Version": revision, "Mcp-Method": message["method"]}
    if isinstance(name := message["params"].get("name", message["params"].get("uri")), str):
        repeated["Mcp-Name"] = name
    return {header: _header_safe(value) for header, value in repeated.items()}


def _header_safe(value: str) -> str:
    if value.isascii() and value.isprintable() and value == value.strip():
        return value
    return f"=?base64?{base64.b64encode(value.encode(errors='replace')).decode()}?="
