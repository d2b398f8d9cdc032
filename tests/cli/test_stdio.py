import asyncio
import json
import socket
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import Implementation
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from assetkeep_cli.stdio import offline
from assetkeep_shared.operations.running import GetStatus, GetToken
from tests.harness.daemon import free_port
from tests.harness.serving import Serving, parsed

BRIDGE = ["-m", "assetkeep_cli", "stdio"]


def bridge(daemon, **options):
    return Client(
        StdioServerParameters(command=sys.executable, args=BRIDGE, env=daemon.environment), **options
    )


async def refusal(client, tool="list_tags", **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_it_knows_the_revisions_that_the_sdk_does():
    assert offline.HANDSHAKE_REVISIONS == HANDSHAKE_PROTOCOL_VERSIONS
    assert offline.ENVELOPE_REVISIONS == MODERN_PROTOCOL_VERSIONS


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_calls_pass_the_gate_under_the_client_s_name(serving, mode):
    async def converse():
        async with bridge(serving, mode=mode, client_info=Implementation(name="Büro", version="1")) as client:
            searches = [client.call_tool("search", {"query": name}) for name in ("coin", "gem", "heart")]
            hits = [parsed(result)["assets"][0] for result in await asyncio.gather(*searches)]
            assert [hit["name"] for hit in hits] == ["coin.png", "gem.png", "heart.png"]
            assert (await client.call_tool("get_thumbnail", {"id": hits[0]["id"]})).content[0].type == "image"
            assert serving.last_call().client == "Büro"
            assert "at most" in await refusal(client, "search", query="x" * 3_000_000)
            assert "no tool" in await refusal(client, "naïve\n")

            serving.call(GetToken(regenerate=True))
            assert parsed(await client.call_tool("list_tags"))["total"] == 0

    asyncio.run(converse())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_it_explains_announces_and_outlives_the_daemon(tmp_path, mode):
    daemon = Serving(tmp_path)

    async def converse():
        announcements = asyncio.Queue()

        async def note(message):
            announcements.put_nowait(message)

        async def follow(client):
            async with client.listen(tools_list_changed=True) as changes:
                async for change in changes:
                    await note(change)

        async def tools_come_to(client, condition):
            while not condition([tool.name for tool in (await client.list_tools()).tools]):
                await announcements.get()

        async with bridge(daemon, mode=mode, message_handler=note) as client:
            following = asyncio.create_task(asyncio.sleep(0) if mode == "legacy" else follow(client))
            assert "assetkeep start" in client.instructions
            assert "not running" in await refusal(client)
            await tools_come_to(client, lambda names: "search" in names)
            with daemon:
                await announcements.get()
                assert parsed(await client.call_tool("list_tags"))["total"] == 0
                daemon.set("mcp.allow_writes", True)
                await announcements.get()
                await tools_come_to(client, lambda names: "add_tag" in names)
                daemon.kill()
                assert "not running" in await refusal(client)
                daemon.start()
                daemon.set("mcp.port", free_port())
                assert parsed(await client.call_tool("create_category", {"name": "Back"}))["id"]
                daemon.set("mcp.enabled", False)
                assert "is off" in await refusal(client)
                assert daemon.call(GetStatus()).mcp.state == "off"
            following.cancel()

    asyncio.run(converse())


def replies(daemon, *lines):
    text = "\n".join(
        line if isinstance(line, str) else json.dumps({"jsonrpc": "2.0", **line}) for line in lines
    )
    ended = daemon.command("stdio", input=text, check=True)
    return [json.loads(line) for line in ended.stdout.splitlines()]


def test_bad_lines_are_answered_and_the_end_of_input_loses_no_reply(serving):
    answers = replies(
        serving, "{", "", "[1]", {"id": 1, "method": 2}, {"method": "x"}, {"id": "a", "method": "ping"}
    )
    assert [answer["error"]["code"] for answer in answers[:3]] == [-32700, -32600, -32600]
    assert answers[3:] == [{"jsonrpc": "2.0", "id": "a", "result": {}}]


def test_the_token_never_goes_to_another_program_on_the_port(serving):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        serving.set("mcp.port", occupant.getsockname()[1])
        [answer] = replies(serving, {"id": 1, "method": "tools/call", "params": {"name": "list_tags"}})
        assert "in use" in answer["result"]["content"][0]["text"]
        occupant.setblocking(False)
        with pytest.raises(BlockingIOError):
            occupant.accept()
    serving.set("mcp.port", serving.port)
