"""pystray's macOS icon, changed on the main thread alone and sharp on a Retina screen."""

import io
from collections.abc import Callable

import AppKit  # type: ignore[import-not-found]
from PyObjCTools import AppHelper  # type: ignore[import-not-found]
from pystray import _darwin

POINTS = 18


class SystemIcon(_darwin.Icon):  # type: ignore[misc]
    MNEMONIC = ""

    def on_own_thread(self, change: Callable[[], None]) -> None:
        # Any delay above zero makes this wait for an open menu to close. pystray finds a click's action by
        # position, so a menu replaced while open would run the wrong one.
        AppHelper.callLater(0.001, change)

    def _run(self) -> None:
        self._app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        super()._run()

    def _assert_image(self) -> None:
        png = io.BytesIO()
        self.icon.save(png, "png")
        image = AppKit.NSImage.alloc().initWithData_(png.getvalue())
        image.setSize_((POINTS, POINTS))
        self._status_item.button().setImage_(image)
