"""Bringing folders and files into the library."""

from typing import Literal

from pydantic import Field

from assetkeep_shared.operations.base import Access, Done, Id, Model, Operation, unless_empty
from assetkeep_shared.operations.organising import Edited

ImportState = Literal["awaiting_approval", "denied", "queued", "running", "done", "failed", "cancelled"]


class Problem(Model):
    path: str
    reason: str


class ImportStatus(Model):
    import_id: int
    state: ImportState
    path: str
    file_count: int | None = None
    package_count: int | None = None
    """Counted beforehand, for an assistant's request alone, and told only once it is allowed."""
    seen: int = 0
    """Files met so far, new or not."""
    imported: int = 0
    packages: int = 0
    failed: int = 0
    problems: list[Problem] = unless_empty([])
    """The first of the files that `failed` counts."""
    root_bundle_id: int | None = None
    link: str | None = None
    message: str | None = unless_empty()

    @property
    def ended(self) -> bool:
        return self.state in ("denied", "done", "failed", "cancelled")


class ImportPath(Operation[ImportStatus]):
    """Add a folder, package or file on the user's computer to the library. It is read in place, never moved.

    The user is asked first and has 60 seconds to allow it. The call waits, and usually returns the finished
    import; use get_import_status only while `state` is awaiting_approval, queued or running.
    """

    access = Access.WRITE

    path: str = Field(min_length=1, max_length=4096, description="An absolute path.")
    target_bundle_id: Id | None = Field(None, description="Omit for the top level.")


class GetImportStatus(Operation[ImportStatus]):
    """How far an import has come, and what it brought once it has ended."""

    access = Access.WRITE

    import_id: Id = Field(description="From import_path.")
    wait_seconds: float = Field(0, ge=0, le=45, description="Wait up to this long for it to end.")


class CancelImport(Operation[Done]):
    """Stop an import, keeping what has finished."""

    import_id: Id


class Approval(Model):
    id: int
    client: str
    path: str
    file_count: int
    package_count: int
    total_size: int
    counted_all: bool
    """False when the folder is too large to count in time, so that the figures are lower bounds."""
    target_bundle: str | None
    expires_at: float
    """In seconds since the epoch."""


class Approvals(Model):
    items: list[Approval]


class ListApprovals(Operation[Approvals]):
    """The imports that wait for the user's answer."""


class AnswerApproval(Operation[Done]):
    """Allow or deny an import that an assistant asked for."""

    id: Id
    allow: bool


class Root(Model):
    path: str
    bundle_id: int | None
    offline: bool
    watching: Literal["events", "rescans"]


class Roots(Model):
    items: list[Root]


class ListRoots(Operation[Roots]):
    """The imported folders that lie in no other imported folder."""


class Relink(Operation[Edited]):
    """Point an imported folder at the place that it has moved to."""

    old_path: str
    new_path: str
