"""Cards with a row for each choice."""

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from assetkeep_tray.style import label
from assetkeep_tray.window.parts.controls import paragraph
from assetkeep_tray.window.parts.layouts import Growing, column, panel, row


def setting(name: str, about: str | QLabel, *controls: QWidget) -> QFrame:
    explanation = paragraph(about, "muted") if isinstance(about, str) else about
    words = column(paragraph(name), *([explanation] if about else []), gap=2)
    layout = row(Growing(words), 8, *controls, margins=(14, 10, 14, 10))
    return panel(layout)


def ruled(rows: list[QWidget]) -> list[QWidget]:
    return [part for each in rows for part in (panel(row(), "rule"), each)][1:]


def card(*rows: QWidget) -> QFrame:
    return panel(column(*ruled(list(rows)), gap=0), "card")


def heading(text: str) -> QFrame:
    return panel(column(label(text, "heading"), margins=(2, 12, 0, 0)))
