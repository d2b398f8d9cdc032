"""A real daemon that is cancelled or killed in the middle of an export, and then asked again."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from assetkeep_shared.client import Client
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.events import Notice, State
from assetkeep_shared.operations.exporting import CancelExport, Export, GetExportStatus
from tests.daemon.export.judges.checker import files_in
from tests.daemon.export.studio import lay_out
from tests.harness.daemon import eventually
from tests.harness.packages import zip_of

FILES = {f"set{number % 40}/{number}.dat": bytes([number % 256]) * 5000 for number in range(6000)}


@pytest.fixture
def request_for_all(daemon, tmp_path):
    kit = lay_out(tmp_path / "kit", {"kit.zip": zip_of(FILES)})
    return Export(
        bundle_ids=[daemon.add(kit / "kit.zip", wait=False).root_bundle_id], dest_dir=str(tmp_path / "game")
    )


def arrived(tmp_path):
    start = len((tmp_path / "game/kit.zip/").as_posix()) + 1
    return {
        path[start:]: data for path, data in files_in(tmp_path / "game").items() if "/.assetkeep-" not in path
    }


def test_a_killed_export_leaves_whole_files_and_a_repeat_adds_the_rest(daemon, request_for_all, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(daemon.call, request_for_all)
        eventually(lambda: next(tmp_path.glob("game/*/*/*.dat"), None))
        daemon.kill()
        assert isinstance(asking.exception(), DaemonNotRunning | None)
    before = arrived(tmp_path)
    assert before.items() <= FILES.items()
    report = daemon.start().call(request_for_all)
    assert len(report.written) == len(FILES) - len(before) and arrived(tmp_path) == FILES


def test_clients_see_an_export_under_way_and_can_cancel_it(daemon, request_for_all, tmp_path):
    with (
        ThreadPoolExecutor(1) as pool,
        closing(Client(daemon.home, "tray")) as tray,
        closing(tray.events()) as events,
    ):
        next(events)
        asking = pool.submit(daemon.call, request_for_all)
        running = next(event.exports[0] for event in events if isinstance(event, State) and event.exports)
        tray.call(CancelExport(export_id=running.export_id))
        report = asking.result()
        assert report == tray.call(GetExportStatus(export_id=running.export_id))
        assert len(arrived(tmp_path)) == len(report.written)
        assert (report.state == "cancelled") == (len(report.written) < len(FILES))

        daemon.call(request_for_all)
        notices = (
            event for event in events if isinstance(event, Notice) and event.text.startswith("Exported")
        )
        assert next(notices).folder == request_for_all.dest_dir
    assert arrived(tmp_path) == FILES
