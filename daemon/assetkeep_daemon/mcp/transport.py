"""Streamable HTTP on aiohttp, for the revisions that begin with a handshake and for those that do not."""

import asyncio
import secrets
from typing import Any
from urllib.parse import quote, unquote

from aiohttp import web
from mcp.server.runner import modern_error_data
from mcp.server.subscriptions import ServerEvent
from mcp.shared import inbound
from mcp.shared.exceptions import MCPError
from mcp_types import (
    DEFAULT_NEGOTIATED_VERSION,
    HEADER_MISMATCH,
    INVALID_REQUEST,
    PARSE_ERROR,
    PROTOCOL_VERSION_META_KEY,
    JSONRPCRequest,
)
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError
from pydantic_core import from_json

from assetkeep_daemon.mcp.channel import Channel
from assetkeep_daemon.mcp.gate import REFUSED, user_agent
from assetkeep_daemon.mcp.protocol import Protocol
from assetkeep_shared.text import plain

_SESSION_HEADER = "Mcp-Session-Id"


async def serve(protocol: Protocol, request: web.BaseRequest, body: bytes) -> web.StreamResponse:
    revision = request.headers.get(inbound.MCP_PROTOCOL_VERSION_HEADER, DEFAULT_NEGOTIATED_VERSION)
    if request.method == "POST":
        return await _post(protocol, request, body, revision)
    if request.method == "GET" and revision in HANDSHAKE_PROTOCOL_VERSIONS:
        return await _announce_changes(protocol, Channel(request))
    return web.Response(status=405, headers={"Allow": "POST"})


async def _post(
    protocol: Protocol, request: web.BaseRequest, body: bytes, revision: str
) -> web.StreamResponse:
    channel = Channel(request)
    try:
        message = _read_message(body, channel)
        if message is None:
            # A notification. Even a cancellation asks nothing of us, since a call is never stopped halfway.
            return web.Response(status=202)
        handshake = revision in HANDSHAKE_PROTOCOL_VERSIONS and not _has_envelope(message)
        client = _session_client(request, message) if handshake else _enveloped_client(request, message)
    except MCPError as error:
        protocol.calls.record(user_agent(request), REFUSED, False, error.message)
        return await _reply_with_error(channel, error, as_status=True)
    try:
        result = await protocol.answer(message, revision, client, channel)
    except Exception as error:
        return await _reply_with_error(channel, error, as_status=not handshake)
    response = await channel.reply({"result": result})
    if message.method == "initialize":
        # The id carries the client's name, so that nothing need be remembered and no session can expire.
        response.headers[_SESSION_HEADER] = f"{secrets.token_hex(16)}.{quote(client)}"
    return response


def _read_message(body: bytes, channel: Channel) -> JSONRPCRequest | None:
    try:
        decoded = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise MCPError(PARSE_ERROR, f"The body is not JSON: {error}.") from None
    if isinstance(decoded, dict):
        if ("method" in decoded and "id" not in decoded) or "result" in decoded or "error" in decoded:
            return None
        if isinstance(decoded.get("id"), int | str):
            channel.request_id = decoded["id"]
    try:
        return JSONRPCRequest.model_validate(decoded)
    except ValidationError:
        raise MCPError(INVALID_REQUEST, "The body must be one JSON-RPC request or notification.") from None


def _has_envelope(message: JSONRPCRequest) -> bool:
    meta = (message.params or {}).get("_meta")
    return isinstance(meta, dict) and PROTOCOL_VERSION_META_KEY in meta and message.method != "initialize"


def _session_client(request: web.BaseRequest, message: JSONRPCRequest) -> str:
    if message.method == "initialize":
        return _client_name(request, (message.params or {}).get("clientInfo"))
    _, _, name = request.headers.get(_SESSION_HEADER, "").partition(".")
    return _client_name(request, {"name": unquote(name)})


def _enveloped_client(request: web.BaseRequest, message: JSONRPCRequest) -> str:
    if twice := inbound.find_duplicated_routing_header(request.headers.items()):
        raise MCPError(HEADER_MISMATCH, f"The {twice} header was sent more than once.")
    route = inbound.classify_inbound_request(vars(message), headers=request.headers)
    if isinstance(route, inbound.InboundLadderRejection):
        raise MCPError(route.code, route.message, route.data)
    return _client_name(request, route.client_info)


def _client_name(request: web.BaseRequest, info: Any) -> str:
    name = info.get("name") if isinstance(info, dict) else None
    return (plain(name, 60) if isinstance(name, str) else "") or user_agent(request)


async def _reply_with_error(channel: Channel, error: Exception, *, as_status: bool) -> web.StreamResponse:
    details = modern_error_data(error)
    status = inbound.ERROR_CODE_HTTP_STATUS.get(details.code, 200) if as_status else 200
    return await channel.reply({"error": details.model_dump(mode="json", exclude_none=True)}, status)


async def _announce_changes(protocol: Protocol, channel: Channel) -> web.StreamResponse:
    """The standing stream of the older revisions. It ends when its connection does."""
    changes: asyncio.Queue[ServerEvent] = asyncio.Queue()
    unsubscribe = protocol.changes.subscribe(changes.put_nowait)
    try:
        await channel.open_stream()
        while True:
            await changes.get()
            await channel.notify("notifications/tools/list_changed", None)
    finally:
        unsubscribe()
