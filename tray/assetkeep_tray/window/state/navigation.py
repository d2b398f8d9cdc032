"""Going to a place, to a link, and back again."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from assetkeep_shared.client import Client
from assetkeep_shared.links import Link
from assetkeep_shared.operations.browsing import AssetDetails, GetAsset, GetBundleContents, GetProject
from assetkeep_shared.operations.shapes import Asset, Named
from assetkeep_tray.window.state.results import Results, hits_in, ids_of
from assetkeep_tray.window.state.selection import Selection
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.window.state.view import EVERYTHING, Place, View

ROWS_LOOKED_THROUGH = 1000
STEPS_REMEMBERED = 50


class Destination(NamedTuple):
    view: View
    ancestor_ids: list[int] = []
    asset: Asset | None = None
    row: int | None = None


class Navigation(QObject):
    arrived = Signal(Destination)

    def __init__(self, session: Session, results: Results, selection: Selection) -> None:
        super().__init__(session)
        self._results, self._selection = results, selection
        self._lane = session.lane(latest_only=True)
        self._trail: deque[View] = deque(maxlen=STEPS_REMEMBERED)

    def visit(self, place: Place) -> None:
        """The words and the filters stay."""
        self._go(replace(self._results.view, place=place, like=None))

    def find_like(self, asset: Asset) -> None:
        self._go(View(like=Named(id=asset.id, name=asset.name)))

    def back(self) -> None:
        if self._trail:
            self._results.show(self._trail.pop())

    def follow(self, link: str) -> None:
        self._lane.run(lambda client: _destination(client, Link.parse(link)), self._arrive)

    def check_place(self) -> None:
        """The place in view has left the sidebar's lists. If it has not merely moved, show everything."""
        view = self._results.view

        def leave(_: object) -> None:
            if self._results.view.place == view.place:
                self._results.show(replace(self._results.view, place=EVERYTHING))

        if view.place.id:
            self._lane.send(view.request(0, 1), failed=leave)

    def choose_variant(self, asset_id: int) -> None:
        self._lane.send(GetAsset(id=asset_id), lambda asset: self._selection.choose([asset]))

    def _go(self, view: View) -> None:
        if view != self._results.view:
            self._trail.append(self._results.view)
            self._results.show(view)

    def _arrive(self, destination: Destination) -> None:
        self._go(destination.view)
        self._selection.choose([destination.asset] if destination.asset else [])
        self.arrived.emit(destination)


def _destination(client: Client, link: Link) -> Destination:
    if link.kind == "project":
        project = client.call(GetProject(id=link.id, limit=1)).project
        return Destination(View(Place("project", project.id, project.name)))
    if link.kind == "bundle":
        contents = client.call(GetBundleContents(id=link.id, limit=1))
        place = Place("bundle", link.id, contents.bundle.name)
        return Destination(View(place), [ancestor.id for ancestor in contents.ancestors])
    asset = client.call(GetAsset(id=link.id))
    around = (
        _destination(client, Link("bundle", asset.bundle.id))
        if asset.bundle
        else Destination(View(EVERYTHING))
    )
    view, row = _find(client, around.view, asset)
    return Destination(view, around.ancestor_ids, asset, row)


def _find(client: Client, around: View, asset: AssetDetails) -> tuple[View, int | None]:
    """Among its neighbours, unless they are too many, or it is a support file and so not listed."""
    by_name = replace(around, query=asset.name.rpartition(".")[0] or asset.name)
    for view in (around, by_name.filtered(extension=asset.extension or None)):
        for row, hit in enumerate(hits_in(client, view, range(ROWS_LOOKED_THROUGH))):
            if asset.id in ids_of(hit):
                return view, row
    return around, None
