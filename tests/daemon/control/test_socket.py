"""Who can reach the control socket, and what it does with a bad request."""

import json
import stat
import sys
from multiprocessing import AuthenticationError, connection
from pathlib import Path

import pytest

from assetkeep_daemon.control.server import MAX_CLIENTS, MAX_REQUEST_BYTES
from assetkeep_shared.client import OK, REFUSED, Client
from assetkeep_shared.operations.running import GetStatus, GetToken
from tests.harness.daemon import Daemon, new_home

with_modes = pytest.mark.skipif(sys.platform == "win32", reason="a named pipe has no path or mode")


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(new_home(tmp_path_factory.mktemp("home"))) as running:
        yield running


def published(daemon):
    return json.loads(daemon.home.address_file.read_bytes())


def connected(daemon):
    line = connection.Client(published(daemon)["address"], authkey=bytes.fromhex(published(daemon)["key"]))
    line.send_bytes(b"a test")
    return line


def answer(line, name, body):
    line.send_bytes(name)
    line.send_bytes(body)
    return line.recv_bytes()


def is_private(path):
    return not stat.S_IMODE(path.stat().st_mode) & 0o077


@with_modes
def test_the_socket_and_its_key_are_the_owner_s_alone(daemon):
    socket = Path(published(daemon)["address"])
    assert all(map(is_private, (socket, socket.parent, daemon.home.address_file)))


def test_the_token_does_not_open_it(daemon):
    token = daemon.call(GetToken()).token
    for key in (token.encode(), bytes.fromhex(token)):
        with pytest.raises(AuthenticationError):
            connection.Client(published(daemon)["address"], authkey=key)


def test_a_bad_request_is_refused_and_the_line_stays_usable(daemon):
    with connected(daemon) as line:
        for name, body, told in [
            (b"fly", b"{}", b"another version"),
            (b"search", b"{", b"JSON"),
            (b"search", b'{"kind": "model"}', b"kind: there is no such argument"),
        ]:
            reply = answer(line, name, body)
            assert reply.startswith(REFUSED) and told in reply
        assert answer(line, b"get_status", b"{}").startswith(OK)


def test_a_request_past_the_limit_ends_that_line_alone(daemon):
    with connected(daemon) as line, pytest.raises((OSError, EOFError)):
        answer(line, b"search", bytes(MAX_REQUEST_BYTES + 1))
    assert daemon.call(GetStatus()).running


def test_subscribers_that_have_left_take_no_room(daemon):
    for _ in range(MAX_CLIENTS + 10):
        events = Client(daemon.home).events()
        assert next(events).status.running
        events.close()


@with_modes
def test_a_home_too_long_for_a_socket_works_and_leaves_nothing_behind(tmp_path):
    with Daemon(new_home(tmp_path / ("a long name " * 12).strip())) as daemon:
        first = Path(published(daemon)["address"]).parent
        daemon.kill()
        daemon.start()
        second = Path(published(daemon)["address"]).parent
        assert is_private(second) and not first.exists()
    assert not second.exists() and not daemon.home.address_file.exists()
