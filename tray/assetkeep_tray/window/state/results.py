"""The hits of the present view. Only the pages near the screen are held, however many there are."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.finding import Hit, SearchResult
from assetkeep_tray.window.state.session import Session
from assetkeep_tray.window.state.view import Place, View

PAGE = 100
PAGES_HELD = 30


def ids_of(hit: Hit) -> list[int]:
    return [hit.id, *(variant.id for variant in hit.variants)]


class Results(QObject):
    """The old hits stay until the new ones are here, so that nothing flickers."""

    view_changed = Signal()
    replaced = Signal()
    """The first hits of another view have come."""
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = View()
        self.shown: View | None = None
        """The view that the hits belong to."""
        self.summary: SearchResult | None = None
        self.problem = ""
        self._pages: dict[int, list[Hit]] = {}
        self._wanted = range(1)
        self._asked: list[int] = []
        self._edition = self._shown_edition = 0
        self._lane = session.lane(latest_only=True)
        session.library_changed.connect(self._reload)

    @property
    def total(self) -> int:
        return self.summary.total_assets if self.summary else 0

    def show(self, view: View) -> None:
        if view != self.view:
            self.view, self._wanted = view, range(1)
            self._reload()
            self.view_changed.emit()

    def rename(self, place: Place) -> None:
        self.view = replace(self.view, place=place)
        self.changed.emit()

    def at(self, row: int) -> Hit | None:
        hits = self._pages.get(row // PAGE, [])
        return hits[row % PAGE] if row % PAGE < len(hits) else None

    def held(self) -> Iterator[tuple[int, Hit]]:
        for page, hits in self._pages.items():
            yield from enumerate(hits, page * PAGE)

    def need(self, rows: range) -> None:
        if self.shown != self.view or not rows:
            return
        self._wanted = range(rows[0] // PAGE, rows[-1] // PAGE + 1)
        missing = [page for page in self._wanted if page not in self._pages]
        if self._edition == self._shown_edition and not set(missing) <= set(self._asked):
            self._fetch(missing)

    def _reload(self) -> None:
        self._edition += 1
        self._fetch(list(self._wanted))

    def _fetch(self, pages: list[int]) -> None:
        view, self._asked = self.view, pages

        def search(client: Client) -> dict[int, SearchResult]:
            return {page: client.call(view.request(page * PAGE, PAGE)) for page in pages}

        self._lane.run(
            search, partial(self._arrived, view, self._edition), partial(self._failed, view, self._edition)
        )

    def _arrived(self, view: View, edition: int, found: dict[int, SearchResult]) -> None:
        if edition != self._shown_edition:
            self._pages = {}
        self._pages |= {page: result.assets for page, result in found.items()}
        nearest = sorted(self._pages, key=lambda page: abs(page - self._wanted.start))
        for page in nearest[max(PAGES_HELD, len(self._wanted) * 2) :]:
            del self._pages[page]
        self.summary, self.problem = next(iter(found.values())), ""
        self._announce(view, edition)

    def _failed(self, view: View, edition: int, error: AssetkeepError) -> None:
        if not isinstance(error, DaemonNotRunning):
            self._pages, self.summary, self.problem = {}, None, str(error)
            self._announce(view, edition)

    def _announce(self, view: View, edition: int) -> None:
        before, self.shown, self._shown_edition = self.shown, view, edition
        if edition == self._edition:
            self._asked = []
        if view != before:
            self.replaced.emit()
        self.changed.emit()


def hits_in(client: Client, view: View, rows: range) -> Iterator[Hit]:
    for offset in rows[::PAGE]:
        hits = client.call(view.request(offset, min(PAGE, rows.stop - offset))).assets
        yield from hits
        if len(hits) < PAGE:
            return
