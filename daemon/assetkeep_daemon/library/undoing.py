"""Undo, redo and the record of who did what."""

from collections.abc import Callable

from assetkeep_daemon.library.context import Context, handles
from assetkeep_daemon.store import folders, history
from assetkeep_daemon.store.history import Entangled, Entry
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import Notice
from assetkeep_shared.operations.organising import (
    Audit,
    AuditEntry,
    History,
    HistoryEntry,
    ListAudit,
    ListHistory,
    Redo,
    Reverted,
    Undo,
    UndoEntry,
)


@handles
def undo(context: Context, request: Undo) -> Reverted:
    def newest(transaction: Transaction) -> Entry:
        entry = history.to_undo(transaction)
        if entry is None:
            raise AssetkeepError("There is nothing to undo.")
        if context.actor.is_assistant and not entry.by_assistant:
            raise AssetkeepError(
                f"The newest change ({entry.label}) is the user's own; only they can undo it."
            )
        return entry

    return _turn(context, newest)


@handles
def undo_entry(context: Context, request: UndoEntry) -> Reverted:
    def chosen(transaction: Transaction) -> Entry:
        entry = history.by_id(transaction, request.id)
        if entry is None or entry.undone:
            raise AssetkeepError("That change is already undone, or no longer in the history.")
        return entry

    return _turn(context, chosen)


@handles
def redo(context: Context, request: Redo) -> Reverted:
    def last_undone(transaction: Transaction) -> Entry:
        if entry := history.to_redo(transaction):
            return entry
        raise AssetkeepError("There is nothing to redo.")

    return _turn(context, last_undone)


@handles
def list_history(context: Context, request: ListHistory) -> History:
    with context.store.reading() as queries:
        entries = history.entries(queries)
    return History(
        items=[HistoryEntry(id=entry.id, label=entry.label, undone=bool(entry.undone)) for entry in entries]
    )


@handles
def list_audit(context: Context, request: ListAudit) -> Audit:
    with context.store.reading() as queries:
        rows = history.audit_log(queries, request.limit)
    return Audit(items=[AuditEntry(time=time, client=client, action=action) for time, client, action in rows])


def _turn(context: Context, choose: Callable[[Transaction], Entry]) -> Reverted:
    """Undoes the chosen entry if it stands, and redoes it if it is undone."""
    client, by_assistant = context.actor
    with context.store.writing() as transaction:
        entry = choose(transaction)
        try:
            (history.redo if entry.undone else history.undo)(transaction, entry)
        except Entangled:
            raise AssetkeepError(
                f"A later change builds on this one ({entry.label}); undo the later ones first."
            ) from None
        summary = f"{'Redid' if entry.undone else 'Undid'}: {entry.label.removeprefix('MCP: ')}"
        history.audit(transaction, client, summary)
        shown_again = (
            folders.of_bundles(transaction, transaction.changes.bundles) if transaction.changes.files else []
        )
    # The disk may have changed while these folders were out of the library.
    context.ingest.watcher.list_again(shown_again)
    context.events.publish(Notice(topic="undo", text=summary, client=client, by_assistant=by_assistant))
    context.events.state_changed()
    return Reverted(
        summary=summary, entry=HistoryEntry(id=entry.id, label=entry.label, undone=not entry.undone)
    )
