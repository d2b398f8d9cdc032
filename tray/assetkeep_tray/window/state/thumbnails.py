"""Previews, decoded and scaled off the window's thread, and kept within a budget."""

from collections import OrderedDict
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage

from assetkeep_shared.client import Client
from assetkeep_shared.operations.browsing import GetPreviews
from assetkeep_tray.window.state.session import Session

BATCH = 24
PIXEL_ART_SIDE = 128
"""A picture up to this size is enlarged by whole multiples, with crisp edges."""


class Thumbnail(NamedTuple):
    image: QImage | None
    fitted_to: QSize | None
    """None once it is out of date."""


class Thumbnails(QObject):
    changed = Signal(list)

    def __init__(self, session: Session, budget_bytes: int) -> None:
        super().__init__(session)
        self._budget_bytes = budget_bytes
        self._known: OrderedDict[int, Thumbnail] = OrderedDict()
        self._wanted: list[int] = []
        self._box = QSize()
        self._fetching = False
        self._redrawn_meanwhile: set[int] = set()
        self._lane = session.lane()
        session.previews_ready.connect(self._outdate)
        session.library_changed.connect(self._try_the_blank_again)

    def get(self, asset_id: int) -> Thumbnail | None:
        """None until the daemon has answered."""
        return self._known.get(asset_id)

    def need(self, asset_ids: list[int], box: QSize) -> None:
        """`box` is in device pixels. Whatever was needed before, and has not come, is given up."""
        self._wanted, self._box = asset_ids, box
        for one in asset_ids:
            if one in self._known:
                self._known.move_to_end(one)
        self._fetch()

    def _fetch(self) -> None:
        box, known = self._box, self._known
        lacking = [one for one in self._wanted if one not in known or known[one].fitted_to != box][:BATCH]
        if lacking and not self._fetching:
            self._fetching, self._redrawn_meanwhile = True, set()
            self._lane.run(lambda client: _load(client, lacking, box), self._arrived, self._failed)

    def _arrived(self, loaded: dict[int, Thumbnail]) -> None:
        self._fetching = False
        self._known.update(loaded)
        room = max(
            len(self._wanted) + BATCH, self._budget_bytes // (4 * self._box.width() * self._box.height())
        )
        while len(self._known) > room:
            self._known.popitem(last=False)
        self._outdate(list(self._redrawn_meanwhile))
        self.changed.emit(list(loaded))

    def _failed(self, _: object) -> None:
        self._fetching = False

    def _outdate(self, asset_ids: list[int]) -> None:
        if self._fetching:
            self._redrawn_meanwhile.update(asset_ids)
        for one in self._known.keys() & asset_ids:
            self._known[one] = self._known[one]._replace(fitted_to=None)
        self._fetch()

    def _try_the_blank_again(self) -> None:
        self._outdate([one for one, thumbnail in self._known.items() if thumbnail.image is None])


def _load(client: Client, asset_ids: list[int], box: QSize) -> dict[int, Thumbnail]:
    stored = client.call(GetPreviews(asset_ids=asset_ids)).images
    return {one: Thumbnail(_fitted(stored[one], box) if one in stored else None, box) for one in asset_ids}


def _fitted(stored: bytes, box: QSize) -> QImage | None:
    # Qt refuses a WebP of a few dozen bytes, which is all that a picture of one colour takes.
    image = QImage.fromData(stored.ljust(128, b"\0")).convertToFormat(
        QImage.Format.Format_ARGB32_Premultiplied
    )
    if image.isNull():
        return None
    size = image.size().scaled(box, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    times = min(box.width() // image.width(), box.height() // image.height())
    if times and max(image.width(), image.height()) <= PIXEL_ART_SIDE:
        return image.scaled(image.size() * times)
    return image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
