"""The life of a model: fetched, loaded, and then embedding whatever the library gains."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from assetkeep_daemon.search.memory import release_freed_memory
from assetkeep_daemon.search.postings import Array
from assetkeep_daemon.store.database import CannotWrite
from assetkeep_daemon.store.vectors import VectorCache
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import ModelStatus
from assetkeep_shared.text import plain

log = logging.getLogger(__name__)

RETRY_SECONDS = 600
_SETTLING_SECONDS = 2


class Embedder(Protocol):
    @property
    def pending(self) -> int: ...

    def step(self) -> None:
        """Does a fraction of a second of what is pending."""

    def close(self) -> None: ...


Loaded = TypeVar("Loaded", bound=Embedder)


class HubModel(NamedTuple):
    repository: str
    files: tuple[str, ...]
    setting: str
    """The one that names a folder to use instead."""


def remembered(cache: VectorCache, keys: Sequence[str], embed: Callable[[list[str]], Array]) -> Array:
    """A vector for each key. Only those that the cache lacks are embedded."""
    known = cache.get(keys)
    if absent := [key for key in dict.fromkeys(keys) if key not in known]:
        new = dict(zip(absent, map(bytes, embed(absent).astype(np.float16)), strict=True))
        known |= new
        with suppress(CannotWrite):
            cache.put(new)
    return (
        np.frombuffer(b"".join(map(known.__getitem__, keys)), np.float16).reshape(len(keys), -1).astype("f4")
    )


class Runner(Generic[Loaded]):
    """One attempt to run one model, on a thread that sleeps while there is nothing to embed."""

    def __init__(
        self,
        model: HubModel,
        folder: Path,
        load: Callable[[Path], Loaded],
        tell: Callable[[], None],
        *,
        fetch: bool,
    ) -> None:
        self.status = ModelStatus(state="loading")
        self.loaded: Loaded | None = None
        self._model, self._folder, self._load, self._tell, self._fetch = model, folder, load, tell, fetch
        self._wanted = True
        self._wake = threading.Event()
        self._download: subprocess.Popen[str] | None = None
        self._offline_since: float | None = None
        self._thread: threading.Thread | None = None

    @property
    def pending(self) -> int:
        if loaded := self.loaded:
            return loaded.pending
        return int(self.status.state in ("downloading", "loading", "ready"))

    @property
    def worth_retrying(self) -> bool:
        return self._offline_since is not None and time.monotonic() - self._offline_since > RETRY_SECONDS

    def start(self, after: "Runner[Loaded] | None") -> None:
        self._thread = threading.Thread(target=self._run, args=(after,), name="embedding", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._wanted = False
        self.status, self.loaded = ModelStatus(), None
        self._wake.set()
        if self._download:
            self._download.kill()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, after: "Runner[Loaded] | None") -> None:
        if after:
            after.join()
        try:
            if self._fetch and not all((self._folder / name).is_file() for name in self._model.files):
                self._fetch_files()
            if self._wanted:
                self._report(ModelStatus(state="loading"))
                self._serve()
        except Exception as error:
            if self._wanted:
                log.warning("%s is unavailable: %s", self._model.repository, error)
                self._report(ModelStatus(state="unavailable", detail=self._explain(error)))
        finally:
            self.loaded = None
            self._tell()

    def _serve(self) -> None:
        with closing(self._load(self._folder)) as loaded:
            self.loaded = loaded
            self._report(ModelStatus(state="ready"))
            while self._wanted:
                if loaded.pending:
                    loaded.step()
                    self._tell()
                else:
                    # Only once work has stopped coming, as this takes longer than a small step does.
                    if not self._wake.wait(_SETTLING_SECONDS):
                        release_freed_memory()
                        self._wake.wait()
                    self._wake.clear()

    def _fetch_files(self) -> None:
        repository, line = self._model.repository, ""
        self._report(ModelStatus(state="downloading", detail=repository))
        with subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                f"{__package__}.download",
                repository,
                self._folder,
                *self._model.files,
            ],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as self._download:
            if not self._wanted:
                self._download.kill()
            for line in self._download.stdout or ():
                if line.endswith(" MB\n"):
                    self._report(ModelStatus(state="downloading", detail=f"{repository}, {line.strip()}"))
        if self._download.returncode:
            self._offline_since = time.monotonic()
            raise AssetkeepError(line)

    def _explain(self, error: Exception) -> str:
        reason, setting = plain(str(error), 200).rstrip("."), self._model.setting
        if self._offline_since is not None:
            return (
                f"{self._model.repository} could not be downloaded ({reason}); check the connection, "
                f"or set {setting} to a folder that holds it."
            )
        remedy = "delete that folder to download it again" if self._fetch else f"check {setting}"
        return f"The model in {self._folder} cannot be used ({reason}); {remedy}."

    def _report(self, status: ModelStatus) -> None:
        if self._wanted:
            self.status = status
            self._tell()


class Slot(Generic[Loaded]):
    """Runs whichever copy of a model the settings ask for, if any."""

    def __init__(
        self, model: HubModel, cache: Path, load: Callable[[Path], Loaded], tell: Callable[[], None]
    ) -> None:
        self._model, self._load, self._tell = model, load, tell
        self._own_folder = cache / "models" / model.repository.partition("/")[2]
        self._chosen: str | None = None
        self._runner: Runner[Loaded] | None = None
        self._turn = threading.RLock()

    @property
    def status(self) -> ModelStatus:
        return self._runner.status if self._runner and self._chosen is not None else ModelStatus()

    @property
    def pending(self) -> int:
        return self._runner.pending if self._runner and self._chosen is not None else 0

    @property
    def loaded(self) -> Loaded | None:
        return self._runner.loaded if self._runner and self._chosen is not None else None

    def choose(self, folder: str | None) -> None:
        """None is off, and '' is our own copy from the hub."""
        with self._turn:
            if folder == self._chosen:
                return
            self._restart(folder)
        self._tell()

    def retry(self) -> None:
        """A download that failed is tried again when its model is next wanted, and not on a timer."""
        with self._turn:
            if self._runner and self._runner.worth_retrying:
                self._restart(self._chosen)

    def wake(self) -> None:
        if self._runner and self.pending:
            self._runner.wake()
            self._tell()

    def close(self) -> None:
        with self._turn:
            self._restart(None)
        if self._runner:
            self._runner.join()

    def _restart(self, folder: str | None) -> None:
        if before := self._runner:
            before.stop()
        self._chosen = folder
        if folder is not None:
            place = Path(folder).expanduser() if folder else self._own_folder
            self._runner = Runner(self._model, place, self._load, self._tell, fetch=not folder)
            self._runner.start(before)
