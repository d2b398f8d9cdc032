"""The settings and the token in force, and telling those who act on them."""

import logging
import os
import threading
from collections.abc import Callable
from typing import NamedTuple, Protocol

from assetkeep_shared.config import McpSettings, Settings
from assetkeep_shared.config_file import change_setting, load_settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import McpStatus
from assetkeep_shared.paths import Home
from assetkeep_shared.token import read_token, regenerate_token

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_TO_SAVE = 0.5


class _Stamp(NamedTuple):
    modified: int
    size: int
    inode: int


class Endpoint(Protocol):
    def apply(self, settings: McpSettings, token: str) -> McpStatus: ...

    def stop(self) -> None: ...


class Switches:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._make_endpoint: Callable[[], Endpoint] | None = None
        self._endpoint: Endpoint | None = None
        self._stamp = self._file_stamp()
        self.listeners: list[Callable[[Settings], None]] = []
        self.mcp = McpStatus()
        self.token_revision = 0
        self.problem: str | None = None
        """What is wrong with the config file, whose last good settings stay in force."""
        self.settings = load_settings(home)

    def start(self, make_endpoint: Callable[[], Endpoint] | None) -> None:
        self._make_endpoint = make_endpoint
        self._apply()
        threading.Thread(target=self._follow_file, name="config", daemon=True).start()

    def change(self, key: str, value: bool | int | str) -> None:
        with self._lock:
            self.settings, self.problem = change_setting(self._home, key, value), None
            self._stamp = self._file_stamp()
            self._apply()

    def token(self, regenerate: bool = False) -> str:
        with self._lock:
            if regenerate:
                regenerate_token(self._home)
                self.token_revision += 1
                self._apply()
            return read_token(self._home)

    def restart_mcp(self) -> None:
        with self._lock:
            if self._endpoint:
                self._endpoint.stop()
            self._apply()

    def reload(self) -> None:
        """Takes up the config file, if it has been edited."""
        if (stamp := self._file_stamp()) == self._stamp:
            return
        if not stamp or not stamp.size:
            # Some editors delete or empty the file before they write it anew.
            self._closed.wait(_SECONDS_TO_SAVE)
        with self._lock:
            self._stamp = self._file_stamp()
            try:
                self.settings, self.problem = load_settings(self._home), None
            except (AssetkeepError, OSError) as error:
                log.warning("The settings were not changed: %s", error)
                self.problem = str(error)
            self._apply()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if self._endpoint:
                self._endpoint.stop()

    def _apply(self) -> None:
        with self._lock:
            if self._closed.is_set():
                return
            # The endpoint is made only when first wanted, as its libraries are slow to load.
            if self.settings.mcp.enabled and self._make_endpoint and not self._endpoint:
                self._endpoint = self._make_endpoint()
            if self._endpoint:
                self.mcp = self._endpoint.apply(self.settings.mcp, read_token(self._home))
            for listener in self.listeners:
                listener(self.settings)

    def _follow_file(self) -> None:
        # One stat sees through symlinks and every editor's way of saving, which a watch on a folder does not.
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            self.reload()

    def _file_stamp(self) -> _Stamp | None:
        try:
            found = os.stat(self._home.config_file)
        except OSError:
            return None
        return _Stamp(found.st_mtime_ns, found.st_size, found.st_ino)
