"""Keeps the icon, the menu, the toasts and the approval popup in step with the daemon.

All of it happens on one event loop, beside the main thread, which belongs to the panel.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVarTuple

from assetkeep_shared import desktop
from assetkeep_shared.ai_clients.connecting import Connector
from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.events import Event, Notice, ShowWindow, State, Stopping
from assetkeep_shared.following import follow
from assetkeep_shared.paths import Home
from assetkeep_shared.text import plain
from assetkeep_tray import menu, wording
from assetkeep_tray.actions import Actions
from assetkeep_tray.panel.panel import Panel
from assetkeep_tray.reviving import Reviver
from assetkeep_tray.set_up import SetUp, SetUpReader
from assetkeep_tray.toasts.announcing import Announcer
from assetkeep_tray.toasts.toast import Action, Toast
from assetkeep_tray.toasts.toaster import Toaster

REDRAW_SECONDS = 0.1
SET_UP_SECONDS = 3

Arguments = TypeVarTuple("Arguments")


class Tray:
    def __init__(self, home: Home, panel: Panel) -> None:
        self._home = home
        self._panel = panel
        self._ended, self._changed, self._set_up_changed = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._toaster = Toaster(self._perform)
        self._actions = Actions(home, self._toaster, self._ended.set)
        self._announcer = Announcer(self._toaster, self._actions)
        self._tasks: set[asyncio.Task[None]] = set()
        self._state: State | None = None
        self._set_up = SetUp()
        self._reviver = Reviver(home, self._changed.set)
        self._asking: tuple[int, asyncio.Task[None]] | None = None

    async def run(self, start_daemon: bool) -> None:
        follow(Client(self._home, "tray"), _from_any_thread(self._receive), _from_any_thread(self._lose))
        if start_daemon:
            self._perform(self._reviver.start)
        for action in (self._keep_drawing, self._keep_reading_set_up, self._toaster.run):
            self._perform(action)
        await self._ended.wait()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _perform(self, action: Action) -> asyncio.Task[None]:
        async def reporting() -> None:
            try:
                await action()
            except AssetkeepError as error:
                self._toaster.show(Toast("failure", "That did not work", plain(str(error))))
            except Exception:
                logging.exception("An action failed")
            self._set_up_changed.set()

        task = asyncio.create_task(reporting())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _receive(self, event: Event) -> None:
        match event:
            case State():
                self._adopt(event)
            case Notice():
                self._announcer.notice(event)
            case ShowWindow():
                desktop.open_window(self._home, event.link)
            case Stopping():
                self._ended.set()

    def _adopt(self, state: State | None) -> None:
        if _credentials(state) != _credentials(self._state):
            self._set_up_changed.set()
        self._state = state
        self._changed.set()
        self._announcer.state(state)
        # One question at a time, the oldest first: the rest wait in the menu.
        approval = min(state.approvals, key=lambda each: each.id, default=None) if state else None
        if self._asking and not (approval and approval.id == self._asking[0]):
            self._asking[1].cancel()
            self._asking = None
        if approval and not self._asking:
            self._asking = approval.id, self._perform(partial(self._actions.ask_approval, approval))

    def _lose(self) -> None:
        self._changed.set()
        if self._state:
            self._adopt(None)
            self._perform(self._reviver.recover)

    async def _keep_drawing(self) -> None:
        click = _from_any_thread(self._perform)
        while await self._changed.wait():
            self._changed.clear()
            if state := self._state:
                items = menu.menu_of(state, self._set_up, self._actions)
                self._panel.show(menu.look_of(state, self._set_up), menu.tooltip_of(state), items, click)
            else:
                items = menu.menu_while_down(self._reviver, self._set_up, self._actions)
                self._panel.show(
                    "working" if self._reviver.starting else "attention", items[0].label, items, click
                )
            await asyncio.sleep(REDRAW_SECONDS)

    async def _keep_reading_set_up(self) -> None:
        reader = SetUpReader(self._home)
        connector: Connector | None = None
        while True:
            if self._set_up_changed.is_set():
                self._set_up_changed.clear()
                with suppress(DaemonNotRunning):
                    connector = await self._actions.connector()
            if (found := reader.read(connector)) != self._set_up:
                self._offer_reconnecting(found)
                self._set_up = found
                self._changed.set()
            with suppress(TimeoutError):
                # Not wait_for, which before Python 3.12 can swallow the cancellation that ends the tray.
                async with asyncio.timeout(SET_UP_SECONDS):
                    await self._set_up_changed.wait()

    def _offer_reconnecting(self, set_up: SetUp) -> None:
        stale = set_up.stale_clients
        if not stale:
            self._toaster.withdraw("stale")
        elif stale != self._set_up.stale_clients:
            title = f"{wording.listed(stale)} can no longer connect"
            buttons: dict[str, Action] = {"Reconnect": partial(self._actions.connect, stale)}
            self._toaster.show(Toast("stale", title, "Assetkeep's token or address has changed.", buttons))


def _credentials(state: State | None) -> object:
    return state and (state.token_revision, state.settings.mcp.port)


def _from_any_thread(callback: Callable[[*Arguments], object]) -> Callable[[*Arguments], None]:
    loop = asyncio.get_running_loop()

    def soon(*arguments: *Arguments) -> None:
        loop.call_soon_threadsafe(callback, *arguments)

    return soon
