import asyncio
import json

import pytest
from mcp_types.methods import serialize_server_result
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, KNOWN_PROTOCOL_VERSIONS

from assetkeep_shared.operations.running import RestartMcp
from tests.harness.assistant import NEW_REVISION, OLD_REVISION
from tests.harness.serving import parsed


@pytest.mark.parametrize("revision", KNOWN_PROTOCOL_VERSIONS)
def test_every_revision_of_the_sdk_is_spoken_and_names_its_client(serving, revision):
    with serving.assistant(revision, name=f"Zoë {revision}") as assistant:
        if revision in HANDSHAKE_PROTOCOL_VERSIONS:
            greeting = assistant.greeting
            assert greeting["protocolVersion"] == revision
        else:
            greeting = assistant.request("server/discover")
        assert greeting["capabilities"]["tools"] == {"listChanged": True}
        assert "export" in greeting["instructions"]
        assert "search" in assistant.tools()
        assert assistant.call("search", query="crate")["assets"][0]["name"] == "crate.obj"
        assert assistant.call(
            "get_thumbnail", id=assistant.call("search", query="gem")["assets"][0]["id"]
        ).size
    assert serving.last_call().client == f"Zoë {revision}"


@pytest.mark.parametrize("revision", KNOWN_PROTOCOL_VERSIONS)
def test_a_tool_result_is_just_what_the_sdk_would_send(serving, revision):
    with serving.assistant(revision) as assistant:
        [gem] = assistant.call("search", query="gem")["assets"]
        for tool, id in (("get_asset", gem["id"]), ("get_thumbnail", gem["id"]), ("get_asset", 0)):
            result = assistant.request("tools/call", name=tool, arguments={"id": id})
            assert serialize_server_result("tools/call", revision, result) == result


@pytest.mark.parametrize("revision", [OLD_REVISION, NEW_REVISION])
def test_flipping_the_write_switch_announces_new_tools(serving, assistant, revision):
    with serving.assistant(revision) as listener:
        stream = listener.listen()
        for allowed in (True, False):
            serving.set("mcp.allow_writes", allowed)
            assert next(stream)["method"] == "notifications/tools/list_changed"
            assert ("add_tag" in assistant.tools()) is allowed


def test_the_sdk_client_hears_of_new_tools(serving):
    async def converse():
        async with serving.sdk_client() as client, client.listen(tools_list_changed=True) as changes:
            before = len((await client.list_tools()).tools)
            serving.set("mcp.allow_writes", True)
            await anext(aiter(changes))
            assert len((await client.list_tools()).tools) > before
            serving.set("mcp.allow_writes", False)
            assert parsed(await client.call_tool("list_tags"))["items"] == []

    asyncio.run(converse())


def test_a_session_outlives_a_restart(serving):
    with serving.assistant(OLD_REVISION, name="patient") as assistant:
        serving.call(RestartMcp())
        assistant.close()
        assert assistant.call("list_projects")["total"] == 0
    assert serving.last_call().client == "patient"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"", -32700),
        (b"{", -32700),
        (b"\xff\xfe", -32700),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"jsonrpc": "2.0", "id": 1}', -32600),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "prompts/list"}', -32601),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call"}', -32602),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_malformed_message_gets_its_json_rpc_error(serving, assistant, body, code):
    assistant.connection.request("POST", "/mcp", body, assistant.headers)
    assert json.loads(assistant.connection.getresponse().read())["error"]["code"] == code
    assert code == -32601 or not serving.last_call().ok
    assert assistant.call("list_tags")["total"] == 0


def test_an_unknown_revision_is_told_which_are_spoken(assistant):
    message = assistant.message("tools/list")
    message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2099-01-01"
    response = assistant.send(message, **{"MCP-Protocol-Version": "2099-01-01"})
    assert response.status == 400
    assert json.loads(response.read())["error"]["data"]["supported"] == [NEW_REVISION]
