"""What a drag carries, and what dropping it on a place means."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cache

from PySide6.QtCore import QByteArray, QDir, QMimeData, QPoint, QRect, Qt, QUrl
from PySide6.QtGui import QColor, QDrag, QDropEvent, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.exporting import GetLocalFiles, LocalFiles
from assetkeep_shared.operations.organising import (
    AddTag,
    AddToProject,
    Edit,
    MoveToBundle,
    Selection,
    SetCategory,
    UpdateBundleCategories,
)
from assetkeep_tray.style import colours
from assetkeep_tray.window.state.lanes import Lane
from assetkeep_tray.window.state.view import Place

OWN, FILES = "application/x-assetkeep-selection", "text/uri-list"
FETCHED_AHEAD = 50
"""The files of a larger drag are unpacked only if another program asks for them."""
LONGEST_WAIT_SECONDS = 30


class DraggedAssets(QMimeData):
    """The sidebar reads the ids. Other programs get files, package members unpacked."""

    def __init__(self, asset_ids: list[int], files: Callable[[], "Future[LocalFiles]"]) -> None:
        super().__init__()
        self._ids, self._files = Selection(asset_ids=asset_ids), files

    def formats(self) -> list[str]:
        return [FILES, OWN]

    def retrieveData(self, kind: str, preferred: object) -> QByteArray | None:
        if kind != FILES:
            return QByteArray(self._ids.model_dump_json().encode()) if kind == OWN else None
        # Every system wants the paths as the answer to this call, so here alone the window has to wait.
        try:
            paths = self._files().result(LONGEST_WAIT_SECONDS).paths
        except (AssetkeepError, TimeoutError):
            return None
        return QByteArray(
            b"".join(bytes(QUrl.fromLocalFile(path).toEncoded().data()) + b"\r\n" for path in paths)
        )


def drag_assets(source: QWidget, lane: Lane, asset_ids: list[int], picture: QImage | None) -> None:
    files = cache(lambda: lane.send(GetLocalFiles(asset_ids=asset_ids)))
    if len(asset_ids) <= FETCHED_AHEAD:
        files()
    _drag(source, DraggedAssets(asset_ids, files), _token(source, picture, len(asset_ids)))


def drag_bundle(source: QWidget, bundle_id: int, picture: QPixmap) -> None:
    cargo = QMimeData()
    cargo.setData(OWN, Selection(bundle_ids=[bundle_id]).model_dump_json().encode())
    _drag(source, cargo, picture)


def dragged(event: QDropEvent) -> Selection | None:
    """The ids in a drag from another library's window would mean other things here."""
    if event.source() is None or not event.mimeData().hasFormat(OWN):
        return None
    return Selection.model_validate_json(bytes(event.mimeData().data(OWN).data()))


def dropped_paths(event: QDropEvent) -> list[str]:
    if event.source() is not None:
        return []
    return [
        QDir.toNativeSeparators(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()
    ]


def accept_as_copy(event: QDropEvent) -> None:
    """A file manager deletes what it takes to have been moved."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def edit_for(cargo: Selection, place: Place) -> Edit | None:
    assets, bundles = cargo.asset_ids, cargo.bundle_ids
    if place.kind == "bundle" and place.id not in bundles:
        target = place.id or None
        return MoveToBundle(
            asset_ids=assets, bundle_ids=bundles, target_bundle_id=target, top_level=not target
        )
    if place.kind == "project" and place.id:
        return AddToProject(asset_ids=assets, bundle_ids=bundles, project_id=place.id)
    if place.kind == "category" and place.id:
        if assets:
            return SetCategory(asset_ids=assets, category_id=place.id)
        return UpdateBundleCategories(bundle_ids=bundles, add_category_ids=[place.id])
    if place.kind == "tag" and place.name and assets:
        return AddTag(tag=place.name, asset_ids=assets)
    return None


def _drag(source: QWidget, cargo: QMimeData, picture: QPixmap) -> None:
    drag = QDrag(source)
    drag.setMimeData(cargo)
    drag.setPixmap(picture)
    drag.setHotSpot(QPoint(-12, -12))
    # Were moving allowed, a file manager would take the files out of the library's folders.
    drag.exec(Qt.DropAction.CopyAction)


def _token(source: QWidget, picture: QImage | None, count: int) -> QPixmap:
    area, density = QRect(0, 0, 72, 72), source.devicePixelRatioF()
    token = QPixmap(area.size() * density)
    token.setDevicePixelRatio(density)
    token.fill(QColor(colours().tile))
    with QPainter(token) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if picture:
            target = QRect(QPoint(), picture.size().scaled(64, 64, Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(area.center())
            painter.drawImage(target, picture)
        if count > 1:
            strip = area.adjusted(0, 54, 0, 0)
            painter.fillRect(strip, QColor(colours().accent))
            painter.setPen(QColor("white"))
            painter.drawText(strip, Qt.AlignmentFlag.AlignCenter, f"{count:,}")
    return token
