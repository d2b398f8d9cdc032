"""The SDK's server, which knows what each revision of MCP requires, with our tools in it."""

from typing import Any

from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.connection import Connection
from mcp.server.runner import ServerRunner
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.dispatcher import DispatchContext
from mcp.shared.exceptions import MCPError
from mcp.shared.transport_context import TransportContext
from mcp_types import INVALID_PARAMS, SERVER_INFO_META_KEY, JSONRPCRequest, PaginatedRequestParams
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from assetkeep_daemon.mcp.calls import Calls
from assetkeep_daemon.mcp.gate import REFUSED
from assetkeep_shared import __version__
from assetkeep_shared.tools import INSTRUCTIONS, SERVER_NAME, listed_tools

_NO_NAME = "tools/call needs the name of a tool."


class Protocol:
    def __init__(self, calls: Calls) -> None:
        self.changes = InMemorySubscriptionBus()
        self.calls = calls
        self._writes_allowed = False
        self._server: Server[Any] = Server(
            SERVER_NAME,
            title="Assetkeep",
            version=__version__,
            instructions=INSTRUCTIONS,
            on_subscriptions_listen=ListenHandler(self.changes),
        )
        self._server.add_request_handler("tools/list", PaginatedRequestParams, self._list_tools)
        self._greeting = self._server.create_initialization_options(NotificationOptions(tools_changed=True))
        self._envelope = {
            "resultType": "complete",
            "_meta": {SERVER_INFO_META_KEY: self._server.server_info_stamp},
        }

    async def allow_writes(self, allowed: bool) -> None:
        if allowed != self._writes_allowed:
            self._writes_allowed = allowed
            await self.changes.publish(ToolsListChanged())

    async def answer(
        self, request: JSONRPCRequest, revision: str, client: str, channel: DispatchContext[TransportContext]
    ) -> dict[str, Any]:
        if request.method == "tools/call":
            return await self._call_tool(request.params or {}, revision, client)
        # Nothing is kept between requests, so clients carry on across a restart.
        connection = Connection.from_envelope(revision, None, None)
        runner = ServerRunner(self._server, connection, None, init_options=self._greeting)
        return await runner.on_request(channel, request.method, request.params)

    async def _list_tools(self, _: ServerRequestContext[None], __: PaginatedRequestParams) -> dict[str, Any]:
        tools = listed_tools(self._writes_allowed)
        return {"tools": tools, "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}

    async def _call_tool(self, params: dict[str, Any], revision: str, client: str) -> dict[str, Any]:
        """One block reads the same in every revision, so the runner's two passes of validation are spared."""
        if not isinstance(tool := params.get("name"), str):
            self.calls.record(client, REFUSED, False, _NO_NAME)
            raise MCPError(INVALID_PARAMS, _NO_NAME)
        block, failed = await self.calls.run(client, tool, params.get("arguments") or {})
        result = {"content": [block], "isError": failed}
        return result | self._envelope if revision in MODERN_PROTOCOL_VERSIONS else result
