"""The way back to a client: one JSON reply, or an event stream once there is something to announce."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import anyio
from aiohttp import web
from mcp.shared.dispatcher import CallOptions
from mcp.shared.exceptions import NoBackChannelError
from mcp.shared.transport_context import TransportContext
from mcp_types import RequestId
from pydantic_core import to_json

_HEARTBEAT_SECONDS = 25


class Channel:
    """The SDK's `DispatchContext`, for one HTTP request."""

    transport = TransportContext(kind="streamable-http", can_send_request=False)
    can_send_request = False
    message_metadata = None

    def __init__(self, request: web.BaseRequest, request_id: RequestId | None = None) -> None:
        self.request_id = request_id
        self._request = request
        self._stream: web.StreamResponse | None = None

    async def reply(self, outcome: dict[str, Any], status: int = 200) -> web.StreamResponse:
        message = {"jsonrpc": "2.0", "id": self.request_id, **outcome}
        if self._stream is not None:
            return await self._announce(message)
        return web.Response(body=to_json(message), status=status, content_type="application/json")

    async def notify(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None
    ) -> None:
        await self._announce({"jsonrpc": "2.0", "method": method} | ({"params": params} if params else {}))

    async def open_stream(self) -> web.StreamResponse:
        if self._stream is None:
            stream = self._stream = web.StreamResponse(
                headers={"Content-Type": "text/event-stream", "Cache-Control": "no-cache"}
            )
            await stream.prepare(self._request)
            heartbeat = asyncio.create_task(_beat(stream))
            self._request.task.add_done_callback(lambda _: heartbeat.cancel())
        return self._stream

    async def send_raw_request(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None
    ) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        """Tools report progress through get_import_status and get_export_status instead."""

    @cached_property
    def cancel_requested(self) -> anyio.Event:
        return anyio.Event()

    async def _announce(self, message: dict[str, Any]) -> web.StreamResponse:
        stream = await self.open_stream()
        with suppress(ConnectionError):
            await stream.write(b"event: message\ndata: " + to_json(message) + b"\n\n")
        return stream


async def _beat(stream: web.StreamResponse) -> None:
    """Clients give up on a stream that stays silent."""
    with suppress(ConnectionError):
        while True:
            await stream.write(b":\n\n")
            await asyncio.sleep(_HEARTBEAT_SECONDS)
