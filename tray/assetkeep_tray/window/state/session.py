"""The window's line to the daemon: its latest state, and its events as signals."""

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.events import Event, Notice, PreviewsReady, ShowWindow, State, Stopping
from assetkeep_shared.following import follow
from assetkeep_shared.operations.organising import Edit, Edited
from assetkeep_shared.paths import Home
from assetkeep_shared.text import counted
from assetkeep_tray.window.state.lanes import Lane

REFRESH_MILLISECONDS = 400
"""The first change shows at once. A run of them, as in an import, redraws the lists no oftener than this."""


class Session(QObject):
    state_changed = Signal(State)
    library_changed = Signal()
    noticed = Signal(Notice)
    previews_ready = Signal(list)
    summoned = Signal(str)
    lost = Signal()
    stopping = Signal()
    said = Signal(str)
    warned = Signal(str)
    _received = Signal(object)

    def __init__(self, parent: QObject, home: Home) -> None:
        super().__init__(parent)
        self.home = home
        self.state: State | None = None
        self.preferences = QSettings(str(home.config / "window.ini"), QSettings.Format.IniFormat, self)
        self.edits = self.lane()
        """Edits share a lane, so that they and their undoing happen in the order asked for."""
        self.errands = self.lane()
        """For the desktop, other programs' files and the like."""
        self._behind = False
        self._pause = QTimer(self, singleShot=True, interval=REFRESH_MILLISECONDS)
        self._pause.timeout.connect(self._catch_up)
        self._received.connect(self._receive)
        follow(Client(home, "window"), self._received.emit, lambda: self._received.emit(None))

    def lane(self, *, latest_only: bool = False) -> Lane:
        return Lane(self, self.home, self.complain, latest_only=latest_only)

    def edit(self, request: Edit) -> None:
        self.edits.send(request, self._explain)

    def complain(self, error: AssetkeepError) -> None:
        # A daemon that has gone gets a whole screen.
        if not isinstance(error, DaemonNotRunning):
            self.warned.emit(str(error))

    def _explain(self, edited: Edited) -> None:
        """What did change comes as a notice."""
        if edited.skipped:
            self.warned.emit(f"Left out {counted(len(edited.skipped), 'item')}. {edited.skipped[0].reason}")
        elif not edited.changed:
            self.said.emit(edited.summary)

    def _receive(self, event: Event | None) -> None:
        match event:
            case State():
                self._behind |= self.state is None or self.state.revision != event.revision
                self.state = event
                self._catch_up()
                self.state_changed.emit(event)
            case Notice():
                self.noticed.emit(event)
            case PreviewsReady():
                self.previews_ready.emit(event.asset_ids)
            case ShowWindow():
                self.summoned.emit(event.link or "")
            case Stopping():
                self.stopping.emit()
            case None:
                self.state = None
                self.lost.emit()

    def _catch_up(self) -> None:
        if self._behind and not self._pause.isActive():
            self._behind = False
            self._pause.start()
            self.library_changed.emit()
