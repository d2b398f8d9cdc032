"""Which assets are selected. They are held by id, so that a change to the results leaves them selected."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from assetkeep_shared.operations.base import MAX_IDS
from assetkeep_shared.operations.finding import Hit
from assetkeep_shared.operations.shapes import Asset
from assetkeep_tray.window.state.results import Results, hits_in, ids_of
from assetkeep_tray.window.state.session import Session


class Selection(QObject):
    changed = Signal()

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self.assets: dict[int, Asset] = {}
        self._session, self._results = session, results
        self._lane = session.lane(latest_only=True)
        self._choices = 0
        results.view_changed.connect(self.clear)
        results.changed.connect(self._follow_results)

    @property
    def ids(self) -> list[int]:
        return list(self.assets)

    @property
    def only(self) -> Asset | None:
        return next(iter(self.assets.values())) if len(self.assets) == 1 else None

    def has(self, hit: Hit) -> bool:
        return not self.assets.keys().isdisjoint(ids_of(hit))

    def choose(self, assets: Iterable[Asset]) -> None:
        self._choices += 1
        chosen = list({asset.id: asset for asset in assets}.values())
        if len(chosen) > MAX_IDS:
            self._session.warned.emit(
                f"Only the first {MAX_IDS:,} are selected. To act on more, use their bundle or project."
            )
        self.assets = {asset.id: asset for asset in chosen[:MAX_IDS]}
        self.changed.emit()

    def clear(self) -> None:
        self.choose([])

    def toggle(self, hit: Hit) -> None:
        group = ids_of(hit)
        others = [asset for asset in self.assets.values() if asset.id not in group]
        self.choose(others if self.has(hit) else [*others, hit])

    def choose_rows(self, rows: range, *, adding: bool = False) -> None:
        """Rows that are not at hand are fetched first."""
        rows, view = rows[: MAX_IDS + 1], self._results.shown
        kept = list(self.assets.values()) if adding else []
        held = [hit for row in rows if (hit := self._results.at(row))]
        self.choose([*kept, *held])
        choice = self._choices
        if view and len(held) < len(rows):
            self._lane.run(
                lambda client: list(hits_in(client, view, rows)),
                lambda hits: self.choose([*kept, *hits]) if choice == self._choices else None,
            )

    def _follow_results(self) -> None:
        """Drops those that have left the view, but for a lone asset, whose details may be being edited."""
        held = [hit for _, hit in self._results.held()]
        self.assets.update((hit.id, hit) for hit in held if hit.id in self.assets)
        if len(self.assets) > 1 and len(held) == self._results.total:
            present = {one for hit in held for one in ids_of(hit)}
            if not present.issuperset(self.assets):
                self.choose(asset for asset in self.assets.values() if asset.id in present)
