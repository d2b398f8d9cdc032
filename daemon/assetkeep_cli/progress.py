"""Sitting through long work: a progress bar, and Ctrl+C as a request to cancel."""

import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import click

from assetkeep_shared.text import plain

POLL_SECONDS = 0.1

_BAR_WIDTH = 24
_SHUTTLE = "####"


class ProgressBar:
    """Drawn only on a terminal, and wiped at the end."""

    def __init__(self) -> None:
        self._frame = 0

    def show(self, text: str, done: int = 0, total: int | None = None) -> None:
        if total:
            bar = "#" * (_BAR_WIDTH * min(done, total) // total)
        else:
            room = _BAR_WIDTH - len(_SHUTTLE)
            bar = "-" * (room - abs(self._frame % (2 * room) - room)) + _SHUTTLE
        self._frame += 1
        self._draw(f"[{bar:-<{_BAR_WIDTH}}] {plain(text)}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def _draw(self, line: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", nl=False, err=True)


@contextmanager
def interruption() -> Iterator[threading.Event]:
    """The first Ctrl+C sets the event. A second one ends the command as usual."""
    pressed = threading.Event()

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
