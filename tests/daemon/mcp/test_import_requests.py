"""An assistant asks to import, and the user answers, or does not."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from assetkeep_shared.operations.importing import AnswerApproval, CancelImport, GetImportStatus, ListApprovals
from assetkeep_shared.operations.organising import ListHistory
from tests.harness.assistant import ToolError
from tests.harness.daemon import eventually
from tests.harness.serving import Serving, many_files

pytestmark = pytest.mark.usefixtures("writes")


@pytest.fixture
def asking(serving):
    """Calls import_path in the background. Gives the call's future and the approval that it raised."""

    def ask(path):
        call = pool.submit(client.call, "import_path", path=str(path))
        [approval] = eventually(lambda: serving.call(ListApprovals()).items)
        return call, approval

    with serving.assistant() as client, ThreadPoolExecutor(1) as pool:
        yield ask


@pytest.fixture
def sounds(corpus):
    return corpus / "kenney-interface-sounds"


def total(assistant):
    return assistant.call("list_assets")["total"]


def test_an_allowed_import_arrives_and_undoes_as_one(serving, assistant, asking, sounds):
    before = total(assistant)
    call, approval = asking(sounds)
    assert (approval.client, approval.path) == ("test assistant", str(sounds))
    assert approval.file_count == sum(file.is_file() for file in sounds.rglob("*"))
    assert total(assistant) == before
    serving.call(AnswerApproval(id=approval.id, allow=True))

    assert call.result()["file_count"] == approval.file_count
    ended = assistant.call("get_import_status", import_id=call.result()["import_id"], wait_seconds=45)
    assert ended["state"] == "done"
    assert assistant.call("search", query="click", bundle_id=ended["root_bundle_id"])["assets"]
    assert serving.call(ListHistory()).items[0].label.startswith(f"MCP: Imported {ended['imported']} assets")
    assistant.call("undo")
    assert total(assistant) == before


def test_a_denied_import_brings_and_tells_nothing(serving, assistant, asking, sounds):
    before = total(assistant)
    call, approval = asking(sounds)
    serving.call(AnswerApproval(id=approval.id, allow=False))
    assert (call.result()["state"], call.result().get("file_count")) == ("denied", None)
    assert total(assistant) == before


def test_switching_writes_off_voids_a_waiting_request(serving, asking, sounds):
    call, _ = asking(sounds)
    serving.set("mcp.allow_writes", False)
    assert call.result()["state"] == "denied"
    assert serving.call(ListApprovals()).items == []


def test_a_request_with_no_answer_is_denied(tmp_path, monkeypatch, sounds):
    monkeypatch.setenv("ASSETKEEP_APPROVAL_SECONDS", "0.3")
    with Serving(tmp_path, writes=True) as serving, serving.assistant() as assistant:
        asked = assistant.call("import_path", path=str(sounds))
        ended = assistant.call("get_import_status", import_id=asked["import_id"], wait_seconds=45)
        assert (ended["state"], total(assistant)) == ("denied", 0)
        assert serving.call(ListApprovals()).items == []


def test_a_path_that_is_not_there_troubles_no_user(serving, assistant, tmp_path):
    for path in (tmp_path / "absent", "relative/folder"):
        with pytest.raises(ToolError):
            assistant.call("import_path", path=str(path))
    assert serving.call(ListApprovals()).items == []


@pytest.fixture(scope="module")
def heap(tmp_path_factory):
    """Enough that its import is still under way a few calls later."""
    folder = tmp_path_factory.mktemp("heap")
    for number in range(40):
        many_files(folder / str(number), 400)
    return folder


def test_a_cancelled_import_keeps_what_had_finished(serving, assistant, asking, heap):
    before = total(assistant)
    call, approval = asking(heap)
    serving.call(AnswerApproval(id=approval.id, allow=True))
    serving.call(CancelImport(import_id=approval.id))
    assert call.result()["state"] == "cancelled"
    assert total(assistant) - before == call.result()["imported"] < 16_000


def test_an_import_outlives_the_mcp_switch(serving, asking, heap):
    call, approval = asking(heap)
    serving.call(AnswerApproval(id=approval.id, allow=True))
    serving.set("mcp.enabled", False)
    assert isinstance(call.exception(), ConnectionError)
    assert serving.call(GetImportStatus(import_id=approval.id, wait_seconds=45)).state == "done"
    serving.set("mcp.enabled", True)
    with serving.assistant() as assistant:
        assert assistant.call("list_assets", name_contains="pebble")["total"] == 16_000
