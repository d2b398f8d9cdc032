"""What the tray and the window are told."""

import pytest

from assetkeep_shared.client import Client
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.operations.browsing import OpenInApp
from assetkeep_shared.operations.exporting import Export
from assetkeep_shared.operations.organising import AddTag, Undo, UndoEntry
from assetkeep_shared.operations.running import GetToken, ShowLibrary, Stop
from tests.harness.library import ASSISTANT, write


def listen(library, role="tray"):
    events = library.library.subscribe(role, is_heard=lambda: True)
    assert next(events).kind == "state"
    return events


def coming(events, kind, suits=lambda _: True):
    return next(event for event in events if event.kind == kind and suits(event))


def test_an_edit_is_announced_with_the_entry_that_takes_it_back(library, kit):
    events = listen(library)
    tag = AddTag(tag="grey", asset_ids=[library.named("rock.obj").id])
    library.call(tag, ASSISTANT)
    library.call(tag, ASSISTANT)
    edit = coming(events, "notice")
    assert (edit.text, edit.client, edit.by_assistant) == ("Tagged 1 asset 'grey'", ASSISTANT.client, True)
    library.call(UndoEntry(id=edit.entry_id))
    undo = coming(events, "notice")
    assert (undo.topic, undo.text, undo.by_assistant) == ("undo", "Undid: Tagged 1 asset 'grey'", False)


def test_imports_and_exports_are_announced(library, tmp_path):
    events = listen(library)
    library.add(write(tmp_path / "pack", ["a.txt"]))
    imported = coming(events, "notice")
    assert (imported.topic, imported.text) == ("import", "Imported 1 asset from 'pack'")
    report = library.call(Export(asset_ids=[library.named("a.txt").id], dest_dir=str(tmp_path / "game")))
    exported = coming(events, "notice")
    assert (exported.topic, exported.folder, exported.entry_id) == ("export", report.dest, None)
    library.call(UndoEntry(id=imported.entry_id))
    assert not library.assets()


def test_the_state_follows_settings_the_token_and_the_history(library, kit):
    events = listen(library)
    library.set("mcp.import_without_asking", True)
    before = coming(events, "state", lambda state: state.settings.mcp.import_without_asking)
    library.call(GetToken(regenerate=True))
    coming(events, "state", lambda state: state.token_revision != before.token_revision)
    library.call(Undo())
    after = coming(events, "state", lambda state: state.redo_label)
    assert (after.undo_label, after.redo_label, after.status.assets) == (None, before.undo_label, 0)
    assert after.revision != before.revision


def test_a_link_goes_to_the_window_or_else_to_the_tray(library, kit):
    rock, moss = library.named("rock.obj").link, library.named("moss.png").link
    tray = listen(library)
    assert not library.call(ShowLibrary(link=moss, only_if_open=True)).was_open
    library.call(OpenInApp(link=rock), ASSISTANT)
    assert coming(tray, "show").link == rock
    window = listen(library, "window")
    assert library.call(ShowLibrary(link=moss)).was_open
    assert coming(window, "show").link == moss
    library.stop()
    assert "show" not in [event.kind for event in tray]


@pytest.mark.parametrize("asked", [True, False])
def test_a_stop_can_be_told_from_a_crash(daemon, asked):
    events, heard = Client(daemon.home, "tray").events(), []
    next(events)
    daemon.call(Stop()) if asked else daemon.kill()
    with pytest.raises(DaemonNotRunning):
        heard.extend(event.kind for event in events)
    assert ("stopping" in heard) == asked
    daemon.process.wait()
