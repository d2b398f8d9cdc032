"""The peer: the SDK's own server on uvicorn, in its quickest set-up: stateless, and answering in JSON."""

import sys

from mcp.server import MCPServer

server = MCPServer("stock", log_level="ERROR")


@server.tool(structured_output=False)
async def list_tags() -> str:
    return '{"items":[],"total":0}'


@server.tool(structured_output=False)
def list_projects() -> str:
    """Run on a thread, as a tool that asks a database must be."""
    return '{"items":[],"total":0}'


if __name__ == "__main__":
    server.run("streamable-http", port=int(sys.argv[1]), stateless_http=True, json_response=True)
