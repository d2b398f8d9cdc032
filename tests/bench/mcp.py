"""What the MCP endpoint and the stdio bridge add to a call, and how the endpoint bears a long load."""

import itertools
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from assetkeep_shared.operations.organising import ListHistory, UndoEntry
from tests.bench import generator
from tests.bench.figures import Figure, median, milliseconds, p95
from tests.harness.assistant import NEW_REVISION, OLD_REVISION, Assistant, ToolError
from tests.harness.daemon import eventually, free_port

CLIENTS = 32
LOAD_SECONDS = float(os.environ.get("ASSETKEEP_LOAD_SECONDS", 300))


def run(bench):
    with bench.empty_daemon() as daemon:
        address = daemon.serve_mcp()
        yield from _trivial_call(address)
        yield from _bridge(daemon, address)
    yield from _load(bench)


def _in_turns(*actions):
    """The median time of each. Taking turns spreads the machine's noise evenly."""
    times = [[] for _ in actions]
    for _ in range(20):
        for action, taken in zip(actions, times, strict=True):
            taken += [milliseconds(action) for _ in range(100)]
    return map(median, times)


def _trivial_call(address):
    with _stock_server() as stock_url:
        for revision in (NEW_REVISION, OLD_REVISION):
            with Assistant(*address, revision) as ours, Assistant(stock_url, "none", revision) as peer:
                mine, stock, threaded = _in_turns(
                    _bare_call(ours, "list_tags"),
                    _bare_call(peer, "list_tags"),
                    _bare_call(peer, "list_projects"),
                )
            yield Figure(
                f"A trivial tool call, revision {revision}",
                mine / stock,
                "× the stock server's time",
                at_most=0.5,
                beside=f"{mine:.2f} ms; stock {stock:.2f} ms, or {threaded:.2f} ms for a blocking tool",
            )


def _bare_call(assistant, tool):
    """Ready-made bytes on the client's socket, so that it is the server that is timed."""
    assert assistant.call(tool) == {"items": [], "total": 0}
    message = assistant.message("tools/call", name=tool, arguments={})
    body = json.dumps(message)
    headers = {"Host": f"127.0.0.1:{assistant.connection.port}", "Content-Length": len(body)}
    lines = [f"{name}: {value}" for name, value in (headers | assistant.headers_for(message)).items()]
    request = "\r\n".join(["POST /mcp HTTP/1.1", *lines, "", body]).encode()
    socket = assistant.connection.sock

    def call():
        socket.sendall(request)
        reply = socket.recv(65536)
        while not reply.endswith(b"}"):
            reply += socket.recv(65536)
        assert b"total" in reply

    return call


@contextmanager
def _stock_server():
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"

    def answers():
        with suppress(ConnectionError), Assistant(url, "none") as probe:
            return probe.tools()

    with subprocess.Popen([sys.executable, "-m", "tests.bench.stock_server", str(port)]) as process:
        try:
            eventually(answers)
            yield url
        finally:
            process.kill()


@contextmanager
def _bridged(daemon):
    command = [sys.executable, "-m", "assetkeep_cli", "stdio"]
    ids = itertools.count()

    def request(method, **params):
        message = {"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params}
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()
        assert not json.loads(process.stdout.readline())["result"].get("isError")

    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=daemon.environment
    ) as process:
        identity = {"name": "benchmark", "version": "1"}
        request("initialize", protocolVersion=OLD_REVISION, capabilities={}, clientInfo=identity)
        yield request


def _bridge(daemon, address):
    def until_ready():
        started = time.perf_counter()
        with _bridged(daemon):
            return time.perf_counter() - started

    yield Figure(
        "The stdio bridge, start to initialised", median(until_ready() for _ in range(7)), "s", at_most=0.5
    )
    with _bridged(daemon) as request, Assistant(*address, OLD_REVISION) as assistant:
        bridged, direct = _in_turns(
            lambda: request("tools/call", name="list_tags"), lambda: assistant.call("list_tags")
        )
    beside = f"{bridged:.2f} ms against {direct:.2f} ms"
    yield Figure("The stdio bridge, added to a call", bridged - direct, "ms", at_most=1, beside=beside)


def _load(bench):
    """The same tree is imported and undone throughout, so that the library's size is no reason for growth."""
    arriving = bench.scratch / "arriving"
    generator.generate(arriving, 10_000, bench.seed + 1)
    with bench.daemon(min(bench.sizes)) as daemon, ThreadPoolExecutor(CLIENTS) as pool:
        address = daemon.serve_mcp()
        deadline = time.monotonic() + LOAD_SECONDS
        clients = [pool.submit(_converse, address, bench.seed + n, deadline) for n in range(CLIENTS)]
        memory = []
        while time.monotonic() < deadline:
            daemon.add(arriving, wait=False)
            daemon.call(UndoEntry(id=daemon.call(ListHistory()).items[0].id))
            memory.append(psutil.Process(daemon.process.pid).memory_info().rss / 1e6)
        times = [taken for client in clients for taken in client.result()]
    answered = [taken for taken in times if taken is not None]
    load = f"{CLIENTS} clients for {LOAD_SECONDS:g} s during {len(memory)} imports"
    beside = f"{len(times):,} calls, p95 {p95(answered):.0f} ms"
    yield Figure(load, len(times) - len(answered), "errors", at_most=0, beside=beside)
    halfway, end = max(memory[: len(memory) // 2 + 1]), max(memory)
    beside = f"{halfway:.0f} MB, then {end:.0f} MB"
    yield Figure(
        "Peak memory at the end of that", end / halfway, "× that at halfway", at_most=1.1, beside=beside
    )


def _converse(address, seed, deadline):
    """The time of each call, or None for one that failed."""
    times = []
    with Assistant(*address, (NEW_REVISION, OLD_REVISION)[seed % 2]) as assistant:
        lasting = assistant.call("list_assets", sort="added", limit=200)["items"]
        calls = [("list_bundles", {}), ("list_assets", {"file_type": "model"})]
        calls += [("get_asset", {"id": lasting[seed % len(lasting)]["id"]})]
        calls += [("search", {"query": query}) for query in generator.queries(seed, 10)]
        for tool, arguments in itertools.cycle(calls):
            started = time.monotonic()
            if started > deadline:
                break
            try:
                assistant.call(tool, **arguments)
                times.append((time.monotonic() - started) * 1000)
            except (ToolError, OSError):
                times.append(None)
    return times
