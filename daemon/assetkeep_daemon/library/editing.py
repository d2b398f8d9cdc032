"""What every edit has in common: one transaction for the change, its undo record and its audit row."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

from assetkeep_daemon.library.context import HANDLERS, Context, request_type
from assetkeep_daemon.library.showing import known_assets, known_bundles
from assetkeep_daemon.store import bundles, history
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.events import Notice
from assetkeep_shared.operations.organising import Edited, Selection
from assetkeep_shared.text import counted, plain

Editor = TypeVar("Editor", bound=Callable[[Context, Transaction, Any], Edited])


def edits(editor: Editor) -> Editor:
    """Like `handles`, for `editor(context, transaction, request)`. Its summary becomes the entry's label."""

    def handler(context: Context, request: Any) -> Edited:
        client, by_assistant = context.actor
        with context.store.writing() as transaction:
            with history.recording(transaction) as recorded:
                result = editor(context, transaction, request)
            if not recorded.changeset:
                summary = "Nothing was changed" if result.skipped else "Nothing needed changing"
                return result.model_copy(update={"summary": summary, "changed": 0})
            label = history.label(result.summary, by_assistant)
            entry_id = history.add(transaction, label, by_assistant, recorded.changeset)
            history.audit(transaction, client, result.summary)
        context.events.publish(
            Notice(
                topic="edit", text=result.summary, client=client, by_assistant=by_assistant, entry_id=entry_id
            )
        )
        return result

    HANDLERS[request_type(editor)] = handler
    return editor


class Groups:
    """The variant groups of some assets. To the user each group is one asset, and is counted as one."""

    def __init__(self, context: Context, transaction: Transaction, ids: Sequence[int]) -> None:
        self._groups = context.search.groups(known_assets(transaction, ids))
        self.ids = {member for group in self._groups for member in group}

    def count(self, changed: Collection[int]) -> int:
        return len({group[0] for group in self._groups if any(member in changed for member in group)})


def clean_name(name: str, what: str) -> str:
    cleaned = " ".join(plain(name).split())
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in cleaned):
        raise AssetkeepError(f"A {what} needs a name with something visible in it.")
    return cleaned


def tag_name(given: str) -> str:
    """A leading # is how search spells a tag, and no part of it."""
    return clean_name(given.lstrip("#"), "tag")


def require_selection(request: Selection) -> None:
    if not (request.asset_ids or request.bundle_ids):
        raise AssetkeepError("Nothing was chosen; give asset_ids, bundle_ids or both.")


def bundles_beneath(transaction: Transaction, bundle_ids: Sequence[int]) -> list[int]:
    known_bundles(transaction, bundle_ids)
    return [bundle.id for bundle in bundles.subtrees(transaction, bundle_ids)]


def things(assets: int, bundles: int) -> str:
    """As in `2 assets and 1 bundle`."""
    parts: Iterable[tuple[int, str]] = ((assets, "asset"), (bundles, "bundle"))
    return " and ".join(counted(number, noun) for number, noun in parts if number) or "nothing"
