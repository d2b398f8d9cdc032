"""Carrying messages between a client's pipes and the daemon."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import BinaryIO

from assetkeep_cli.stdio import offline
from assetkeep_cli.stdio.upstream import Message, Unreachable, Upstream
from assetkeep_shared.paths import Home
from assetkeep_shared.text import plain

MAX_CALLS_AT_ONCE = 64

_RETRY_SECONDS = 1
_PARSE_ERROR, _INVALID_REQUEST = -32700, -32600
_SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId"


class Bridge:
    """It holds subscriptions itself, so that they outlive the daemon."""

    def __init__(self, home: Home, output: BinaryIO) -> None:
        self._upstream = Upstream(home)
        self._output = output
        self._writing = threading.Lock()
        self._client_name = "stdio client"
        self._shook_hands = False
        self._listed_tools = False
        self._awaited: set[int | str] = set()
        self._subscriptions: set[int | str] = set()

    def serve(self, lines: BinaryIO) -> None:
        """Returns when the input has ended and every request is answered."""
        threading.Thread(target=self._watch_tools, daemon=True).start()
        with ThreadPoolExecutor(MAX_CALLS_AT_ONCE) as pool:
            for line in lines:
                if line.strip() and (request := self._take(line)):
                    self._awaited.add(request["id"])
                    pool.submit(self._forward, request)
        # The watcher must not be writing while the interpreter closes the output.
        self._writing.acquire()

    def _take(self, line: bytes) -> Message | None:
        """The request to pass on, if this is one."""
        try:
            message: Message = json.loads(line)
        except (ValueError, RecursionError):
            self._write({"id": None, "error": {"code": _PARSE_ERROR, "message": "The line is not JSON."}})
            return None
        match message:
            case {"method": "initialize", "id": int() | str(), "params": {"clientInfo": {"name": str(name)}}}:
                self._client_name = plain(name, 60)
                self._shook_hands = True
                return message
            case {
                "method": "subscriptions/listen",
                "id": int() | str() as subscription,
                "params": {"notifications": dict(wanted)},
            }:
                self._subscribe(subscription, bool(wanted.get("toolsListChanged")))
            case {"method": "notifications/cancelled", "params": {"requestId": int() | str() as cancelled}}:
                self._awaited.discard(cancelled)
                self._subscriptions.discard(cancelled)
            case {"method": str(), "id": int() | str()} if isinstance(message.get("params") or {}, dict):
                return message
            case {"method": str()} if "id" not in message:
                pass
            case _:
                error = {"code": _INVALID_REQUEST, "message": "The line is not one JSON-RPC request."}
                self._write({"id": message.get("id") if isinstance(message, dict) else None, "error": error})
        return None

    def _forward(self, request: Message) -> None:
        self._listed_tools |= request["method"] == "tools/list"
        reply: bytes | Message
        try:
            reply = self._upstream.post(request, self._client_name)
        except Unreachable as error:
            print(error, file=sys.stderr)
            reply = {"id": request["id"], **offline.answer(request, str(error))}
        if request["id"] in self._awaited:
            self._awaited.discard(request["id"])
            self._write(reply)

    def _subscribe(self, subscription: int | str, to_tools: bool) -> None:
        granted = {"toolsListChanged": True} if to_tools else {}
        params = {"notifications": granted, "_meta": {_SUBSCRIPTION_ID: subscription}}
        self._write({"method": "notifications/subscriptions/acknowledged", "params": params})
        if to_tools:
            self._subscriptions.add(subscription)

    def _watch_tools(self) -> None:
        while True:
            for _ in self._upstream.changes():
                self._announce_change()
            time.sleep(_RETRY_SECONDS)

    def _announce_change(self) -> None:
        changed = {"method": "notifications/tools/list_changed"}
        if self._shook_hands and self._listed_tools:
            self._write(changed)
        for subscription in list(self._subscriptions):
            self._write({**changed, "params": {"_meta": {_SUBSCRIPTION_ID: subscription}}})

    def _write(self, message: bytes | Message) -> None:
        line = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
        # A client that has closed our output closes our input next.
        with self._writing, suppress(OSError):
            self._output.write(line + b"\n")
            self._output.flush()
