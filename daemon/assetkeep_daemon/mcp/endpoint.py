"""The MCP endpoint, on a thread and an event loop of its own, kept in step with the settings."""

import asyncio
import errno
import socket
import sys
import threading
from functools import partial
from typing import NamedTuple

from assetkeep_daemon.library.library import Library
from assetkeep_daemon.mcp.calls import Calls
from assetkeep_daemon.mcp.gate import Gate
from assetkeep_daemon.mcp.protocol import Protocol
from assetkeep_daemon.mcp.transport import serve
from assetkeep_shared.config import McpSettings
from assetkeep_shared.operations.running import McpStatus


class _Listening(NamedTuple):
    port: int
    listener: asyncio.Server
    gate: Gate


class Endpoint:
    def __init__(self, library: Library) -> None:
        self._calls = Calls(library)
        self._protocol = Protocol(self._calls)
        self._listening: _Listening | None = None
        self._turn = threading.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="mcp", daemon=True).start()

    def apply(self, settings: McpSettings, token: str) -> McpStatus:
        with self._turn:
            return asyncio.run_coroutine_threadsafe(self._apply(settings, token), self._loop).result()

    def stop(self) -> None:
        with self._turn:
            asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()

    async def _apply(self, settings: McpSettings, token: str) -> McpStatus:
        await self._protocol.allow_writes(settings.allow_writes)
        if self._listening and not (settings.enabled and settings.port == self._listening.port):
            await self._close()
        if not settings.enabled:
            return McpStatus()
        try:
            self._listening = self._listening or await self._listen(settings.port, token)
        except OSError as error:
            return McpStatus(state="error", error=_why_not(settings.port, error))
        self._listening.gate.use_token(token)
        return McpStatus(state="running", url=settings.url)

    async def _listen(self, port: int, token: str) -> _Listening:
        gate = Gate(token, partial(serve, self._protocol), self._calls.record)
        return _Listening(port, await self._loop.create_server(gate, sock=_bind(port)), gate)

    async def _close(self) -> None:
        if self._listening:
            _, listener, gate = self._listening
            self._listening = None
            listener.close()
            gate.close()
            await gate.shutdown()


def _bind(port: int) -> socket.socket:
    bound = socket.socket()
    try:
        if sys.platform == "win32":
            # Else another program could bind the same port, and be sent the token.
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(("127.0.0.1", port))
        bound.listen()
    except OSError:
        bound.close()
        raise
    return bound


def _why_not(port: int, error: OSError) -> str:
    cause = (
        "is in use by another program"
        if error.errno == errno.EADDRINUSE
        else f"cannot be used ({error.strerror})"
    )
    return f"Port {port} {cause}; choose another with `assetkeep config set mcp.port NUMBER`."
