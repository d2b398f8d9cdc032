"""What lies over the panes: toasts, an approval, and the outline of a drop."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from assetkeep_shared.events import Notice, State
from assetkeep_shared.operations.importing import AnswerApproval
from assetkeep_shared.operations.organising import UndoEntry
from assetkeep_shared.text import plain
from assetkeep_tray import wording
from assetkeep_tray.popups.approval import ApprovalCard
from assetkeep_tray.style import label
from assetkeep_tray.window.actions.files import Files
from assetkeep_tray.window.parts.controls import Do, Glyph, GlyphButton, paragraph, push
from assetkeep_tray.window.parts.dialogs import front
from assetkeep_tray.window.parts.layouts import STRETCH, Growing, column, panel, refill, row
from assetkeep_tray.window.state.session import Session

MOST_TOASTS = 3
TOAST_MILLISECONDS = 6000
WIDEST_TOAST = 620
_GLYPHS = {"edit": "done", "undo": "undo", "import": "add folder", "export": "bundle"}


class Toasts(QObject):
    def __init__(self, over: QWidget, session: Session, files: Files) -> None:
        super().__init__(over)
        self._over, self._session, self._files = over, session, files
        self.shown: list[QFrame] = []
        over.installEventFilter(self)
        session.noticed.connect(self._announce)
        session.said.connect(partial(self.show, "done"))
        session.warned.connect(partial(self.show, "warning"))

    def show(self, glyph: str, text: str, offers: dict[str, Do] | None = None) -> None:
        words = paragraph(plain(text, 400))
        layout = row(
            Glyph(glyph, 18, "warning" if glyph == "warning" else "link"),
            Growing(words),
            gap=10,
            margins=(14, 8, 8, 8),
        )
        toast = panel(layout, "toast")
        close = partial(self._close, toast)
        for name, do in (offers or {}).items():
            layout.addWidget(offer := push(name, do, "small"))
            offer.clicked.connect(close)
        layout.addWidget(GlyphButton("close", "Dismiss", close, 24))
        toast.setParent(front(self._over))
        toast.show()
        words.setWordWrap(False)
        width = min(toast.sizeHint().width() + 4, WIDEST_TOAST)
        words.setWordWrap(True)
        toast.resize(width, toast.heightForWidth(width))
        expiry = QTimer(toast, interval=TOAST_MILLISECONDS * (2 if glyph == "warning" else 1))
        expiry.timeout.connect(lambda: toast.underMouse() or close())
        expiry.start()
        self.shown.append(toast)
        if len(self.shown) > MOST_TOASTS:
            self._close(self.shown[0])
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _announce(self, notice: Notice) -> None:
        offers: dict[str, Do] = {}
        if notice.topic == "undo":
            for toast in list(self.shown):
                self._close(toast)
        elif notice.entry_id:
            offers["Undo"] = partial(self._session.edits.send, UndoEntry(id=notice.entry_id))
        if notice.folder:
            offers["Show"] = partial(self._files.show, notice.folder)
        if notice.by_assistant:
            self.show("plug", f"{wording.client_name(notice.client)}: {notice.text}", offers)
        else:
            self.show(_GLYPHS[notice.topic], notice.text, offers)

    def _close(self, toast: QFrame) -> None:
        if toast in self.shown:
            self.shown.remove(toast)
            toast.hide()
            toast.deleteLater()
            self._arrange()

    def _arrange(self) -> None:
        bottom = -52
        for toast in reversed(self.shown):
            bottom -= toast.height()
            over = toast.window()
            toast.move((over.width() - toast.width()) // 2, over.height() + bottom)
            toast.raise_()
            bottom -= 8


class Cover(QFrame):
    """As large as what it lies over, with its content in the middle."""

    def __init__(self, over: QWidget, role: str, content: QWidget, inset: int = 0) -> None:
        super().__init__(over)
        self._over, self._inset = over, inset
        self.setProperty("role", role)
        self.setLayout(column(STRETCH, row(STRETCH, content, STRETCH), STRETCH))
        self.hide()
        over.installEventFilter(self)

    def cover(self, covering: bool) -> None:
        self.setVisible(covering)
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._over.rect().adjusted(self._inset, self._inset, -self._inset, -self._inset))
        return False


def drop_outline(over: QWidget) -> Cover:
    words = row(
        Glyph("add folder", 24, "link"),
        label("Drop to add to the library", "title"),
        margins=(20, 14, 20, 14),
    )
    outline = Cover(over, "target", panel(words, "sheet"), inset=8)
    outline.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return outline


class Approvals(Cover):
    """Asks about the oldest import that waits for an answer."""

    def __init__(self, over: QWidget, session: Session) -> None:
        self._sheet = column()
        super().__init__(over, "shade", panel(self._sheet, "sheet"))
        self._session = session
        self._asked: int | None = None
        self.card: ApprovalCard | None = None
        session.state_changed.connect(self._draw)
        session.lost.connect(self.hide)

    def answer(self, allow: bool) -> None:
        if self._asked:
            self._session.errands.send(AnswerApproval(id=self._asked, allow=allow))

    def _draw(self, state: State) -> None:
        oldest = min(state.approvals, key=lambda one: one.id, default=None)
        if (oldest and oldest.id) == self._asked:
            return
        self._asked, self.card = (oldest.id, ApprovalCard(oldest)) if oldest else (None, None)
        refill(self._sheet, [self.card] if self.card else [])
        self.cover(bool(oldest))
        if self.card:
            self.card.answered.connect(self.answer)
            QApplication.alert(self.window())
