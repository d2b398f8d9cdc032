"""Which events deserve a toast, and what it says.

What the user does in the window or at the command line is reported there, so it gets none.
"""

import asyncio
import itertools
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from assetkeep_shared.events import Notice, State
from assetkeep_shared.operations.importing import CancelImport, ImportStatus
from assetkeep_shared.text import counted, plain
from assetkeep_tray import wording
from assetkeep_tray.actions import Actions
from assetkeep_tray.toasts.toast import Action, Toast
from assetkeep_tray.toasts.toaster import Toaster

BURST_GAP_SECONDS = 5
LINES_SHOWN = 3
QUICK_IMPORT_SECONDS = 1

_NOUNS = {"edit": "change", "import": "import", "export": "export", "undo": "undo"}


@dataclass
class Burst:
    """Notices of one kind from one client, each soon after the last."""

    key: str
    last_at: float
    count: int = 0
    lines: list[str] = field(default_factory=list)
    entry_ids: list[int] = field(default_factory=list)


class Announcer:
    def __init__(self, toaster: Toaster, actions: Actions) -> None:
        self._toaster = toaster
        self._actions = actions
        self._numbers = itertools.count()
        self._bursts: dict[tuple[str, str], Burst] = {}
        self._imports: dict[int, ImportStatus] = {}
        self._slow_imports: set[int] = set()
        self._troubles: set[str] = set()

    def notice(self, notice: Notice) -> None:
        if not notice.by_assistant and notice.client != "tray":
            return
        burst = self._join_burst(notice)
        who = wording.client_name(notice.client) if notice.by_assistant else "Assetkeep"
        title = who if burst.count == 1 else f"{who}: {counted(burst.count, _NOUNS[notice.topic])}"
        earlier = [f"and {burst.count - LINES_SHOWN:,} more"] if burst.count > LINES_SHOWN else []
        buttons: dict[str, Action] = {}
        if burst.entry_ids and notice.topic != "undo":
            undo = "Undo" if len(burst.entry_ids) == 1 else f"Undo all {len(burst.entry_ids):,}"
            buttons[undo] = partial(self._actions.undo_entries, list(burst.entry_ids))
        if notice.folder:
            buttons["Show folder"] = partial(self._actions.show_folder, Path(notice.folder))
        self._toaster.show(Toast(burst.key, title, "\n".join(burst.lines + earlier), buttons))

    def state(self, state: State | None) -> None:
        self._follow_imports(state.imports if state else [])
        if state:
            troubles = {*state.status.problems, *filter(None, [state.status.mcp.error])}
            for trouble in troubles - self._troubles:
                self._toaster.show(Toast(trouble, "Assetkeep needs attention", plain(trouble)))
            self._troubles = troubles

    def _join_burst(self, notice: Notice) -> Burst:
        now = time.monotonic()
        self._bursts = {
            kind: old for kind, old in self._bursts.items() if now - old.last_at < BURST_GAP_SECONDS
        }
        burst = self._bursts.setdefault(
            (notice.client, notice.topic), Burst(f"burst {next(self._numbers)}", now)
        )
        burst.last_at = now
        burst.count += 1
        burst.lines = [plain(notice.text, 160), *burst.lines][:LINES_SHOWN]
        if notice.entry_id:
            burst.entry_ids.append(notice.entry_id)
        return burst

    def _follow_imports(self, imports: list[ImportStatus]) -> None:
        before = self._imports
        # Only an assistant's import is counted beforehand.
        self._imports = {
            each.import_id: each
            for each in imports
            if each.state == "running"
            and (each.file_count is not None or each.import_id in self._actions.import_ids)
        }
        for import_id in self._slow_imports - self._imports.keys():
            self._slow_imports.remove(import_id)
            self._toaster.withdraw(f"import {import_id}")
        for import_id in self._imports.keys() - before.keys():
            asyncio.get_running_loop().call_later(QUICK_IMPORT_SECONDS, self._show_progress, import_id)
        for import_id in list(self._slow_imports):
            self._show_progress(import_id)

    def _show_progress(self, import_id: int) -> None:
        if status := self._imports.get(import_id):
            self._slow_imports.add(import_id)
            self._toaster.show(self._progress(status))

    def _progress(self, status: ImportStatus) -> Toast:
        return Toast(
            f"import {status.import_id}",
            wording.importing(status),
            wording.import_progress(status),
            {"Cancel": self._actions.sending(CancelImport(import_id=status.import_id))},
            wording.import_percent(status),
            lasting=True,
        )
