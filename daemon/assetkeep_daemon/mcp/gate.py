"""Who gets in: a program on this computer that has the token, and never a web page."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from hmac import compare_digest

from aiohttp import web

from assetkeep_shared.text import plain

MAX_BODY_BYTES = 2 * 2**20
MAX_CONNECTIONS = 256
REFUSED = "(request)"
"""Stands in the activity list for the tool of a request that got no further than the gate."""

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_OAUTH_PATHS = ("/.well-known/", "/register", "/authorize", "/token")
_NEEDS_TOKEN = (
    "Assetkeep needs the header `Authorization: Bearer TOKEN` with the token that `assetkeep token` prints; "
    "`assetkeep connect CLIENT` sets that up."
)
_TOO_LARGE = f"A request may be at most {MAX_BODY_BYTES // 2**20} MiB; send fewer ids in each call."


class Refusal(Exception):
    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


class Gate(web.Server):
    """The HTTP server. It hands on the requests that pass, each with its body, and reports the rest."""

    def __init__(
        self,
        token: str,
        serve: Callable[[web.BaseRequest, bytes], Awaitable[web.StreamResponse]],
        record: Callable[[str, str, bool, str], None],
    ) -> None:
        super().__init__(self._handle, handler_cancellation=True, access_log=None, auto_decompress=False)
        self._token = token
        self._closed = False
        self._serve = serve
        self._record = record
        # Counted apart, so that connections with no token can never crowd out those with one.
        self._strangers: dict[web.RequestHandler, asyncio.Transport] = {}
        self._admitted: dict[web.RequestHandler, asyncio.Transport] = {}

    def use_token(self, token: str) -> None:
        if token != self._token:
            self._token = token
            self._cut_connections()

    def close(self) -> None:
        self._closed = True
        self._cut_connections()

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._strangers[handler] = transport
        if self._closed:
            transport.abort()
        elif len(self._strangers) > MAX_CONNECTIONS:
            self._strangers.pop(next(iter(self._strangers))).abort()

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        super().connection_lost(handler, exc)
        self._strangers.pop(handler, None)
        self._admitted.pop(handler, None)

    def _cut_connections(self) -> None:
        for transport in (*self._strangers.values(), *self._admitted.values()):
            transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            self._check_source(request)
            if request.path.startswith(_OAUTH_PATHS):
                # A client that was refused looks here next, and shows its user what it finds.
                return _explanation(404, f"There is no OAuth here. {_NEEDS_TOKEN}")
            self._check_token(request)
            self._admit(request.protocol)
            if request.path not in ("/mcp", "/mcp/"):
                raise Refusal(404, "The MCP endpoint is at /mcp, and speaks Streamable HTTP.")
            body = await _read_body(request)
        except Refusal as refusal:
            self._record(user_agent(request), REFUSED, False, str(refusal))
            return _explanation(refusal.status, str(refusal))
        return await self._serve(request, body)

    def _check_source(self, request: web.BaseRequest) -> None:
        if "Origin" in request.headers:
            raise Refusal(403, "Requests from web pages, which carry an Origin header, are refused.")
        if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
            raise Refusal(403, "The Host header must be 127.0.0.1 or localhost.")

    def _check_token(self, request: web.BaseRequest) -> None:
        scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(401, f"No token was sent. {_NEEDS_TOKEN}")
        if not compare_digest(offered.strip().encode(errors="replace"), self._token.encode()):
            raise Refusal(401, f"The token is wrong or out of date. {_NEEDS_TOKEN}")

    def _admit(self, handler: web.RequestHandler) -> None:
        if handler in self._strangers:
            if len(self._admitted) >= MAX_CONNECTIONS:
                raise Refusal(503, f"{MAX_CONNECTIONS} connections are open already; close some first.")
            self._admitted[handler] = self._strangers.pop(handler)


def user_agent(request: web.BaseRequest) -> str:
    return plain(request.headers.get("User-Agent", ""), 60) or "unknown client"


async def _read_body(request: web.BaseRequest) -> bytes:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise Refusal(413, _TOO_LARGE)
    body = bytearray()
    while not request.content.at_eof():
        body += await request.content.readany()
        if len(body) > MAX_BODY_BYTES:
            raise Refusal(413, _TOO_LARGE)
    return bytes(body)


def _explanation(status: int, sentence: str) -> web.Response:
    """In the shape of an OAuth error, which is what clients try to read a refusal as."""
    return web.json_response(
        {"error": "invalid_token" if status == 401 else "invalid_request", "error_description": sentence},
        status=status,
        headers={"WWW-Authenticate": 'Bearer realm="assetkeep"'} if status == 401 else None,
    )
