"""The daemon's own state, settings, token, backups and window."""

import os
import time
from functools import partial
from pathlib import Path

from assetkeep_daemon.formats import ffmpeg
from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.library.showing import known_asset, known_bundle, known_project
from assetkeep_daemon.sources.packages import missing_tools
from assetkeep_daemon.store import backups, history
from assetkeep_shared import __version__
from assetkeep_shared.config import Settings
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import ShowWindow, State, Stopping
from assetkeep_shared.links import Link
from assetkeep_shared.operations.base import Done
from assetkeep_shared.operations.browsing import OpenInApp
from assetkeep_shared.operations.running import (
    Activity,
    Backup,
    BackupFile,
    CheckHealth,
    GetSettings,
    GetStatus,
    GetToken,
    Health,
    ListActivity,
    RestartMcp,
    SetSetting,
    ShowLibrary,
    Shown,
    Status,
    Stop,
    Token,
    Wait,
)

_ACTIVITY_IN_STATE = 20


def status(context: Context) -> Status:
    return Status(
        running=True,
        pid=os.getpid(),
        version=__version__,
        assets=context.search.asset_count,
        pending_jobs=_pending(context),
        semantic=context.search.semantic_status,
        appearance=context.search.appearance_status,
        mcp=context.switches.mcp,
        problems=_problems(context),
    )


def state(context: Context) -> State:
    with context.store.reading() as queries:
        to_undo, to_redo = history.to_undo(queries), history.to_redo(queries)
    return State(
        status=status(context),
        settings=context.switches.settings,
        approvals=context.imports.desk.waiting,
        imports=context.imports.under_way,
        exports=context.exports.running(),
        undo_label=to_undo and to_undo.label,
        redo_label=to_redo and to_redo.label,
        activity=context.activity.newest(_ACTIVITY_IN_STATE),
        revision=context.store.commits,
        token_revision=context.switches.token_revision,
    )


@handles
def get_status(context: Context, request: GetStatus) -> Status:
    context.switches.reload()
    return status(context)


@handles
def wait(context: Context, request: Wait) -> Status:
    deadline = time.monotonic() + request.seconds
    while (current := status(context)).pending_jobs and time.monotonic() < deadline:
        if context.stop_wanted.wait(0.05):
            break
    return current


@handles
def stop(context: Context, request: Stop) -> Done:
    if not request.back_up:
        context.upkeep.skip_last_backup()
    context.events.publish(Stopping())
    context.stop_wanted.set()
    return Done()


@handles
def get_settings(context: Context, request: GetSettings) -> Settings:
    context.switches.reload()
    return context.switches.settings


@handles
def set_setting(context: Context, request: SetSetting) -> Status:
    context.switches.change(request.key, request.value)
    return status(context)


@handles
def restart_mcp(context: Context, request: RestartMcp) -> Status:
    context.switches.restart_mcp()
    return status(context)


@handles
def get_token(context: Context, request: GetToken) -> Token:
    return Token(token=context.switches.token(request.regenerate))


@handles
def list_activity(context: Context, request: ListActivity) -> Activity:
    return Activity(items=context.activity.newest(request.limit))


@handles
def backup(context: Context, request: Backup) -> BackupFile:
    path = Path(request.path) if request.path else backups.new_path(context.home, "manual")
    if not path.is_absolute() or path.exists():
        raise AssetkeepError(f"{path} is taken or is not absolute; give the whole path of a new file.")
    return BackupFile(path=str(backups.save_copy(context.store.library, path)))


@handles
def check_health(context: Context, request: CheckHealth) -> Health:
    disagreements = context.search.disagreements() if context.upkeep.library_is_sound() else []
    no_ffmpeg = {} if ffmpeg.is_installed() else {"ffmpeg": "previews of video"}
    return Health(problems=_problems(context) + disagreements, missing_tools=missing_tools() | no_ffmpeg)


@handles
def open_in_app(context: Context, request: OpenInApp) -> Done:
    show_library(context, ShowLibrary(link=request.link))
    return Done()


@handles
def show_library(context: Context, request: ShowLibrary) -> Shown:
    from assetkeep_shared.desktop import open_window_and_wait

    link = None
    if request.link is not None:
        kind, item_id = parsed = Link.parse(request.link)
        with context.store.reading() as queries:
            {"asset": known_asset, "bundle": known_bundle, "project": known_project}[kind](queries, item_id)
        link = str(parsed)
    ask = partial(context.events.publish, ShowWindow(link=link))
    was_open = ask("window")
    # The tray is asked before the daemon tries for itself, as a daemon that a service started has no display.
    if not (was_open or request.only_if_open or ask("tray")):
        open_window_and_wait(context.home, link, is_open=partial(ask, "window"))
    return Shown(was_open=was_open)


def _pending(context: Context) -> int:
    """Counted in the order in which work is handed on, so that none slips between two counts."""
    return len(context.imports.under_way) + context.ingest.pending + context.search.pending


def _problems(context: Context) -> list[str]:
    found = context.switches.problem, context.ingest.watcher.problem
    return [*context.upkeep.problems, *filter(None, found)]
