"""The details of the selection or, with none, of the place in view."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.base import Model
from assetkeep_shared.operations.browsing import (
    AssetDetails,
    BundleContents,
    GetAsset,
    GetBundleContents,
    GetProject,
    ProjectContents,
)
from assetkeep_tray.window.actions.commands import Commands
from assetkeep_tray.window.details import summaries
from assetkeep_tray.window.details.asset import AssetPage
from assetkeep_tray.window.details.pieces import Preview
from assetkeep_tray.window.frame.screens import Message
from assetkeep_tray.window.parts.layouts import STRETCH, column, panel, refill, scrolling
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.lanes import ignore

RELATIONS_SHOWN = 20


class DetailsPane(QFrame):
    def __init__(self, context: Context, commands: Commands) -> None:
        super().__init__()
        self._context, self._commands, self._selection = context, commands, context.selection
        self._lane = context.session.lane(latest_only=True)
        self.preview, self.page = Preview(context), AssetPage(context, commands)
        self._summary = column(gap=18)
        self._summarised: Model | None = None
        content = column(self.preview, self.page, self._summary, STRETCH, gap=14, margins=(16, 16, 16, 16))
        self._scroller = scrolling(panel(content))
        self._nothing = Message()
        self._nothing.say("sprite", "", "Select an asset to see its details.")
        self.setLayout(column(self._scroller, self._nothing))
        self._selection.changed.connect(self._begin)
        context.session.library_changed.connect(self._fetch)
        self._begin()

    def _begin(self) -> None:
        assets, only = list(self._selection.assets.values()), self._selection.only
        if not only:
            self.page.save_notes()
            self.page.asset = None
        elif not self.page.asset or self.page.asset.id != only.id:
            self.page.begin(only)
        self.preview.show_assets(assets)
        self.preview.setVisible(bool(assets))
        self.page.setVisible(bool(only))
        self._summarise(None, summaries.several(assets, self._commands) if len(assets) > 1 else [])
        showing = bool(assets or self._context.results.view.place.link)
        self._scroller.setVisible(showing)
        self._nothing.setVisible(not showing)
        self._fetch()

    def _fetch(self) -> None:
        only, place = self._selection.only, self._context.results.view.place
        if only:
            request = GetAsset(id=only.id, limit=RELATIONS_SHOWN)
            self._lane.send(request, self._show_asset, partial(self._asset_gone, only.id))
        elif place.kind == "bundle" and not self._selection.assets:
            self._lane.send(GetBundleContents(id=place.id, limit=1), self._show_place, ignore)
        elif place.kind == "project" and not self._selection.assets:
            self._lane.send(GetProject(id=place.id, limit=RELATIONS_SHOWN), self._show_place, ignore)

    def _show_asset(self, details: AssetDetails) -> None:
        if self._selection.ids == [details.id]:
            self.page.complete(details)

    def _asset_gone(self, asset_id: int, error: AssetkeepError) -> None:
        if self._selection.ids == [asset_id] and not isinstance(error, DaemonNotRunning):
            self._selection.clear()

    def _show_place(self, found: BundleContents | ProjectContents) -> None:
        about = found.bundle if isinstance(found, BundleContents) else found.project
        in_view = about.link == str(self._context.results.view.place.link) and not self._selection.assets
        if not in_view or found == self._summarised:
            return
        if isinstance(found, BundleContents):
            self._summarise(found, summaries.bundle(found.bundle, self._commands))
        else:
            self._summarise(found, summaries.project(found, self._context, self._commands))

    def _summarise(self, about: Model | None, widgets: Iterable[QWidget]) -> None:
        self._summarised = about
        refill(self._summary, widgets)
