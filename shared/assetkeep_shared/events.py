"""What the daemon tells the clients that subscribe. The first event is always a `State`."""

from typing import Literal

from assetkeep_shared.config import Settings
from assetkeep_shared.operations.base import Model
from assetkeep_shared.operations.exporting import ExportReport
from assetkeep_shared.operations.importing import Approval, ImportStatus
from assetkeep_shared.operations.running import ActivityEntry, Status


class State(Model):
    """All that a menu or a toolbar draws. It is sent again, whole, whenever any of it changes."""

    kind: Literal["state"] = "state"
    status: Status
    settings: Settings
    approvals: list[Approval]
    imports: list[ImportStatus]
    exports: list[ExportReport]
    """Those that are under way."""
    undo_label: str | None
    redo_label: str | None
    activity: list[ActivityEntry]
    revision: int
    """Differs whenever a search or a list might give another answer."""
    token_revision: int
    """Differs whenever the token has been regenerated."""


class Notice(Model):
    """Something that happened, in a sentence ready for a toast."""

    kind: Literal["notice"] = "notice"
    topic: Literal["edit", "undo", "import", "export"]
    text: str
    client: str
    by_assistant: bool
    entry_id: int | None = None
    """The history entry that takes it back."""
    folder: str | None = None
    """Where an export went."""


class PreviewsReady(Model):
    kind: Literal["previews"] = "previews"
    asset_ids: list[int]


class ShowWindow(Model):
    """Asks the library window to come to the front, at an item if there is a link."""

    kind: Literal["show"] = "show"
    link: str | None


class Stopping(Model):
    """The user ended Assetkeep, so clients end too. A stream that breaks without this is a crash."""

    kind: Literal["stopping"] = "stopping"


Event = State | Notice | PreviewsReady | ShowWindow | Stopping
