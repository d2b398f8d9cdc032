"""Carrying out a plan. A file is written only after all that it needs, so none is left pointing at a gap."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import takewhile

from assetkeep_daemon.export import contents
from assetkeep_daemon.export.creating import Folder
from assetkeep_daemon.export.names import folder_of
from assetkeep_daemon.export.plan import IDENTICAL, NAME_TAKEN, Copy, Plan
from assetkeep_daemon.sources.holding import holding
from assetkeep_daemon.sources.naming import is_within, library_path
from assetkeep_daemon.sources.opening import copy_to, open_file
from assetkeep_shared.errors import Unreadable
from assetkeep_shared.text import plain

WRITTEN = "written"
IN_PLACE = (WRITTEN, IDENTICAL)

_THREADS = min(4, os.cpu_count() or 1)
_BATCH = 100


def _waves(copies: Sequence[Copy]) -> list[list[Copy]]:
    """Each copy comes in a later wave than what it needs, but for one link of every cycle."""
    depths: dict[Copy, int] = {}
    waves: dict[int, list[Copy]] = defaultdict(list)
    for start in copies:
        if not start.needs and start not in depths:
            depths[start] = 1
            waves[1].append(start)
            continue
        stack = [(start, False)]
        while stack:
            copy, ready = stack.pop()
            if ready:
                depths[copy] = 1 + max([depths[need] for need in copy.needs], default=0)
                waves[depths[copy]].append(copy)
            elif copy not in depths:
                depths[copy] = 0
                stack.append((copy, True))
                stack += [(need, False) for need in copy.needs]
    return [waves[depth] for depth in sorted(waves)]


def _batches(wave: Sequence[Copy]) -> Iterator[list[Copy]]:
    by_folder = defaultdict(list)
    for copy in wave:
        by_folder[folder_of(copy.place)].append(copy)
    for copies in by_folder.values():
        for start in range(0, len(copies), _BATCH):
            yield copies[start : start + _BATCH]


class Writer:
    def __init__(
        self, plan: Plan, dry_run: bool, stop: threading.Event, progress: Callable[[int], None]
    ) -> None:
        self._plan, self._dry_run, self._stop, self._progress = plan, dry_run, stop, progress
        self.outcomes: dict[Copy, str] = {copy: IDENTICAL for copy in plan.copies if copy.present}
        """One of `IN_PLACE`, `NAME_TAKEN` or why it failed. Copies that a cancel cut off have none."""

    def run(self) -> None:
        with ThreadPoolExecutor(_THREADS, "export") as pool:
            for wave in _waves(self._plan.copies):
                batches = list(_batches([copy for copy in wave if not copy.present]))
                list((pool.map if len(batches) > 1 else map)(self._write_batch, batches))

    def _write_batch(self, copies: list[Copy]) -> None:
        below = folder_of(copies[0].place)[len(self._plan.dest) :].split("/")[1:]
        with holding(), ExitStack() as opened:
            folder = None
            for copy in takewhile(lambda _: not self._stop.is_set(), copies):
                try:
                    outcome = self._obstacle(copy)
                    if not (outcome or folder or self._dry_run):
                        folder = opened.enter_context(closing(Folder(self._plan.dest, below)))
                    outcome = outcome or _write(copy, folder)
                except (OSError, Unreadable) as error:
                    outcome = _reason(error, copy)
                self.outcomes[copy] = outcome
                self._progress(len(self.outcomes))

    def _obstacle(self, copy: Copy) -> str:
        for need in copy.needs:
            if self.outcomes.get(need, WRITTEN) not in IN_PLACE:
                return f"It needs {plain(need.file.name)}, which could not be put in place."
        return ""


def _write(copy: Copy, folder: Folder | None) -> str:
    data = contents.altered_content(copy)
    if folder is None:
        open_file(copy.file.path).close()
        return WRITTEN
    try:
        fill = partial(copy_to, copy.file.path) if data is None else lambda out: out.write(data)
        folder.create(copy.place.rpartition("/")[2], fill)
    except FileExistsError:
        same = (
            contents.are_equal(copy.place, copy.file.path)
            if data is None
            else contents.holds(copy.place, data)
        )
        return IDENTICAL if same else NAME_TAKEN
    return WRITTEN


def _reason(error: OSError | Unreadable, copy: Copy) -> str:
    if isinstance(error, Unreadable):
        return plain(f"{copy.file.name} could not be read. {error}")
    if isinstance(error, FileNotFoundError) and is_within(copy.file.path, library_path(str(error.filename))):
        return plain(f"Its source is no longer at {copy.file.path}.")
    return plain(f"{error.strerror or error}.")
