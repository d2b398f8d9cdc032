"""States that a real daemon passes through too quickly, or too seldom, to catch."""

import asyncio
from contextlib import closing

import pytest

from assetkeep_shared.config import Settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import State
from assetkeep_shared.operations.importing import CancelImport, ImportStatus
from assetkeep_shared.operations.running import Status
from assetkeep_tray import menu, reviving, wording
from assetkeep_tray.actions import Actions
from assetkeep_tray.set_up import SetUp
from assetkeep_tray.toasts import announcing, toaster
from assetkeep_tray.toasts.toast import Toast

pytest.importorskip("dbus_fast")

from tests.tray.host import Host


def importing(*imports):
    nothing = {"approvals": [], "exports": [], "activity": [], "undo_label": None, "redo_label": None}
    return State(
        status=Status(), settings=Settings(), imports=imports, revision=1, token_revision=1, **nothing
    )


def running(import_id=7, **figures):
    return ImportStatus(import_id=import_id, state="running", path="/packs/forest", **figures)


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ({"seen": 1200, "file_count": 4000}, "1,200 of 4,000 files"),
        ({"seen": 1}, "1 file so far"),
        ({"seen": 2, "file_count": 3, "package_count": 1}, "2 files so far"),
    ],
)
def test_a_running_import_is_in_the_menu_with_cancel(home, figures, words):
    state = importing(running(**figures))
    items = menu.menu_of(state, SetUp(), Actions(home, None, None))
    [[cancel]] = [item.children for item in items if item.label == f"Importing “forest”: {words}"]
    assert (cancel.label, cancel.action.args) == ("Cancel", (CancelImport(import_id=7),))
    assert menu.look_of(state, SetUp()) == "working"


def test_progress_is_one_toast_that_stays_away_once_dismissed(home, session, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", session.environment["DBUS_SESSION_BUS_ADDRESS"])
    monkeypatch.setattr(announcing, "QUICK_IMPORT_SECONDS", 0)
    monkeypatch.setattr(toaster, "PAUSE_SECONDS", 0)

    async def play(host):
        toasts = toaster.Toaster(None)
        announcer, task = (
            announcing.Announcer(toasts, Actions(home, toasts, None)),
            asyncio.create_task(toasts.run()),
        )

        async def shown_for(*imports):
            announcer.state(importing(*imports))
            await asyncio.sleep(0.01)
            toasts.show(Toast("marker", "That was all"))
            host.dismiss(await asyncio.to_thread(host.toast, "That was all"))
            await asyncio.sleep(0.1)
            return [(each.id, each.body) for each in host.toasts.values()]

        the_users_own = running(8, seen=5)
        assert await shown_for(running(seen=1, file_count=4), the_users_own) == [(1, "1 of 4 files")]
        assert await shown_for(running(seen=2, file_count=4), the_users_own) == [(1, "2 of 4 files")]
        host.dismiss(host.toasts[1])
        await shown_for(running(seen=2, file_count=4))
        assert await shown_for(running(seen=3, file_count=4)) == []
        assert len(await shown_for(running(9, seen=3, file_count=4))) == 1
        assert await shown_for() == []
        task.cancel()

    with closing(Host(session)) as host:
        asyncio.run(play(host))


def test_a_daemon_that_keeps_crashing_is_given_up_on(home, monkeypatch):
    starts = []
    home.address_file.write_text('{"address": "/nowhere", "key": ""}')
    monkeypatch.setattr(reviving, "ensure_daemon", starts.append)
    monkeypatch.setattr(reviving, "GRACE_SECONDS", 0)
    monkeypatch.setattr(reviving, "SLOWEST_RETRY_SECONDS", 0)
    reviver = reviving.Reviver(home, lambda: None)
    for _ in range(reviving.MOST_RESTARTS):
        asyncio.run(reviver.recover())
    with pytest.raises(AssetkeepError, match="keeps crashing"):
        asyncio.run(reviver.recover())
    assert len(starts) == reviving.MOST_RESTARTS


def test_a_long_path_keeps_both_ends_and_no_control_character():
    shown = wording.middle_cut("/home/\u202e\n" + "deep/" * 100 + ".ssh", 40)
    assert (shown[:8], shown[-5:], len(shown)) == ("/home/  ", "/.ssh", 40)
