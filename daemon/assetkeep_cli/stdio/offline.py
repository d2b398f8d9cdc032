"""What the bridge answers while the server cannot.

The read tools are listed all the same: some clients never ask for the list again, and each call explains.
"""

from assetkeep_cli.stdio.upstream import Message, envelope_revision
from assetkeep_shared import __version__

HANDSHAKE_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
ENVELOPE_REVISIONS = ("2026-07-28",)

_METHOD_NOT_FOUND = -32601


def answer(request: Message, reason: str) -> Message:
    """The `result` or the `error` of a reply."""
    from assetkeep_shared.tools import INSTRUCTIONS, SERVER_NAME, listed_tools

    identity = {"name": SERVER_NAME, "title": "Assetkeep", "version": __version__}
    greeting = {
        "capabilities": {"tools": {"listChanged": True}},
        "instructions": f"{INSTRUCTIONS}\n\nWhen you connected, this was so: {reason}",
    }
    result: Message
    match request["method"]:
        case "initialize":
            wanted = (request.get("params") or {}).get("protocolVersion")
            agreed = wanted if wanted in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[-1]
            return {"result": {"protocolVersion": agreed, "serverInfo": identity, **greeting}}
        case "ping":
            return {"result": {}}
        case "server/discover":
            result = {"supportedVersions": ENVELOPE_REVISIONS, **greeting}
        case "tools/list":
            result = {"tools": listed_tools(allow_writes=False)}
        case "tools/call":
            result = {"content": [{"type": "text", "text": reason}], "isError": True}
        case _:
            return {"error": {"code": _METHOD_NOT_FOUND, "message": "Method not found"}}
    if envelope_revision(request):
        result |= {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": identity}}
        if request["method"] != "tools/call":
            result |= {"ttlMs": 0, "cacheScope": "private"}
    return {"result": result}
