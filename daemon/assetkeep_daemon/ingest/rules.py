"""The decisions in which an import and a rescan differ. The defaults are a rescan's."""

import logging

from assetkeep_daemon.ingest.listing import Listing
from assetkeep_daemon.store import folders
from assetkeep_daemon.store.folders import Folder
from assetkeep_daemon.store.records import Entry
from assetkeep_daemon.store.store import Transaction

log = logging.getLogger(__name__)


class Cancelled(Exception):
    """Ends a scan. What it has committed stays."""


class Rules:
    is_explicit = False
    """Someone asked for this scan: it compares every file, and nothing that was removed stays hidden."""

    def takes(self, folder: Folder, name: str) -> bool:
        """Whether a file or folder that is new in `folder` joins the library."""
        return folder.takes_new_files

    def is_settled(self, folder: Folder, entry: Entry) -> bool:
        return True

    def has_just_moved(self, path: str) -> bool:
        """Whether to leave a new folder for now."""
        return False

    def owner_of(self, folder: Folder, parent: Folder | None) -> int | None:
        """The import that takes a new folder whole. Without one, the folder gets no bundle."""
        return parent.import_id if parent else None

    def parent_bundle(self, transaction: Transaction, folder: Folder, parent: Folder | None) -> int | None:
        return parent.bundle_id if parent else None

    def home_for(self, folder: Folder) -> tuple[int | None, int | None]:
        """The import and the bundle of a folder's new files."""
        return folder.import_id, folder.bundle_id

    def enclose(self, transaction: Transaction, folder: Folder, parent: Folder) -> None:
        """A folder that was imported by itself turns out to lie in this one."""
        folders.move(transaction, folder, folder.path, parent)

    def met(self, path: str, listing: Listing) -> None:
        """Called for each folder listed. May raise `Cancelled`."""

    def failed(self, path: str, reason: str) -> None:
        log.info("Skipped %r: %s", path, reason)

    def added(self, transaction: Transaction, names: list[str], packages: int) -> None:
        """Called last in each transaction that adds files or folders."""
