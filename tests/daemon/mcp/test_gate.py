import http.client
import json
import socket
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from assetkeep_daemon.mcp.gate import MAX_BODY_BYTES, MAX_CONNECTIONS
from assetkeep_shared.operations.running import GetStatus, GetToken, RestartMcp
from tests.harness.assistant import NEW_REVISION, OLD_REVISION, Assistant
from tests.harness.daemon import eventually, free_port

PING = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}'


def exchange(serving, headers=(), body=PING, method="POST", path="/mcp"):
    """The status and body of one request. A header given as None is left out."""
    sent = {"Authorization": f"Bearer {serving.token}", **dict(headers)}
    with closing(http.client.HTTPConnection("127.0.0.1", serving.port)) as connection:
        connection.request(
            method, path, body, {name: text for name, text in sent.items() if text is not None}
        )
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_the_server_is_off_until_switched_on(daemon):
    assert daemon.call(GetStatus()).mcp.state == "off"
    assert psutil.Process(daemon.process.pid).net_connections("tcp") == []


def test_it_listens_on_loopback_alone(serving):
    sockets = psutil.Process(serving.process.pid).net_connections("tcp")
    listening = [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", serving.port)]


@pytest.mark.parametrize("method", ["POST", "GET", "DELETE"])
@pytest.mark.parametrize(
    "offered", [None, "", "Bearer", "Bearer " + "0" * 48, "Bearer é", "Basic {}", "Bearer {}0"]
)
def test_anything_but_the_token_gets_401_and_is_recorded(serving, offered, method):
    header = offered and offered.format(serving.token)
    status, body = exchange(serving, {"Authorization": header, "User-Agent": f"a {method}"}, method=method)
    assert status == 401
    assert "assetkeep token" in body
    assert (serving.last_call().client, serving.last_call().ok) == (f"a {method}", False)


@pytest.mark.parametrize(
    "origin", ["https://example.test", "http://127.0.0.1", "http://localhost:3000", "null", ""]
)
def test_any_origin_gets_403_even_with_the_token(serving, origin):
    assert exchange(serving, {"Origin": origin})[0] == 403
    assert "Origin" in serving.last_call().summary


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:80", ""])
def test_a_foreign_host_gets_403(serving, host):
    assert exchange(serving, {"Host": host})[0] == 403
    assert "Host" in serving.last_call().summary


@pytest.mark.parametrize("header", [("Host", "LocalHost:1"), ("Host", "[::1]:2"), ("Sec-Fetch-Mode", "cors")])
def test_ordinary_clients_pass(serving, header):
    assert exchange(serving, [header]) == (200, '{"jsonrpc":"2.0","id":1,"result":{}}')


@pytest.mark.parametrize("path", ["/.well-known/oauth-protected-resource/mcp", "/register"])
def test_a_search_for_oauth_is_told_about_the_token(serving, path):
    status, body = exchange(serving, {"Authorization": None}, path=path)
    assert status == 404
    assert "assetkeep connect" in json.loads(body)["error_description"]


def test_a_body_is_taken_up_to_the_limit_and_refused_past_it(serving):
    assert exchange(serving, body=PING.ljust(MAX_BODY_BYTES))[0] == 200
    assert exchange(serving, body=PING.ljust(MAX_BODY_BYTES + 1))[0] == 413
    assert exchange(serving, body=iter([PING, b" " * MAX_BODY_BYTES]))[0] == 413
    assert "at most" in serving.last_call().summary


def test_connections_past_the_limit_are_told_so(serving):
    serving.call(RestartMcp())
    with ExitStack() as held:
        for _ in range(MAX_CONNECTIONS):
            held.enter_context(serving.assistant(OLD_REVISION))
        assert exchange(serving)[0] == 503
    eventually(lambda: exchange(serving)[0] == 200)


def test_idle_connections_with_no_token_crowd_nobody_out(serving, assistant):
    assistant.call("list_tags")
    with ExitStack() as held:
        for _ in range(MAX_CONNECTIONS + 20):
            held.enter_context(socket.create_connection(("127.0.0.1", serving.port)))
        assert exchange(serving)[0] == 200
        assert assistant.call("list_tags")["total"] == 0


@pytest.mark.parametrize("revision", [OLD_REVISION, NEW_REVISION])
def test_a_new_token_cuts_live_streams_and_the_old_one_is_dead(serving, revision):
    old = serving.token
    with serving.assistant(revision) as listener:
        stream = listener.listen()
        assert serving.call(GetToken(regenerate=True)).token != old
        with pytest.raises((StopIteration, ConnectionError, http.client.IncompleteRead)):
            next(stream)
    assert exchange(serving, {"Authorization": f"Bearer {old}"})[0] == 401
    assert exchange(serving)[0] == 200


def test_the_token_is_in_its_own_private_file_and_nowhere_else(serving):
    exchange(serving, {"Origin": "null"})
    files = [file for file in serving.home.config.rglob("*") if file.is_file()]
    assert [file for file in files if serving.token.encode() in file.read_bytes()] == [
        serving.home.token_file
    ]
    assert sys.platform == "win32" or serving.home.token_file.stat().st_mode & 0o077 == 0


def test_a_busy_port_is_an_error_until_it_is_free(daemon):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        daemon.set("mcp.port", port)
        busy = daemon.set("mcp.enabled", True).mcp
        assert (busy.state, busy.url) == ("error", None)
        assert f"Port {port} is in use" in busy.error
        assert psutil.Process(daemon.process.pid).net_connections("tcp") == []
    assert daemon.call(RestartMcp()).mcp.url == f"http://127.0.0.1:{port}/mcp"


def test_a_new_port_and_the_switch_take_effect_at_once(serving, assistant):
    assistant.call("list_tags")
    with Assistant(serving.set("mcp.port", free_port()).mcp.url, serving.token) as moved:
        assert moved.call("list_tags")["total"] == 0
        with pytest.raises(ConnectionRefusedError):
            exchange(serving)
        assert serving.set("mcp.enabled", False).mcp.state == "off"
        for cut_off in (assistant, moved):
            with pytest.raises(ConnectionError):
                cut_off.call("list_tags")
    serving.set("mcp.port", serving.port)
    serving.set("mcp.enabled", True)
    assert exchange(serving)[0] == 200
