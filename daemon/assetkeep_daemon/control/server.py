"""Answering the control socket: a thread for each client. The wire is described with the client."""

import threading
import time
from contextlib import suppress
from multiprocessing import AuthenticationError, connection
from typing import Any

from pydantic import ValidationError

from assetkeep_daemon.control.listening import Door
from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.library import Library
from assetkeep_shared.client import OK, REFUSED, SUBSCRIBE, hung_up
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Model, explain
from assetkeep_shared.operations.catalogue import OPERATIONS
from assetkeep_shared.text import plain

MAX_CLIENTS = 256
MAX_REQUEST_BYTES = 4 << 20
_LONGEST_NAME = 100


class ControlServer:
    def __init__(self, library: Library, door: Door, key: bytes) -> None:
        self._library, self._door, self._key = library, door, key
        self._places = threading.Semaphore(MAX_CLIENTS)
        self._streams: list[threading.Thread] = []
        threading.Thread(target=self._accept, name="control", daemon=True).start()

    def finish_streams(self) -> None:
        """Gives the last events a moment to reach their clients."""
        for thread in list(self._streams):
            thread.join(0.5)

    def _accept(self) -> None:
        while self._places.acquire() and not self._library.stop_wanted.is_set():
            try:
                line = self._door.accept()
            except OSError:
                self._places.release()
                time.sleep(0.1)
            else:
                threading.Thread(target=self._serve, args=(line,), name="client", daemon=True).start()

    def _serve(self, line: Any) -> None:
        try:
            with line, suppress(OSError, EOFError, AuthenticationError):
                connection.deliver_challenge(line, self._key)
                connection.answer_challenge(line, self._key)
                role = plain(line.recv_bytes(_LONGEST_NAME).decode(errors="replace"))
                while (name := line.recv_bytes(_LONGEST_NAME)) != SUBSCRIBE:
                    line.send_bytes(
                        self._answer(name.decode(errors="replace"), line.recv_bytes(MAX_REQUEST_BYTES), role)
                    )
                self._stream(line, role)
        finally:
            self._places.release()

    def _answer(self, name: str, body: bytes, role: str) -> bytes:
        try:
            if name not in OPERATIONS:
                raise AssetkeepError("The daemon is of another version; run `assetkeep start` to replace it.")
            request = OPERATIONS[name].model_validate_json(body)
            result: Model = self._library.call(request, Actor(role, is_assistant=False))
            return OK + result.model_dump_json().encode()
        except ValidationError as error:
            return REFUSED + explain(error).encode()
        except AssetkeepError as error:
            return REFUSED + str(error).encode(errors="replace")

    def _stream(self, line: Any, role: str) -> None:
        self._streams.append(threading.current_thread())
        try:
            for event in self._library.subscribe(role, is_heard=lambda: not hung_up(line)):
                line.send_bytes(event.model_dump_json().encode())
        finally:
            self._streams.remove(threading.current_thread())
