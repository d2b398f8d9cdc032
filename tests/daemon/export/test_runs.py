"""Progress, cancelling and taking turns, with real threads and files."""

import threading

import pytest

from assetkeep_daemon.export.exporter import carry_out
from assetkeep_daemon.export.plan import Copy, Plan
from assetkeep_daemon.export.runs import Runs
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.sources.naming import library_path
from tests.daemon.export.studio import lay_out, names_in, reasons


@pytest.fixture
def runs():
    started = Runs(lambda: None)
    yield started
    started.close()


@pytest.fixture
def plan(tmp_path):
    """Three files, of which each needs the one before."""
    kit, game = (library_path(tmp_path / name) for name in ("kit", "game"))
    lay_out(tmp_path / "kit", {name: name.encode() for name in "abc"})
    copies = []
    for number, name in enumerate("abc"):
        copies.append(
            Copy(LibraryFile(number, f"{kit}/{name}", 1, 0, kit), f"{game}/{name}", needs=copies[-1:])
        )
    return Plan(game, copies)


def test_a_long_export_reports_progress_and_a_cancel_keeps_whole_files(runs, plan, tmp_path):
    reached = threading.Event()

    def job(run):
        def slowly(done):
            runs.advance(run, done)
            reached.set()
            run.stop.wait()

        run.total = 3
        return carry_out(plan, False, run.stop, slowly)

    run = runs.start(plan.dest, plan.dest, False, job)
    reached.wait()
    progress = runs.wait(run, 0)
    assert (progress.state, progress.files_done, progress.files_total) == ("running", 1, 3)
    assert runs.running() == [progress]

    behind = runs.start(
        f"{plan.dest}/art", plan.dest, False, lambda _: pytest.fail("It did not wait its turn")
    )
    behind.stop.set()
    assert runs.wait(behind, 60).state == "cancelled"

    runs.find(progress.export_id).stop.set()
    report = runs.wait(runs.find(progress.export_id), 60)
    assert (report.state, len(report.written), names_in(tmp_path / "game")) == ("cancelled", 1, ["a"])
    assert runs.running() == []


@pytest.mark.parametrize(
    ("content", "outcome", "names"), [(b"a", "identical", "abc"), (b"!", "name_taken", "a")]
)
def test_a_file_that_appears_after_planning_is_kept_and_never_bound_to(
    plan, tmp_path, content, outcome, names
):
    game = lay_out(tmp_path / "game", {"a": content})
    report = carry_out(plan, False, threading.Event(), lambda _: None)
    assert (reasons(report.skipped), (game / "a").read_bytes()) == ({"a": outcome}, content)
    assert names_in(game) == list(names) and len(report.failed) == 3 - len(names)
