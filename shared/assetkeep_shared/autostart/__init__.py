"""What Assetkeep registers with the operating system: start at login, and assetkeep:// links.

Each library starts at login on its own. Links lead to one library at a time.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from assetkeep_shared.autostart import systemd
from assetkeep_shared.autostart.commands import library_name
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.paths import Home

if sys.platform == "win32":
    from assetkeep_shared.autostart import windows as system
elif sys.platform == "darwin":
    from assetkeep_shared.autostart import macos as system
else:
    from assetkeep_shared.autostart import linux as system


def turn_on(home: Home) -> str:
    """Starts the tray, and with it the daemon, at login. Returns where that was registered."""
    with _explained():
        place = system.add_login(home)
    offer_links(home)
    return place


def turn_on_headless(home: Home) -> str:
    """Starts the daemon alone, as a systemd user unit. Returns the unit's name."""
    if sys.platform != "linux":
        raise AssetkeepError("Only Linux has systemd; use plain `assetkeep autostart on`.")
    with _explained():
        return systemd.add_unit(home)


def turn_off(home: Home) -> None:
    with _explained():
        system.remove_login(home)
        systemd.remove_unit(home)


def is_on(home: Home) -> bool:
    return system.has_login(home) or systemd.has_unit(home)


def register_links(home: Home) -> None:
    """Makes links lead to this library, whichever they led to before."""
    with _explained():
        system.add_links(home)


def offer_links(home: Home) -> None:
    """Registers links unless another library has them."""
    if system.links_owner() in (None, library_name(home)):
        register_links(home)


def has_links(home: Home) -> bool:
    return system.links_owner() == library_name(home)


def remove_all(home: Home) -> None:
    """Takes back all that was registered for this library, and nothing of another's."""
    turn_off(home)
    if has_links(home):
        with _explained():
            system.remove_links()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError, subprocess.SubprocessError) as error:
        raise AssetkeepError(f"The system's settings could not be changed ({error}).") from None
