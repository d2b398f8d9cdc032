"""How everything that Assetkeep draws with Qt looks, on a light desktop and on a dark one."""

from dataclasses import asdict, dataclass
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from assetkeep_shared.packaged import APP_ICON


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    hover: str
    line: str
    text: str
    muted: str
    warning: str
    link: str
    tile: str
    accent: str = "#5b4fe6"
    accent_hover: str = "#6d62f0"


LIGHT = Colours(
    "#f6f6f9", "#ffffff", "#ececf3", "#d9d9e3", "#1c1c24", "#656575", "#a35a00", "#4f43d8", "#dedfe7"
)
DARK = Colours(
    "#1d1d23", "#292931", "#35353f", "#3e3e4a", "#ededf2", "#a2a2b2", "#ffb224", "#aaa3ff", "#3b3b46"
)

_SHEET = """
QLabel[role="title"] { font-size: ${title_size}pt; font-weight: 600; }
QLabel[role="strong"] { font-weight: 600; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="warning"] { color: $warning; }
QFrame[role="card"] { background: $surface; border: 1px solid $line; border-radius: 8px; }
QPushButton { background: $surface; border: 1px solid $line; border-radius: 6px; padding: 7px 18px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed { background: $line; }
QPushButton:focus { border-color: $accent; outline: none; }
QPushButton[role="primary"] { background: $accent; border-color: $accent; color: white; font-weight: 600; }
QPushButton[role="primary"]:hover { background: $accent_hover; }
QPushButton[role="quiet"] { background: transparent; border: none; padding: 2px 6px; color: $muted; }
QPushButton[role="quiet"]:hover { background: $hover; }
QPushButton:disabled { background: $hover; border-color: $hover; color: $muted; }
QLineEdit { background: $surface; border: 1px solid $line; border-radius: 6px; padding: 6px 8px; }
QLineEdit:focus { border-color: $accent; }
QProgressBar { background: $line; border: none; border-radius: 2px; min-height: 4px; max-height: 4px; }
QProgressBar::chunk { background: $accent; border-radius: 2px; }
"""


def application(extra_sheet: str = "") -> QApplication:
    """The styled application. `extra_sheet` may name any of the `Colours`, as in `$accent`."""
    app = QApplication(["assetkeep"])
    app.setDesktopFileName("assetkeep")
    app.setWindowIcon(app_icon())
    app.setStyle("Fusion")
    app.setProperty("sheet", _SHEET + extra_sheet)
    _restyle()
    app.styleHints().colorSchemeChanged.connect(_restyle)
    return app


def choose_theme(theme: str) -> None:
    """`light` or `dark`. Anything else follows the desktop."""
    if theme == (_app().property("theme") or "system"):
        return
    # Kept here too, because on plain X11 Qt ignores the scheme that it is given.
    _app().setProperty("theme", theme)
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    QApplication.styleHints().setColorScheme(schemes.get(theme, Qt.ColorScheme.Unknown))
    _restyle()


def colours() -> Colours:
    of_desktop = DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    return {"light": LIGHT, "dark": DARK}.get(_app().property("theme"), of_desktop)


def app_icon() -> QIcon:
    return QIcon(str(APP_ICON))


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Shows its text as it is, where Qt would take a name such as `<img src=…>` for markup."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def logo(size: int) -> QLabel:
    made = QLabel()
    made.setPixmap(app_icon().pixmap(size))
    return made


def button(text: str, role: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    return made


def breakable(text: str) -> str:
    """Lets a wrapping label break a path after any separator, and inside a word too long for one line."""
    pieces, run = [], 0
    for character in text:
        run = 0 if character in "/\\ _-" or run == 20 else run + 1
        pieces.append(character if run else character + "\N{ZERO WIDTH SPACE}")
    return "".join(pieces)


def _app() -> QApplication:
    return cast(QApplication, QApplication.instance())


def _restyle() -> None:
    app = _app()
    app.setPalette(_palette(colours()))
    sheet = Template(app.property("sheet"))
    app.setStyleSheet(sheet.substitute(asdict(colours()), title_size=app.font().pointSize() + 3))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for colour, roles in (
        (chosen.surface, [role.Base, role.ToolTipBase]),
        (chosen.window, [role.AlternateBase]),
        (chosen.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (chosen.muted, [role.PlaceholderText]),
        (chosen.accent, [role.Highlight, role.Accent]),
        (chosen.link, [role.Link]),
        ("white", [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    return palette
