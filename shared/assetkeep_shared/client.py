"""The one client of the control socket.

A request is two messages, the operation's name and its JSON. A reply is one message: `OK` and the result's
JSON, or `REFUSED` and a sentence.
"""

import json
import threading
from collections.abc import Iterator
from multiprocessing import AuthenticationError, connection
from typing import TYPE_CHECKING, Any, Literal, Self

from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.base import Operation, Result
from assetkeep_shared.paths import Home

if TYPE_CHECKING:
    from assetkeep_shared.events import Event

OK, REFUSED = b"+", b"-"
SUBSCRIBE = b"subscribe"

Role = Literal["command line", "tray", "popup", "window", "stdio"]


def hung_up(line: Any) -> bool:
    """For when the other side is not due to speak, so that anything to read is the end of the stream."""
    try:
        return bool(line.poll())
    except OSError:
        return True


class Client:
    """Connects on first use, and again after the daemon restarts. Calls from several threads take turns."""

    def __init__(self, home: Home, role: Role = "command line") -> None:
        self.home = home
        self._role = role
        self._line: Any = None
        self._turn = threading.Lock()

    def call(self, request: Operation[Result]) -> Result:
        with self._turn:
            try:
                if self._line is not None and hung_up(self._line):
                    self.close()
                self._line = self._line or self._connect()
                self._line.send_bytes(request.operation_name().encode())
                self._line.send_bytes(request.model_dump_json(exclude_unset=True).encode())
                reply = self._line.recv_bytes()
            except (OSError, EOFError):
                self.close()
                raise DaemonNotRunning from None
        if reply[:1] == REFUSED:
            raise AssetkeepError(reply[1:].decode())
        return request.result_type().model_validate_json(reply[1:])

    def events(self) -> "Iterator[Event]":
        """A `State`, then events as they happen. Raises `DaemonNotRunning` when the daemon goes."""
        from pydantic import TypeAdapter

        from assetkeep_shared.events import Event

        adapter: TypeAdapter[Event] = TypeAdapter(Event)
        try:
            with self._connect() as line:
                line.send_bytes(SUBSCRIBE)
                while True:
                    yield adapter.validate_json(line.recv_bytes())
        except (OSError, EOFError):
            raise DaemonNotRunning from None

    def close(self) -> None:
        if self._line is not None:
            self._line.close()
            self._line = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _connect(self) -> Any:
        published = json.loads(self.home.address_file.read_bytes())
        try:
            line = connection.Client(published["address"], authkey=bytes.fromhex(published["key"]))
        except AuthenticationError:
            raise DaemonNotRunning from None
        line.send_bytes(self._role.encode())
        return line
