"""The parts of ingest, put together."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from assetkeep_daemon.ingest.backlog import Backlog
from assetkeep_daemon.ingest.intake import Intake
from assetkeep_daemon.ingest.lone_file import needs_of
from assetkeep_daemon.ingest.reader import Reader
from assetkeep_daemon.ingest.watcher import Watcher
from assetkeep_daemon.sources import scratch
from assetkeep_daemon.sources.naming import disk_path, shown_path
from assetkeep_daemon.store.imports import ImportRow
from assetkeep_daemon.store.store import Store
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home


class Ingest:
    def __init__(
        self,
        home: Home,
        store: Store,
        on_progress: Callable[[], None],
        on_drawn: Callable[[list[int]], None],
    ) -> None:
        self._store = store
        self._on_progress = on_progress
        self.own_folders = frozenset(
            os.path.realpath(folder) for folder in (home.data, home.cache, home.logs)
        )
        """Never imported: they hold the token."""
        scratch.use_folder(home.cache / "packages")
        self.reader = Reader(store, home.cache / "packages", on_drawn)
        self.backlog = Backlog(store, self.reader, on_progress)
        self.watcher = Watcher(store, self.own_folders, on_progress)

    def start(self) -> None:
        self.backlog.start()
        self.watcher.start()

    @property
    def pending(self) -> int:
        # In this order, because the watcher hands its work to the backlog.
        return self.watcher.pending + self.backlog.pending

    @contextmanager
    def importing(self, row: ImportRow, cancelled: threading.Event) -> Iterator[None]:
        """Runs the import. Watching resumes only after the body, which records that it is done."""
        if not os.path.exists(disk_path(row.path)):
            raise AssetkeepError(f"{shown_path(row.path)} is no longer there; check the path.")
        self.backlog.hold(True)
        try:
            with self.watcher.leaving_alone(row.path):
                Intake(self._store, row, cancelled, self._on_progress).run(
                    self.own_folders, lambda path: needs_of(path, self.own_folders, self.reader.inspect_paths)
                )
                yield
        finally:
            self.backlog.hold(False)

    def close(self) -> None:
        self.watcher.close()
        self.backlog.close()
