"""A desktop of the test's own: a session bus, a screen with a window manager, and XFCE's panel if asked for.

with Desktop(folder) as desktop:
    desktop.run(sys.executable, "-m", "assetkeep_tray.window", env={"ASSETKEEP_HOME": ...})
    window = desktop.window("Assetkeep")
    desktop.click(*desktop.area(window).at(40, -20))
    desktop.screenshot(window).save(...)
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import ImageGrab

from tests.harness.daemon import eventually
from tests.harness.needs import program, unavailable

PANEL_HEIGHT = 32

# It names no service folder, so nothing starts on this bus but what a test starts.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""

PANEL_CONFIG = """<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="dark-mode" type="bool" value="{dark}"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="length" type="uint" value="100"/>
      <property name="size" type="uint" value="{height}"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty">
    <property name="plugin-1" type="string" value="systray">
      <property name="square-icons" type="bool" value="true"/>
    </property>
  </property>
</channel>"""


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def at(self, x, y):
        """A point on the screen. Negative numbers count from the right and the bottom."""
        return self.x + x % self.width, self.y + y % self.height


class Session:
    """A private session bus, and the processes on it. `environment` holds what a program needs to join."""

    def __init__(self, folder):
        if sys.platform != "linux":
            unavailable("a desktop for tests needs Linux")
        self.folder = Path(folder)
        self.environment = {"HOME": str(folder), "NO_AT_BRIDGE": "1"}
        self._processes = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            self.end(process)

    def start(self):
        config = self.folder / "bus.conf"
        config.write_text(BUS_CONFIG)
        command = program("dbus-daemon"), f"--config-file={config}", "--nofork", "--print-address"
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(*command)

    def run(self, *command, env=None, **options):
        """Starts a program that ends with the session."""
        environment = {**os.environ, **(env or {}), **self.environment}
        self._processes.append(subprocess.Popen(command, env=environment, **options))
        return self._processes[-1]

    def end(self, process):
        process.terminate()
        process.communicate()

    def has_service(self, name):
        question = "org.freedesktop.DBus.NameHasOwner", f"string:{name}"
        return "true" in self._output(
            "dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/", *question
        )

    def _first_line(self, *command):
        process = self.run(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        return process.stdout.readline().strip()

    def _output(self, name, *arguments):
        command = [program(name), *map(str, arguments)]
        environment = {**os.environ, **self.environment, "LC_ALL": "C.UTF-8"}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


class Desktop(Session):
    def __init__(self, folder, size="1280x800"):
        super().__init__(folder)
        self._size = size

    def start(self):
        super().start()
        screen = "-screen", "0", f"{self._size}x24"
        number = self._first_line(program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen)
        self.environment["DISPLAY"] = f":{number}"
        ready = self.folder / f"window-manager-{number}"
        self.run(program("openbox"), "--startup", f"touch '{ready}'", stderr=subprocess.DEVNULL)
        eventually(ready.exists)

    def start_panel(self, dark=False):
        """A panel along the top, with tray icons from its left end. Returns its process."""
        if not self.has_service("org.xfce.Xfconf"):
            config = self.folder / ".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml"
            config.parent.mkdir(parents=True, exist_ok=True)
            config.write_text(PANEL_CONFIG.format(dark=str(dark).lower(), height=PANEL_HEIGHT))
            self._serve("org.xfce.Xfconf", _xfce_service("xfconf/xfconfd"))
        command = program("xfce4-panel"), "--disable-wm-check", "--sm-client-disable"
        return self._serve("org.kde.StatusNotifierWatcher", *command)

    def start_notifications(self):
        """Needs the panel to have been started."""
        return self._serve("org.freedesktop.Notifications", _xfce_service("notifyd/xfce4-notifyd"))

    def xdotool(self, *words):
        return self._output("xdotool", *words)

    def windows(self, title):
        """The visible windows whose title matches a regular expression."""
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def window(self, title):
        return eventually(lambda: self.windows(title))[-1]

    def area(self, window):
        from Xlib.display import Display

        # xdotool counts a window's frame twice.
        display = Display(self.environment["DISPLAY"])
        try:
            found = display.create_resource_object("window", int(window))
            corner, size = display.screen().root.translate_coords(found, 0, 0), found.get_geometry()
            return Area(corner.x, corner.y, size.width, size.height)
        finally:
            display.close()

    def click(self, x, y, button=1):
        self.xdotool("mousemove", x, y, "sleep", 0.05, "click", button)

    def screenshot(self, window=None):
        area = window and self.area(window)
        box = area and (area.x, area.y, area.x + area.width, area.y + area.height)
        return ImageGrab.grab(box, xdisplay=self.environment["DISPLAY"])

    def _serve(self, name, *command):
        process = self.run(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        eventually(lambda: self.has_service(name))
        return process


def _xfce_service(path):
    found = [*Path("/usr/lib").glob(f"*/xfce4/{path}"), *Path("/usr").glob(f"lib*/xfce4/{path}")]
    return found[0] if found else unavailable(f"XFCE's {path} is not installed")
