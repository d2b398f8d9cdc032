"""Running a tool call in the library, and recording it."""

import logging
from collections.abc import Awaitable
from functools import partial
from typing import Any, NamedTuple

from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.library import Library
from assetkeep_daemon.mcp.arguments import read_request
from assetkeep_daemon.mcp.lanes import Lane
from assetkeep_daemon.mcp.results import content_block
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Access, Operation
from assetkeep_shared.text import plain
from assetkeep_shared.tools import TOOLS

log = logging.getLogger(__name__)

_WAITING = ("import_path", "get_import_status", "export", "get_export_status")
_READING_FILES = ("get_asset", "get_thumbnail", "get_contact_sheet")
_FAULT = "Assetkeep failed on this call through a fault of its own, which is in its log."


class Answer(NamedTuple):
    block: dict[str, Any]
    failed: bool


class Calls:
    """Each kind of call has threads of its own, so that no number of slow ones holds up a search.

    A call that has begun runs to its end in its thread, whatever becomes of the connection.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._quick = Lane[Answer]("mcp-quick", 4)
        waiting = Lane[Answer]("mcp-waiting", 64)
        reading = Lane[Answer]("mcp-reading", 8)
        acting = Lane[Answer]("mcp-acting", 8)
        self._lanes = {name: acting for name, tool in TOOLS.items() if tool.access is not Access.READ}
        self._lanes |= dict.fromkeys(_WAITING, waiting) | dict.fromkeys(_READING_FILES, reading)

    def run(self, client: str, tool: str, arguments: Any) -> Awaitable[Answer]:
        return self._lanes.get(tool, self._quick).run(
            partial(self._answer, client, tool, arguments),
            instead=partial(self._failure, client, tool, "The client left before the call began."),
        )

    def record(self, client: str, tool: str, ok: bool, summary: str) -> None:
        self._library.activity.record(client, plain(tool, 60), ok, plain(summary, 200))

    def _answer(self, client: str, tool: str, arguments: Any) -> Answer:
        try:
            request = read_request(tool, arguments)
            result = self._library.call(request, Actor(client, is_assistant=True))
            block = content_block(request, result)
        except AssetkeepError as mistake:
            return self._failure(client, tool, str(mistake))
        except Exception:
            log.exception("%s failed", tool)
            return self._failure(client, tool, _FAULT)
        self.record(client, tool, True, vars(result).get("summary") or _in_brief(request))
        return Answer(block, failed=False)

    def _failure(self, client: str, tool: str, sentence: str) -> Answer:
        self.record(client, tool, False, sentence)
        return Answer({"type": "text", "text": plain(sentence, 2000)}, failed=True)


def _in_brief(request: Operation[Any]) -> str:
    given = request.model_dump(exclude_unset=True)
    return ", ".join(
        f"{name}: {f'{len(value):,} of them' if isinstance(value, list) and len(value) > 4 else value}"
        for name, value in sorted(given.items(), key=lambda item: item[0] != "query")
    )
