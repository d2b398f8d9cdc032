"""Bringing files in, finding them on disk, and telling the library where they have gone."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication, QWidget

from assetkeep_shared.client import Client
from assetkeep_shared.desktop import show_in_file_manager
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.exporting import GetLocalFiles, LocalFiles
from assetkeep_shared.operations.importing import (
    GetImportStatus,
    ImportPath,
    ImportStatus,
    ListRoots,
    Relink,
    Root,
)
from assetkeep_shared.operations.shapes import Asset
from assetkeep_shared.text import counted
from assetkeep_tray.window.parts.dialogs import ask_folder
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.wording import name_of


class Files:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._imports = session.lane()

    def add(self, paths: list[str], bundle_id: int = 0) -> None:
        for path in paths:
            self._session.edits.send(ImportPath(path=path, target_bundle_id=bundle_id or None), self._follow)

    def add_folder(self, bundle_id: int = 0) -> None:
        ask_folder(self._window, "Add a folder to Assetkeep", lambda folder: self.add([folder], bundle_id))

    def relink(self, old_path: str) -> None:
        def relink(new_path: str) -> None:
            request = Relink(old_path=old_path, new_path=new_path)
            self._session.edits.send(request, lambda done: self._session.said.emit(done.summary))

        ask_folder(self._window, f"Where is “{name_of(old_path)}” now?", relink)

    def relink_folder_of(self, asset: Asset) -> None:
        self._session.errands.run(lambda client: _root_of(client, asset), lambda root: self.relink(root.path))

    def show(self, path: str) -> None:
        self._session.errands.run(lambda _: show_in_file_manager(Path(path)))

    def show_asset(self, asset: Asset) -> None:
        self._session.errands.run(lambda client: show_in_file_manager(_on_disk(client, asset)))

    def copy(self, text: str, what: str) -> None:
        QApplication.clipboard().setText(text)
        self._session.said.emit(f"Copied {what}.")

    def copy_files(self, asset_ids: list[int]) -> None:
        """For pasting wherever they could be dragged to."""

        def copy(files: LocalFiles) -> None:
            cargo = QMimeData()
            cargo.setUrls([QUrl.fromLocalFile(path) for path in files.paths])
            QApplication.clipboard().setMimeData(cargo)
            self._session.said.emit(f"Copied {counted(len(files.paths), 'file')}.")

        self._session.errands.send(GetLocalFiles(asset_ids=asset_ids), copy)

    def _follow(self, status: ImportStatus) -> None:
        """The daemon's notice counts what was left out. This says why."""
        if not status.ended:
            self._imports.send(GetImportStatus(import_id=status.import_id, wait_seconds=45), self._follow)
        elif status.problems:
            first = status.problems[0]
            others = f" (and {status.failed - 1:,} more)" if status.failed > 1 else ""
            self._session.warned.emit(f"“{name_of(first.path)}”{others}: {first.reason}")


def _on_disk(client: Client, asset: Asset) -> Path:
    """The file or, for a member, the outermost package."""
    if asset.in_package:
        return next((outer for outer in Path(asset.path).parents if outer.is_file()), Path(asset.path))
    return Path(client.call(GetLocalFiles(asset_ids=[asset.id])).paths[0])


def _root_of(client: Client, asset: Asset) -> Root:
    for root in client.call(ListRoots()).items:
        if Path(asset.path).is_relative_to(root.path):
            return root
    raise AssetkeepError(f"{asset.name} was not added with a folder; add it again from where it is now.")
