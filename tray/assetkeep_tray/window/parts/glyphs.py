"""Line icons, drawn on a square of 24 units in whatever colour and at whatever density is asked for."""

from functools import cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer


def _ring(x: float, y: float, radius: float) -> str:
    return f"M{x - radius} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0"


_FRAME = "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z"
_FOLDER = "M3 7a2 2 0 0 1 2-2h4.2l2 2.5H19a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z"
_SHEET = "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5"
_TAG = "M4 4h7.5l9 9-7.5 7.5-9-9z"

_PATHS = {
    "all": "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
    "untagged": f"{_TAG}M9.5 12.2h5",
    "tag": f"{_TAG}M8.5 8.5h.01",
    "bundle": _FOLDER,
    "package": "M3.5 5h17v4h-17zM5 9v10h14V9M10 13h4",
    "project": "M6 21V4M6 5h13l-3 4 3 4H6",
    "category": "M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5",
    "model": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    "texture": f"{_FRAME}M4 12h16M12 4v16",
    "sprite": f"{_FRAME}M4 17l5-5 8 8{_ring(15, 9, 1.2)}",
    "audio": "M4 10.5v3M8 7v10M12 4v16M16 8v8M20 10.5v3",
    "material": f"{_ring(12, 12, 8.5)}M7.5 11A4.5 4.5 0 0 1 11 7.5",
    "scene": f"M3 19l6-10 4.5 7 2.5-3.5 5 6.5z{_ring(17, 6, 1.8)}",
    "font": "M5 20l7-16 7 16M7.7 14h8.6",
    "video": f"{_FRAME}M10 9l5 3-5 3z",
    "document": f"{_SHEET}M9 13h6M9 17h4",
    "script": "M8 8l-4.5 4L8 16M16 8l4.5 4-4.5 4M13.5 5l-3 14",
    "other": _SHEET,
    "search": f"{_ring(10.5, 10.5, 6.5)}M15.5 15.5L20 20",
    "similar": f"{_ring(9, 12, 6)}{_ring(15, 12, 6)}",
    "add": "M12 5v14M5 12h14",
    "add folder": f"{_FOLDER}M12 10.7v5M9.5 13.2h5",
    "close": "M6.5 6.5l11 11M17.5 6.5l-11 11",
    "closed": "M9.5 6.5L15 12l-5.5 5.5",
    "open": "M6.5 9.5L12 15l5.5-5.5",
    "undo": "M8 5L4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H9",
    "redo": "M16 5l4 4-4 4M20 9H9.5a5 5 0 0 0 0 10H15",
    "history": f"{_ring(12, 12, 8.5)}M12 7.5V12l3 2",
    "settings": f"M4 7.5h8M17 7.5h3M4 16.5h3M12 16.5h8{_ring(14.5, 7.5, 2.5)}{_ring(9.5, 16.5, 2.5)}",
    "plug": "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
    "play": "M8 5l11 7-11 7z",
    "stop": "M6.5 6.5h11v11h-11z",
    "link": "M9 16.5H7.5a4.5 4.5 0 0 1 0-9H9M15 7.5h1.5a4.5 4.5 0 0 1 0 9H15M8.5 12h7",
    "warning": "M12 4l9 15.5H3zM12 10v4M12 16.8h.01",
    "offline": "M4 13l2.5-7.5h11L20 13v5.5H4zM4 13h16M16.5 15.8h.01",
    "done": "M5 12.5l4.5 4.5L19 7.5",
}


def draw_glyph(painter: QPainter, name: str, colour: str, within: QRect, side: int = 16) -> None:
    left, top = within.x() + (within.width() - side) // 2, within.y() + (within.height() - side) // 2
    painter.drawPixmap(left, top, _glyph(name, colour, side, painter.device().devicePixelRatioF()))


@cache
def _glyph(name: str, colour: str, side: int, density: float) -> QPixmap:
    drawing = (
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" stroke="{colour}" '
        f'stroke-width="{1.9 if side <= 24 else 1.2}" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(round(side * density), round(side * density))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    pixmap.setDevicePixelRatio(density)
    return pixmap
