"""The tray's end of a popup."""

import asyncio
import json
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Literal

Kind = Literal["approval", "folder", "connection", "toasts"]


class Popup:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout

    def send(self, value: Any) -> None:
        self._input.write(json.dumps(value).encode() + b"\n")

    async def receive(self) -> Any:
        """None once the popup has ended."""
        return json.loads(await self._output.readline() or "null")

    def close(self) -> None:
        self._input.close()


@asynccontextmanager
async def popup(kind: Kind) -> AsyncIterator[Popup]:
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    command = [sys.executable, "-P", "-m", "assetkeep_tray.popups", kind]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=flags
    )
    opened = Popup(process)
    try:
        yield opened
    finally:
        opened.close()


async def ask(kind: Kind, question: Any) -> Any:
    """The answer, or None if the popup could not open. Cancelling closes it."""
    async with popup(kind) as opened:
        opened.send(question)
        return await opened.receive()
