"""Importing, approvals, and the imported folders."""

import os
import time

from assetkeep_daemon.ingest import admission
from assetkeep_daemon.ingest.identity import share_found
from assetkeep_daemon.library.arranging import open_bundle
from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.sources.naming import disk_path, is_within, library_path, shown_path
from assetkeep_daemon.store import bundles, folders, history, records
from assetkeep_daemon.store.database import Queries
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.base import Done
from assetkeep_shared.operations.importing import (
    AnswerApproval,
    Approvals,
    CancelImport,
    GetImportStatus,
    ImportPath,
    ImportStatus,
    ListApprovals,
    ListRoots,
    Relink,
    Root,
    Roots,
)
from assetkeep_shared.operations.organising import Edited
from assetkeep_shared.text import plain

LONGEST_WAIT = 44
"""Clients give up on a call after 60 seconds."""

_ASIDE = "aside"
"""No path on any system, as those are absolute."""


@handles
def import_path(context: Context, request: ImportPath) -> ImportStatus:
    started = time.monotonic()
    with context.store.reading() as queries:
        target = open_bundle(queries, request.target_bundle_id)
    import_id = context.imports.request(request.path, target, context.actor)
    patience = LONGEST_WAIT - (time.monotonic() - started) if context.actor.is_assistant else 0
    return _explained(context.imports.status(import_id, patience))


@handles
def get_import_status(context: Context, request: GetImportStatus) -> ImportStatus:
    return _explained(context.imports.status(request.import_id, request.wait_seconds))


@handles
def cancel_import(context: Context, request: CancelImport) -> Done:
    context.imports.cancel(request.import_id)
    return Done()


@handles
def list_approvals(context: Context, request: ListApprovals) -> Approvals:
    return Approvals(items=context.imports.desk.waiting)


@handles
def answer_approval(context: Context, request: AnswerApproval) -> Done:
    context.imports.desk.answer(request.id, request.allow)
    return Done()


@handles
def list_roots(context: Context, request: ListRoots) -> Roots:
    with context.store.reading() as queries:
        roots = [root for root in folders.roots(queries) if not _is_removed(queries, root)]
    unwatched = context.ingest.watcher.unwatched
    return Roots(
        items=[
            Root(
                path=shown_path(root.path),
                bundle_id=root.bundle_id,
                offline=root.offline or root.missing,
                watching="rescans" if any(is_within(path, root.path) for path in unwatched) else "events",
            )
            for root in roots
        ]
    )


@handles
def relink(context: Context, request: Relink) -> Edited:
    """Like watching, it records where files are, and so makes no undo entry: relinking back reverses it."""
    new_path = admission.admit(request.new_path, context.ingest.own_folders, for_assistant=False)
    old_path = library_path(os.path.realpath(disk_path(library_path(request.old_path))))
    summary = f"Relinked {shown_path(old_path)} to {shown_path(new_path)}"
    with context.ingest.watcher.paused(), context.store.writing() as transaction:
        folder = _relinkable(transaction, old_path, new_path)
        parent = folders.at(transaction, folders.parent_path(new_path))
        # Records are never deleted, so those of an import that was taken back change places with these.
        if discarded := folders.at(transaction, new_path):
            folders.move(transaction, discarded, _ASIDE, None)
        folders.relocate(transaction, folder, new_path, parent if parent and parent.takes_new_files else None)
        if discarded:
            folders.move(transaction, discarded, old_path, None)
        history.audit(transaction, context.actor.client, summary)
    context.ingest.watcher.rescan_now(new_path)
    return Edited(summary=summary, changed=1)


def _is_removed(queries: Queries, root: Folder) -> bool:
    """Its bundle is gone, and none of its files lives on in another."""
    return not (bundles.by_id(queries, [root.bundle_id or 0]) or records.files_beneath(queries, root.path))


def _explained(status: ImportStatus) -> ImportStatus:
    if status.state == "awaiting_approval":
        status.message = "The user has not answered yet; tell them that Assetkeep is asking them."
    return status


def _relinkable(transaction: Transaction, old_path: str, new_path: str) -> Folder:
    old, new = plain(shown_path(old_path)), plain(shown_path(new_path))
    folder = folders.at(transaction, old_path)
    if folder is None or folder.in_package:
        raise AssetkeepError(f"{old} is not an imported folder; give the path that the library shows.")
    if known := folders.beneath(transaction, new_path):
        apart = not (is_within(old_path, new_path) or is_within(new_path, old_path))
        if not (apart and known[0].path == new_path) or records.files_beneath(transaction, new_path):
            raise AssetkeepError(
                f"{new} is in the library already; undo that import or remove its bundle, then relink."
            )
    if not os.path.isdir(disk_path(new_path)) or share_found(transaction, old_path, new_path) == 0:
        raise AssetkeepError(
            f"None of the files of {old} are in {new}; choose the folder that it has moved to."
        )
    return folder
