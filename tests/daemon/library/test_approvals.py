"""Imports that wait for an answer, for their turn, or are stopped on the way."""

import os
import threading
from contextlib import suppress

import pytest

from assetkeep_daemon.ingest import admission, scan
from assetkeep_daemon.library import importing
from assetkeep_daemon.library.approvals import MOST_WAITING
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.importing import (
    AnswerApproval,
    CancelImport,
    GetImportStatus,
    ImportPath,
    ListApprovals,
)
from assetkeep_shared.operations.organising import CreateBundle, Redo, Undo
from assetkeep_shared.operations.running import CheckHealth
from tests.harness.daemon import eventually
from tests.harness.library import ASSISTANT, write
from tests.harness.packages import zip_of


@pytest.fixture
def ask(library, tmp_path, monkeypatch):
    """Asks, as an assistant that does not wait for the answer, to import a new folder."""
    monkeypatch.setattr(importing, "LONGEST_WAIT", 0)
    library.set("mcp.allow_writes", True)

    def ask(name, into=None):
        folder = write(tmp_path / name, {"a.txt": "12345", "b.zip": zip_of({"c.txt": b"c"})})
        return library.call(ImportPath(path=str(folder), target_bundle_id=into), ASSISTANT)

    return ask


@pytest.fixture
def halfway(library, tmp_path, monkeypatch):
    """An import that has stored its first assets, and lists no more folders until the event is set."""
    folder = write(tmp_path / "heap", [f"{pile}/{one}.txt" for pile in range(30) for one in range(2)])
    resume, paused, scandir = threading.Event(), threading.Event(), os.scandir

    def pausing(path):
        if threading.current_thread().name == "imports" and not resume.is_set() and library.labels():
            paused.set()
            resume.wait()
        return scandir(path)

    monkeypatch.setattr(scan, "FILES_A_COMMIT", 10)
    monkeypatch.setattr(os, "scandir", pausing)
    status = library.call(ImportPath(path=str(folder)))
    eventually(paused.is_set)
    yield status.import_id, resume
    resume.set()


def waiting(library):
    return library.call(ListApprovals()).items


def outcome(library, import_id):
    return library.call(GetImportStatus(import_id=import_id, wait_seconds=45))


def test_the_user_is_told_the_size_and_the_assistant_is_not(library, ask, tmp_path):
    status = ask("pack", into=library.call(CreateBundle(name="Inbox")).id)
    assert (status.state, status.file_count, status.package_count) == ("awaiting_approval", None, None)
    assert "not answered yet" in status.message
    [approval] = waiting(library)
    assert (approval.file_count, approval.package_count, approval.target_bundle) == (2, 1, "Inbox")
    assert approval.total_size == 5 + (tmp_path / "pack/b.zip").stat().st_size
    library.call(AnswerApproval(id=approval.id, allow=True))
    done = outcome(library, status.import_id)
    assert (done.state, done.file_count, done.message) == ("done", 2, None)
    assert done.root_bundle_id == library.tree()["Inbox/pack"].id


def test_the_first_answer_stands(library, ask):
    import_id = ask("pack").import_id
    library.call(AnswerApproval(id=import_id, allow=False))
    with pytest.raises(AssetkeepError, match="is waiting"):
        library.call(AnswerApproval(id=import_id, allow=True))
    assert (outcome(library, import_id).state, library.assets()) == ("denied", [])


def test_a_flood_of_requests_raises_few_questions(library, ask):
    assert len({ask("same").import_id for _ in range(5)}) == 1
    for number in range(20):
        with suppress(AssetkeepError):
            ask(f"pack {number}")
    assert len(waiting(library)) == MOST_WAITING
    with pytest.raises(AssetkeepError, match="already wait"):
        ask("one more")
    library.call(AnswerApproval(id=waiting(library)[0].id, allow=False))
    assert ask("one more").state == "awaiting_approval"


def test_a_path_that_cannot_be_counted_keeps_no_place(library, ask, monkeypatch):
    def vanished(path, _):
        raise FileNotFoundError(2, "No such file or directory", path)

    with monkeypatch.context() as patch:
        patch.setattr(admission, "count", vanished)
        for number in range(MOST_WAITING):
            with pytest.raises(AssetkeepError, match="No such file"):
                ask(f"pack {number}")
    assert ask("next").state == "awaiting_approval"


def test_a_restart_denies_what_was_not_answered(library, ask):
    import_id = ask("pack").import_id
    library.restart()
    assert (waiting(library), outcome(library, import_id).state) == ([], "denied")


def test_with_the_user_s_leave_nothing_is_asked(library, ask):
    library.set("mcp.import_without_asking", True)
    assert outcome(library, ask("pack").import_id).state == "done"
    assert library.labels() == ["MCP: Imported 2 assets"]


def test_a_target_that_goes_while_the_user_decides_hides_no_asset(library, ask):
    import_id = ask("pack", into=library.call(CreateBundle(name="Inbox")).id).import_id
    library.call(Undo())
    library.call(AnswerApproval(id=import_id, allow=True))
    assert outcome(library, import_id).state == "done"
    assert library.tree()["pack"].total_asset_count == len(library.assets()) == 2


def test_an_import_undone_in_mid_run_stops_and_can_be_redone(library, halfway):
    import_id, resume = halfway
    stored = library.assets()
    library.call(Undo())
    resume.set()
    assert outcome(library, import_id).state == "cancelled"
    library.wait()
    assert (library.assets(), library.tree()) == ([], {})
    library.call(Redo())
    assert stored and all(asset in library.assets() for asset in stored)
    assert not library.call(CheckHealth()).problems


def test_an_import_cancelled_in_mid_run_keeps_its_part_as_one_entry(library, halfway):
    import_id, resume = halfway
    threading.Timer(0.2, resume.set).start()
    library.call(CancelImport(import_id=import_id))
    status = outcome(library, import_id)
    library.wait()
    assert status.state == "cancelled"
    assert 0 < status.imported == len(library.assets()) < 60
    assert library.labels() == [f"Imported {status.imported} assets"]


def test_imports_queue_and_one_that_is_cancelled_there_never_runs(library, halfway, tmp_path):
    second, third = (
        library.call(ImportPath(path=str(write(tmp_path / name, ["a.txt"])))) for name in ("second", "third")
    )
    assert (second.state, third.state) == ("queued", "queued")
    library.call(CancelImport(import_id=second.import_id))
    halfway[1].set()
    assert [outcome(library, one.import_id).state for one in (second, third)] == ["cancelled", "done"]
    assert [name for name in library.tree() if "/" not in name] == ["heap", "third"]
