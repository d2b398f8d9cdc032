"""The window's additions to the shared style sheet."""

SHEET = """
QFrame[role="top"], QMenuBar, QFrame[role="side"], QFrame[role="bottom"] { background: $window; }
QFrame[role="top"] { border-bottom: 1px solid $line; }
QFrame[role="bottom"] { border-top: 1px solid $line; }
QFrame[role="middle"] { background: $surface; }
QFrame[role="rule"] { background: $line; min-height: 1px; max-height: 1px; }
QFrame[role="banner"] { background: rgba(255, 178, 36, 38); border-bottom: 1px solid $line; }
QFrame[role="invitation"] { background: rgba(109, 98, 240, 34); border-bottom: 1px solid $line; }
QFrame[role="notice"] { background: rgba(255, 178, 36, 38); border-radius: 6px; }
QFrame[role="toast"] { background: $window; border: 1px solid $muted; border-radius: 9px; }
QFrame[role="shade"] { background: rgba(0, 0, 0, 120); }
QFrame[role="sheet"] { background: $window; border: 1px solid $line; border-radius: 12px; }
QFrame[role="target"] { background: rgba(109, 98, 240, 50); border: 2px dashed $accent; border-radius: 12px; }
QSplitter::handle { background: $line; }

QLabel[role="hero"] { font-size: 22pt; font-weight: 600; }
QLabel[role="heading"] { color: $muted; font-weight: 600; }
QLabel[role="good"] { color: #1c9e57; font-weight: 600; }

QToolButton { border: 1px solid transparent; border-radius: 6px; background: transparent; }
QToolButton:hover, QToolButton:checked { background: $hover; }
QToolButton:pressed { background: $line; }
QToolButton:focus { border-color: $accent; }
QPushButton { padding: 6px 14px; }
QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton[role="primary"]:disabled { background: $hover; border-color: $hover; color: $muted; }
QPushButton[role="quiet"]:focus { background: $line; color: $text; }
QPushButton[role="small"] { padding: 3px 10px; }
QPushButton[role="link"] { background: none; border: none; padding: 0; text-align: left; color: $link; }
QPushButton[role="link"]:hover, QPushButton[role="link"]:focus { text-decoration: underline; }
QPushButton[role="pill"], QPushButton[role="pill on"] {
    border-radius: 11px; padding: 3px 11px; min-height: 17px;
}
QPushButton[role="pill on"] { background: rgba(109, 98, 240, 40); border-color: $accent; color: $link; }
QPushButton[role="pill on"]:focus { border-color: $text; }
QPushButton[role="plug"] {
    border-radius: 14px; padding: 5px 12px 5px 30px; min-height: 17px; font-weight: 600;
}
QPushButton::menu-indicator { width: 0; image: none; }
QFrame[role="chip"] { background: rgba(109, 98, 240, 40); border-radius: 11px; }
QFrame[role="chip"] QToolButton { border-radius: 9px; }

QLineEdit[role="search"] { padding-left: 30px; border-radius: 8px; }
QPlainTextEdit, QListWidget, QSpinBox {
    background: $surface; border: 1px solid $line; border-radius: 6px; padding: 4px; outline: none;
}
QPlainTextEdit:focus, QListWidget:focus, QSpinBox:focus { border-color: $accent; }
QListWidget::item { padding: 6px; border-radius: 5px; }
QListWidget::item:hover { background: $hover; }
QListWidget::item:selected { background: rgba(109, 98, 240, 50); color: $text; }
QListWidget[role="bare"] { background: transparent; border: none; padding: 0; }
QListWidget[role="bare"]::item { padding: 8px; }
QTreeWidget { background: transparent; border: none; outline: none; }

QTabBar::tab {
    color: $muted; padding: 7px 1px; margin-right: 16px; border: none; border-bottom: 2px solid transparent;
}
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QTabBar::tab:selected:focus { color: $link; }
QTabBar QToolButton { background: $surface; border-radius: 0; }
QTabBar::tear { width: 0; border: none; }

QMenuBar { padding: 3px 6px 0 6px; border: none; }
QMenuBar::item { padding: 4px 9px; border-radius: 5px; background: transparent; }
QMenuBar::item:selected { background: $hover; }
QMenu { background: $surface; border: 1px solid $line; padding: 5px; }
QMenu::item { padding: 6px 18px 6px 10px; border-radius: 5px; }
QMenu::item:selected { background: $accent; color: white; }
QMenu::item:disabled { color: $muted; }
QMenu::indicator, QMenu::icon { left: 6px; }
QMenu::separator { height: 1px; background: $line; margin: 5px 6px; }
QToolTip { background: $surface; color: $text; border: 1px solid $line; padding: 4px; }

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: rgba(135, 135, 150, 110); border-radius: 3px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 36px; }
QScrollBar::handle:disabled { background: none; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QSlider::groove { height: 4px; background: $line; border-radius: 2px; }
QSlider::handle { background: $muted; width: 12px; margin: -4px 0; border-radius: 6px; }
QSlider::handle:hover, QSlider::handle:focus { background: $accent; }
"""
