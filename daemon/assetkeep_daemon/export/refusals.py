"""The folders that no export may write in."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from assetkeep_daemon.graph.tables import folded
from assetkeep_daemon.sources.naming import disk_path, is_within, library_path
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.text import plain

_UNIX_SYSTEM = (
    *(
        "/bin",
        "/boot",
        "/dev",
        "/etc",
        "/lib",
        "/lib32",
        "/lib64",
        "/libx32",
        "/nix",
        "/opt",
        "/proc",
        "/run",
    ),
    *("/sbin", "/snap", "/sys", "/usr", "/var", "/Applications", "/Library", "/System", "/cores", "/private"),
)
_UNIX_HOLDERS = ("/", "/home", "/Users", "/Volumes", "/media", "/mnt", "/run/media", "/var/home", "/var/mnt")
"""Not places for files themselves, though what is mounted or lives in them is."""
_UNIX_FREE = ("/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/www")
_WINDOWS_SYSTEM = ("SystemRoot", "ProgramFiles", "ProgramFiles(x86)", "ProgramW6432", "ProgramData")
_SETTINGS_IN_HOME = ("appdata", "application data", "local settings", "start menu", "library", "bin", "snap")
_SETTINGS_VARIABLES = (
    *("APPDATA", "LOCALAPPDATA"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"),
)
_CLOUD_IN_HOME = ("Library/Mobile Documents", "Library/CloudStorage")
_VERSION_CONTROL = re.compile(r"/\.(?:git|hg|svn)(?:/|$)")
_START_UP = re.compile(
    r"/(?:start menu/programs/startup|library/launch(?:agents|daemons)|\.config/(?:autostart|systemd)"
    r"|documents/(?:windows)?powershell)(?:/|$)"
)
_WINDOWS_ON_ANY_DRIVE = re.compile(
    r"^(?:[a-z]:|/mnt/[a-z])/(?:windows|program files(?: \(x86\))?|programdata|\$recycle\.bin)(?:/|$)"
)
_WINDOWS_ROOT = re.compile(r"[a-z]:(?:/users)?/?")
_WINDOWS_BACK_DOOR = re.compile(r"//(?:[?.]|[^/]+/(?:[a-z]|admin)\$)(?:/|$)")
_IN_A_HOME = re.compile(r"(?:/home|/users|/var/home|(?:[a-z]:|/mnt/[a-z])/users)/[^/]+|/root")

_SYSTEM = "a system folder"
_HOME = "the home folder itself"
_SETTINGS = "a hidden or settings folder"


def _real(path: str | Path) -> str:
    return library_path(os.path.realpath(path))


class Refusals:
    """The most specific rule wins, so a home folder is guarded even inside the temporary folder."""

    def __init__(self, own_folders: Iterable[Path]) -> None:
        self._own = [folded(_real(folder)) for folder in own_folders]
        self._home = folded(_real(Path.home()))
        trees = dict.fromkeys(self._system_folders(), _SYSTEM)
        trees |= dict.fromkeys(filter(None, map(os.environ.get, _SETTINGS_VARIABLES)), _SETTINGS)
        # A settings folder that is a link to elsewhere is still one.
        trees |= {str(Path.home() / name): _SETTINGS for name in (".config", ".local", ".ssh")}
        free = [tempfile.gettempdir(), *(str(Path.home() / name) for name in _CLOUD_IN_HOME)]
        if sys.platform != "win32":
            free += [*_UNIX_FREE, *(holder for holder in _UNIX_HOLDERS if holder != "/")]
        self._trees = {
            folded(_real(folder)): why for folder, why in (trees | dict.fromkeys(free, "")).items()
        }

    def why(self, folder: str) -> str:
        """What a resolved folder is, if it is refused."""
        path = folded(folder)
        if any(is_within(path, own) for own in self._own):
            return "one of Assetkeep's own folders"
        if _VERSION_CONTROL.search(path):
            return "inside a version control folder"
        if _START_UP.search(path):
            return "a start-up folder"
        if path in map(folded, _UNIX_HOLDERS) or _WINDOWS_ROOT.fullmatch(path):
            return _SYSTEM
        if _WINDOWS_ON_ANY_DRIVE.match(path) or _WINDOWS_BACK_DOOR.match(path):
            return _SYSTEM
        tree = max((tree for tree in self._trees if is_within(path, tree)), key=len, default="")
        home = self._home_around(path)
        if not home or len(tree) > len(home):
            return self._trees.get(tree, "")
        first = path[len(home) + 1 :].partition("/")[0]
        if not first:
            return _HOME
        return _SETTINGS if first.startswith(".") or first in _SETTINGS_IN_HOME else ""

    def _home_around(self, path: str) -> str:
        if self._home != "/" and is_within(path, self._home):
            return self._home
        anyones = _IN_A_HOME.match(path)
        return anyones[0] if anyones and is_within(path, anyones[0]) else ""

    @staticmethod
    def _system_folders() -> Iterable[str]:
        if sys.platform == "win32":
            return filter(None, map(os.environ.get, _WINDOWS_SYSTEM))
        return _UNIX_SYSTEM


def destination(dest_dir: str, refusals: Refusals) -> str:
    """`dest_dir` with its links resolved, as a library path."""
    shown = plain(dest_dir, 200)
    if "\0" in dest_dir or not Path(dest_dir).is_absolute():
        raise AssetkeepError(f"dest_dir must be an absolute path, such as your game's folder, not '{shown}'.")
    folder = _real(disk_path(dest_dir))
    for spelling in (folder, library_path(os.path.normpath(dest_dir))):
        if why := refusals.why(spelling):
            raise AssetkeepError(f"Nothing is exported to '{shown}', as it is {why}; choose a game's folder.")
    path = Path(disk_path(folder))
    nearest = next((found for found in (path, *path.parents) if os.path.lexists(found)), None)
    if nearest is None or not os.path.isdir(nearest):
        raise AssetkeepError(
            f"'{plain(str(nearest or path), 200)}' is not a folder; choose another dest_dir."
        )
    return folder.rstrip("/")
