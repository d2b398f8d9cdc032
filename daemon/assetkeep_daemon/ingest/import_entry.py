"""An import's one entry in the history, which grows as the import commits."""

from collections.abc import Iterator
from contextlib import contextmanager

from assetkeep_daemon.ingest.rules import Cancelled
from assetkeep_daemon.store import history, imports, strays
from assetkeep_daemon.store.imports import ImportRow
from assetkeep_daemon.store.store import Transaction
from assetkeep_shared.text import counted, plain


class ImportEntry:
    """It is made with the first change, so that an import that changes nothing makes none."""

    def __init__(self, row: ImportRow) -> None:
        self._row = row

    @contextmanager
    def recording(self, transaction: Transaction) -> Iterator[None]:
        """For changes to what was there before. What the import adds needs no record: one flag hides it."""
        with history.recording(transaction) as recorded:
            yield
        if recorded.changeset:
            self.update(transaction, recorded.changeset)
            with history.recording(transaction) as mending:
                strays.rehome(transaction)
            self.update(transaction, mending.changeset)

    def update(self, transaction: Transaction, changeset: bytes = b"") -> None:
        """Raises `Cancelled` if the import has been undone meanwhile."""
        row = self._row
        name = plain(row.path.rpartition("/")[2], 200)
        what = counted(row.status.imported, "asset") if row.status.imported else f"'{name}'"
        label = history.label(f"Imported {what}", row.by_assistant)
        if row.entry_id is None:
            with history.recording(transaction, announce=False) as recorded:
                imports.activate(transaction, row.id)
            row.entry_id = history.add(transaction, label, row.by_assistant, recorded.changeset)
        elif not imports.is_active(transaction, row.id):
            raise Cancelled
        history.extend(transaction, row.entry_id, label, changeset)
        imports.save(transaction, row)
