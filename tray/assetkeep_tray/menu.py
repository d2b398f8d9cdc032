"""The icon's look, its tooltip and its menu, each a function of the state."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from assetkeep_shared.ai_clients.known import CLIENTS
from assetkeep_shared.events import State
from assetkeep_shared.operations.exporting import CancelExport
from assetkeep_shared.operations.importing import CancelImport
from assetkeep_shared.operations.organising import Redo, Undo
from assetkeep_shared.operations.running import ActivityEntry, RestartMcp, SetSetting, ShowLibrary
from assetkeep_shared.text import counted, plain
from assetkeep_tray import wording
from assetkeep_tray.actions import Actions
from assetkeep_tray.icons import Look
from assetkeep_tray.reviving import Reviver
from assetkeep_tray.set_up import SetUp
from assetkeep_tray.toasts.toast import Action

LINE_LENGTH = 52
ACTIVITY_SHOWN = 10

SWITCHES = {
    "enabled": "MCP server",
    "allow_writes": "Allow write tools",
    "import_without_asking": "Import without asking",
}


@dataclass(frozen=True)
class Item:
    """With neither an action nor children it is a line of text."""

    label: str
    action: Action | None = None
    checked: bool | None = None
    children: Sequence["Item"] = ()
    default: bool = False
    key: str = ""
    """What makes it the same entry from one menu to the next, where its label does not."""


SEPARATOR = Item("")


def look_of(state: State, set_up: SetUp) -> Look:
    status = state.status
    if state.approvals or status.mcp.state == "error" or status.problems or set_up.stale_clients:
        return "attention"
    if status.pending_jobs or state.exports or any(not each.ended for each in state.imports):
        return "working"
    return "on" if status.mcp.state == "running" else "off"


def tooltip_of(state: State) -> str:
    news = wording.asking(state.approvals[0]) if state.approvals else _mcp_line(state)
    return f"Assetkeep: {counted(state.status.assets, 'asset')}\n{news}"


def menu_of(state: State, set_up: SetUp, actions: Actions) -> list[Item]:
    return [
        *_status(state, set_up, actions),
        SEPARATOR,
        *_approvals(state, actions),
        *_transfers(state, actions),
        SEPARATOR,
        Item("Open library", actions.sending(ShowLibrary()), default=True),
        Item("Add a folder…", actions.add_folder),
        SEPARATOR,
        _step("Undo", state.undo_label, actions.sending(Undo())),
        _step("Redo", state.redo_label, actions.sending(Redo())),
        Item("Recent activity", children=_activity(state.activity, actions)),
        SEPARATOR,
        *_switches(state, actions),
        Item("Connect a client", children=list(_clients(set_up, actions))),
        Item(
            "Regenerate token",
            children=[Item("Regenerate, and cut off all clients", actions.regenerate_token)],
        ),
        *_ending(set_up, actions),
    ]


def menu_while_down(reviver: Reviver, set_up: SetUp, actions: Actions) -> list[Item]:
    if reviver.starting:
        return [Item("Assetkeep is starting…"), *_ending(set_up, actions)]
    start = Item("Start Assetkeep", reviver.start, default=True)
    return [Item("Assetkeep is not running"), *_paragraph(reviver.failure), start, *_ending(set_up, actions)]


def _status(state: State, set_up: SetUp, actions: Actions) -> Iterator[Item]:
    status = state.status
    jobs = f", {counted(status.pending_jobs, 'job')} left" if status.pending_jobs else ""
    yield Item(f"Assetkeep: {counted(status.assets, 'asset')}{jobs}", key="summary")
    yield Item(_mcp_line(state))
    yield from _paragraph(status.mcp.error or "")
    if status.mcp.state != "off":
        yield Item("Restart MCP server", actions.sending(RestartMcp()))
    for problem in status.problems:
        yield from _paragraph(problem)
    if stale := set_up.stale_clients:
        names = wording.listed(stale) if len(stale) < 3 else counted(len(stale), "client")
        yield Item(f"Reconnect {names}", partial(actions.connect, stale))


def _mcp_line(state: State) -> str:
    mcp = state.status.mcp
    return {"off": "MCP is off", "running": f"MCP at {mcp.url}", "error": "MCP could not start"}[mcp.state]


def _approvals(state: State, actions: Actions) -> Iterator[Item]:
    for approval in state.approvals:
        details = [
            *_paragraph(wording.middle_cut(approval.path, 200)),
            Item(wording.contents(approval)),
            Item(f"Into: {wording.target(approval)}"),
            SEPARATOR,
            *(Item(label, answer) for label, answer in actions.answers(approval).items()),
        ]
        yield Item(
            wording.asking(approval), children=details, key=f"approval {approval.id} {approval.expires_at}"
        )


def _transfers(state: State, actions: Actions) -> Iterator[Item]:
    for each in state.imports:
        if each.state in ("queued", "running"):
            cancel = Item("Cancel", actions.sending(CancelImport(import_id=each.import_id)))
            label = f"{wording.importing(each)}: {wording.import_progress(each)}"
            yield Item(label, children=[cancel], key=f"import {each.import_id}")
    for export in state.exports:
        if export.export_id:
            cancel = Item("Cancel", actions.sending(CancelExport(export_id=export.export_id)))
            done = f"{export.files_done:,} of {counted(export.files_total, 'file')}"
            label = f"Exporting to “{wording.name_of(export.dest)}”: {done}"
            yield Item(label, children=[cancel], key=f"export {export.export_id}")


def _step(verb: str, label: str | None, action: Action) -> Item:
    return Item(f"{verb} “{plain(label, LINE_LENGTH)}”", action) if label else Item(verb)


def _activity(entries: list[ActivityEntry], actions: Actions) -> list[Item]:
    lines = [
        f"{datetime.fromisoformat(entry.time).astimezone():%H:%M}  {wording.client_name(entry.client)}: "
        + f"{plain(entry.tool, 30)}{'' if entry.ok else ' (refused)'} – {plain(entry.summary, LINE_LENGTH)}"
        for entry in entries[:ACTIVITY_SHOWN]
    ]
    # A line with no action would be greyed, and hard to read.
    items = [Item(line.removesuffix(" – "), actions.sending(ShowLibrary()), key="line") for line in lines]
    return items or [Item("No assistant has called yet")]


def _switches(state: State, actions: Actions) -> Iterator[Item]:
    for name, label in SWITCHES.items():
        on: bool = getattr(state.settings.mcp, name)
        yield Item(label, actions.sending(SetSetting(key=f"mcp.{name}", value=not on)), checked=on)


def _clients(set_up: SetUp, actions: Actions) -> Iterator[Item]:
    for name, client in CLIENTS.items():
        standing = set_up.standings.get(name, "not connected")
        label = client.title + {"connected": " (connected)", "stale": " (out of date)"}.get(standing, "")
        yield Item(label, partial(actions.connect, [client]), key=name)
    yield SEPARATOR
    yield Item("Another client…", actions.show_connection)


def _ending(set_up: SetUp, actions: Actions) -> Iterator[Item]:
    on = set_up.starts_at_login
    yield SEPARATOR
    yield Item("Start at login", partial(actions.start_at_login, not on), checked=on)
    yield Item("Quit Assetkeep", actions.quit)


def _paragraph(text: str) -> list[Item]:
    return [Item(line) for line in textwrap.wrap(plain(text, 300), LINE_LENGTH)]
