"""Starts the window as its own command does, then types and scrolls in it and prints the times as JSON."""

import json
import os
import random
import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from assetkeep_tray.window import __main__ as command

FRAMES = 1500
LAUNCHED, QUERIES = json.loads(os.environ["PROBE"])


def wait_for(signal, condition):
    """Returns once the condition holds and what follows from it has been drawn."""
    loop = QEventLoop()
    signal.connect(loop.quit)
    while not condition():
        loop.exec()
    signal.disconnect(loop.quit)
    QApplication.processEvents()


def first_thumbnails(window):
    grid, results = window.grid, window.context.results

    def drawn():
        known = (grid.thumbnails.get(hit.id) for _, hit in results.held())
        return any(thumbnail and thumbnail.image for thumbnail in known)

    wait_for(grid.thumbnails.changed, drawn)
    return time.time() - LAUNCHED


def keys(window):
    from PySide6.QtTest import QTest

    results, field = window.context.results, window.toolbar.search
    for query in [*QUERIES, " "]:
        field.selectAll()
        for character in query.encode("ascii", "ignore").decode():
            started = time.perf_counter()
            QTest.keyClicks(field, character)
            wait_for(results.changed, lambda: results.shown == results.view)
            yield (time.perf_counter() - started) * 1000


def turns(window):
    """Each frame of a fast scroll, as its length and the work in it. Every 50th leaps far off."""
    bar, chance, loop = window.grid.verticalScrollBar(), random.Random(0), QEventLoop()
    ticker = QTimer(interval=8)
    ticker.timeout.connect(loop.quit)
    ticker.start()
    for frame in range(FRAMES):
        started, spent = time.perf_counter(), time.thread_time()
        bar.setValue(bar.value() + 60 if frame % 50 else chance.randint(0, bar.maximum()))
        loop.exec()
        yield (time.perf_counter() - started) * 1000, (time.thread_time() - spent) * 1000


def measure():
    [window] = [one for one in QApplication.topLevelWidgets() if hasattr(one, "grid")]
    taken = {"launch": first_thumbnails(window)}
    if QUERIES:
        window.showMaximized()
        taken |= {"keys": list(keys(window)), "turns": list(turns(window))}
    with open("/proc/self/status") as status:
        taken["memory"] = (
            next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
        )
    print(json.dumps(taken), flush=True)
    os._exit(0)


QApplication.exec = staticmethod(measure)
command.main()
