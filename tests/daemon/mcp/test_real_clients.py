"""The official conformance suite, and the Node programs that people connect with."""

import asyncio
import json
import os
import subprocess
from contextlib import contextmanager

import pytest
from mcp import Client, StdioServerParameters

from tests.harness.assistant import NEW_REVISION, OLD_REVISION
from tests.harness.node import node_command
from tests.harness.serving import parsed

NEEDS_SUITE_TOOLS = "It calls a tool that only the suite's own server has."
NEEDS_OTHER_FEATURES = "It lists prompts or resources, which Assetkeep does not declare."
EXPECTED_FAILURES = {
    "localhost-host-valid-accepted": "It sends a loopback Origin, and every Origin is refused on purpose.",
    "sep-2575-server-rejects-undeclared-capability": NEEDS_SUITE_TOOLS,
    "sep-2575-missing-capability-http-400": NEEDS_SUITE_TOOLS,
    "sep-2575-server-sends-tools-list-changed-on-subscription": NEEDS_SUITE_TOOLS,
    "sep-2549-prompts-list-caching-hints": NEEDS_OTHER_FEATURES,
    "sep-2549-resources-list-caching-hints": NEEDS_OTHER_FEATURES,
    "sep-2549-resources-templates-list-caching-hints": NEEDS_OTHER_FEATURES,
}
# Every other scenario needs the suite's own tools, or a feature that Assetkeep does not declare.
SCENARIOS = [
    (OLD_REVISION, "server-initialize"),
    (OLD_REVISION, "server-session-lifecycle"),
    (OLD_REVISION, "server-sse-multiple-streams"),
    (OLD_REVISION, "ping"),
    (OLD_REVISION, "tools-list"),
    (OLD_REVISION, "dns-rebinding-protection"),
    (NEW_REVISION, "server-stateless"),
    (NEW_REVISION, "server-sse-multiple-streams"),
    (NEW_REVISION, "tools-list"),
    (NEW_REVISION, "caching"),
    (NEW_REVISION, "http-header-validation"),
]


@contextmanager
def script(serving, name, *arguments):
    command = [*node_command(name), serving.url, *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env={**os.environ, "TOKEN": serving.token}
    ) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


@pytest.fixture(scope="module")
def url_needing_no_token(serving):
    with script(serving, "add-token.js") as output:
        yield output.readline().decode().strip()


@pytest.mark.parametrize(("revision", "scenario"), SCENARIOS)
def test_conformance(url_needing_no_token, writes, tmp_path, revision, scenario):
    options = ["--url", url_needing_no_token, "--scenario", scenario, "--spec-version", revision]
    subprocess.run([*node_command("conformance"), "server", *options, "--output-dir", tmp_path], cwd=tmp_path)
    [results] = tmp_path.rglob("checks.json")
    checks = json.loads(results.read_text())
    assert any(check["status"] == "SUCCESS" for check in checks)
    failed = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
    assert [check for check in failed if check["id"] not in EXPECTED_FAILURES] == []


@pytest.mark.parametrize(("generation", "revision"), [("1", OLD_REVISION), ("2", NEW_REVISION)])
def test_the_typescript_sdk_searches_looks_and_hears_of_new_tools(serving, generation, revision):
    with script(serving, "sdk-client.js", generation) as output:
        seen = json.loads(output.readline())
        assert (seen["revision"], seen["found"], seen["picture"]) == (revision, "barrel.obj", "image/png")
        assert "add_tag" not in seen["tools"]
        assert serving.last_call().client == f"typescript {generation}"
        serving.set("mcp.allow_writes", True)
        assert "add_tag" in json.loads(output.readline())["tools"]
    serving.set("mcp.allow_writes", False)


def test_the_inspector_finds_no_fault_in_any_schema(serving, writes, tmp_path):
    header = f"Authorization: Bearer {serving.token}"
    options = ["--cli", serving.url, "--header", header, "--method", "tools/list", "--strict"]
    lint = subprocess.run([*node_command("mcp-inspector"), *options], capture_output=True, cwd=tmp_path)
    assert (lint.returncode, lint.stderr) == (0, b"")
    assert "import_path" in [tool["name"] for tool in json.loads(lint.stdout)["tools"]]


def test_mcp_remote_connects_with_the_token_in_its_environment(serving):
    node, program = node_command("mcp-remote")
    remote = StdioServerParameters(
        command=node,
        args=[program, serving.url, "--header", "Authorization:${AUTH_HEADER}"],
        env={"AUTH_HEADER": f"Bearer {serving.token}"},
    )

    async def converse():
        async with Client(remote, mode="legacy") as client:
            return parsed(await client.call_tool("search", {"query": "crate"}))

    assert asyncio.run(converse())["assets"][0]["name"] == "crate.obj"
