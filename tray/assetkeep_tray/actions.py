"""What a click in the menu or on a toast does. An `AssetkeepError` from any of these becomes a toast."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from assetkeep_shared import autostart, desktop
from assetkeep_shared.ai_clients.connecting import Connector
from assetkeep_shared.ai_clients.known import AiClient
from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError, DaemonNotRunning
from assetkeep_shared.operations.base import Model, Operation, Result
from assetkeep_shared.operations.importing import AnswerApproval, Approval, ImportPath
from assetkeep_shared.operations.organising import ListHistory, UndoEntry
from assetkeep_shared.operations.running import GetSettings, GetToken, SetSetting, Stop
from assetkeep_shared.paths import Home
from assetkeep_tray import wording
from assetkeep_tray.popups.running import ask
from assetkeep_tray.toasts.toast import Action, Toast
from assetkeep_tray.toasts.toaster import Toaster

Answer = TypeVar("Answer")


class Actions:
    def __init__(self, home: Home, toaster: Toaster, end_tray: Callable[[], None]) -> None:
        self.import_ids: set[int] = set()
        """The imports that were started from the menu."""
        self._home = home
        self._toaster = toaster
        self._end_tray = end_tray

    async def call(self, request: Operation[Result]) -> Result:
        return await self._with_client(lambda client: client.call(request))

    def sending(self, request: Operation[Model]) -> Action:
        return partial(self.call, request)

    def answers(self, approval: Approval) -> dict[str, Action]:
        return {
            "Allow": self.sending(AnswerApproval(id=approval.id, allow=True)),
            "Deny": self.sending(AnswerApproval(id=approval.id, allow=False)),
        }

    async def connector(self) -> Connector:
        return await self._with_client(Connector.ask)

    async def start_at_login(self, wanted: bool) -> None:
        await asyncio.to_thread(autostart.turn_on if wanted else autostart.turn_off, self._home)

    async def ask_approval(self, approval: Approval) -> None:
        """Cancelling takes the question away."""
        allow = await ask("approval", approval.model_dump())
        if allow is not None:
            await self.call(AnswerApproval(id=approval.id, allow=allow))
            return
        # Qt could not start, so a toast asks instead.
        body = f"{wording.middle_cut(approval.path, 200)}\n{wording.contents(approval)}"
        toast = Toast(
            f"approval {approval.id}", wording.asking(approval), body, self.answers(approval), lasting=True
        )
        self._toaster.show(toast)
        try:
            await asyncio.Future()
        finally:
            self._toaster.withdraw(toast.key)

    async def add_folder(self) -> None:
        folder = await ask("folder", str(Path.home()))
        if folder is None:
            raise AssetkeepError("The folder chooser could not open; `assetkeep doctor` says why.")
        if folder:
            self.import_ids.add((await self.call(ImportPath(path=folder))).import_id)

    async def undo_entries(self, entry_ids: list[int]) -> None:
        standing = {entry.id for entry in (await self.call(ListHistory())).items if not entry.undone}
        if standing.isdisjoint(entry_ids):
            raise AssetkeepError("It has been undone already.")
        for entry_id in reversed(entry_ids):
            if entry_id in standing:
                await self.call(UndoEntry(id=entry_id))

    async def show_folder(self, folder: Path) -> None:
        await asyncio.to_thread(desktop.show_in_file_manager, folder)

    async def connect(self, clients: list[AiClient]) -> None:
        connector = await self.connector()
        for client in clients:
            await asyncio.to_thread(connector.connect, client)
        title = f"Set up {wording.listed(clients)}"
        if (await self.call(GetSettings())).mcp.enabled:
            self._toaster.show(Toast("connected", title, "A client that is open needs restarting."))
        else:
            switch = {"Switch it on": self.sending(SetSetting(key="mcp.enabled", value=True))}
            self._toaster.show(Toast("connected", title, "The MCP server is still off.", switch))

    async def show_connection(self) -> None:
        connector = await self.connector()
        await ask("connection", {"url": connector.url, "token": connector.token})

    async def regenerate_token(self) -> None:
        await self.call(GetToken(regenerate=True))
        self._toaster.show(Toast("token", "There is a new token", "The old one no longer works."))

    async def quit(self) -> None:
        """Without waiting for word from the daemon, which a tray that is still reconnecting would miss."""
        with suppress(DaemonNotRunning):
            await self.call(Stop())
        self._end_tray()

    async def _with_client(self, use: Callable[[Client], Answer]) -> Answer:
        # A connection each, so that Quit or Deny never waits behind a slow call.
        with Client(self._home, "tray") as client:
            return await asyncio.to_thread(use, client)
