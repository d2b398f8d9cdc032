"""The daemon itself: its state, settings, token and backups."""

from typing import Literal

from pydantic import Field

from assetkeep_shared.config import Settings
from assetkeep_shared.operations.base import Done, Model, Operation


class McpStatus(Model):
    state: Literal["off", "running", "error"] = "off"
    url: str | None = None
    error: str | None = None


class ModelStatus(Model):
    """Where a search model stands. `detail` says why it is not ready."""

    state: Literal["off", "downloading", "loading", "ready", "unavailable"] = "off"
    detail: str | None = None


class Status(Model):
    running: bool = False
    pid: int | None = None
    version: str | None = None
    assets: int = 0
    pending_jobs: int = 0
    semantic: ModelStatus = ModelStatus()
    appearance: ModelStatus = ModelStatus()
    mcp: McpStatus = McpStatus()
    problems: list[str] = []
    """What needs the user's attention, a sentence each."""


class GetStatus(Operation[Status]):
    """How the daemon is doing."""


class Wait(Operation[Status]):
    """Return when no background work is left, or when the time is up."""

    seconds: float = Field(ge=0, le=3600)


class Stop(Operation[Done]):
    """End the daemon, and with it the tray and the window."""

    back_up: bool = True


class GetSettings(Operation[Settings]):
    """The settings in force."""


class SetSetting(Operation[Status]):
    """Change one setting in the config file. It is in force when this returns."""

    key: str
    value: bool | int | str


class RestartMcp(Operation[Status]):
    """Stop the MCP endpoint and start it again."""


class Token(Model):
    token: str


class GetToken(Operation[Token]):
    """The MCP token. Regenerating it cuts every live connection."""

    regenerate: bool = False


class ActivityEntry(Model):
    time: str
    client: str
    tool: str
    ok: bool
    summary: str


class Activity(Model):
    items: list[ActivityEntry]


class ListActivity(Operation[Activity]):
    """What assistants asked for, refused calls too, newest first."""

    limit: int = Field(1000, ge=1, le=1000)


class BackupFile(Model):
    path: str


class Backup(Operation[BackupFile]):
    """Save a copy of the library, among the backups or at an absolute path."""

    path: str | None = None


class Health(Model):
    problems: list[str]
    missing_tools: dict[str, str]
    """Each outside program that was not found, with what it is needed for."""


class CheckHealth(Operation[Health]):
    """Check the library's integrity, and that search agrees with it."""


class Shown(Model):
    was_open: bool


class ShowLibrary(Operation[Shown]):
    """Raise the library window, opening it if need be."""

    link: str | None = None
    only_if_open: bool = False
