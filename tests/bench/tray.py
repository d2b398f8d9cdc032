"""The tray on a real panel: how soon the approval popup is on screen, and what the tray costs at rest."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
from Xlib import X
from Xlib.display import Display

from assetkeep_shared.operations.importing import AnswerApproval, ListApprovals
from tests.bench.figures import Figure
from tests.harness.assistant import Assistant
from tests.harness.daemon import eventually
from tests.harness.desktop import Desktop

POPUPS = 7
WRITES = 500
IDLE_SECONDS = 30


def run(bench):
    user, pack = bench.scratch / "tray-user", bench.scratch / "tray-pack"
    for folder in (user, pack):
        folder.mkdir()
    (pack / "readme.txt").write_text("A pack.")
    with Desktop(user) as desktop, bench.empty_daemon() as daemon:
        desktop.start_panel()
        desktop.start_notifications()
        daemon.set("mcp.allow_writes", True)
        tray = psutil.Process(desktop.run(sys.executable, "-m", "assetkeep_tray", env=daemon.environment).pid)
        with Assistant(*daemon.serve_mcp()) as assistant:
            # The first also waits for the tray to start.
            times = [_popup_seconds(desktop, daemon, assistant, pack) for _ in range(1 + POPUPS)][1:]
            for number in range(WRITES):
                assistant.call("create_bundle", name=f"Bundle {number}")
        slowest = f"slowest of {POPUPS}: {max(times):.2f} s"
        yield Figure(
            "From import_path to the popup on screen", statistics.median(times), "s", 1, beside=slowest
        )
        time.sleep(2)
        before = _cpu_seconds(tray)
        time.sleep(IDLE_SECONDS)
        yield Figure("The tray's CPU when idle", 100 * (_cpu_seconds(tray) - before) / IDLE_SECONDS, "%", 0.1)
        yield Figure(f"The tray's memory after {WRITES} writes", tray.memory_info().rss / 1e6, "MB", 60)


def _popup_seconds(desktop, daemon, assistant, pack):
    """Until the popup's colour is in the middle of the screen, which is black without it."""
    display = Display(desktop.environment["DISPLAY"])
    screen = display.screen()

    def covered():
        middle = screen.width_in_pixels // 2, screen.height_in_pixels // 2
        return any(screen.root.get_image(*middle, 1, 1, X.ZPixmap, 0xFFFFFF).data)

    eventually(lambda: not covered())
    with ThreadPoolExecutor() as pool:
        started = time.perf_counter()
        pool.submit(assistant.call, "import_path", path=str(pack))
        eventually(covered)
        elapsed = time.perf_counter() - started
        daemon.call(AnswerApproval(id=daemon.call(ListApprovals()).items[0].id, allow=False))
    display.close()
    return elapsed


def _cpu_seconds(process):
    spent = process.cpu_times()
    return spent.user + spent.system
