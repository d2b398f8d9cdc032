"""Phrases that the menu, the toasts and the popups share."""

from pathlib import PurePath

from assetkeep_shared.ai_clients.known import AiClient
from assetkeep_shared.operations.importing import Approval, ImportStatus
from assetkeep_shared.text import byte_size, counted, plain


def name_of(path: str) -> str:
    return plain(PurePath(path).name or path, 40)


def client_name(client: str) -> str:
    return plain(client, 40) or "An assistant"


def asking(approval: Approval) -> str:
    return f"{client_name(approval.client)} asks to import “{name_of(approval.path)}”"


def contents(approval: Approval) -> str:
    files, packages = counted(approval.file_count, "file"), counted(approval.package_count, "package")
    return (
        f"{'' if approval.counted_all else 'At least '}{files}, {packages}, {byte_size(approval.total_size)}"
    )


def target(approval: Approval) -> str:
    return plain(approval.target_bundle, 80) if approval.target_bundle else "The top level of the library"


def importing(status: ImportStatus) -> str:
    return f"Importing “{name_of(status.path)}”"


def import_percent(status: ImportStatus) -> int | None:
    """None where the total is unknown: nobody counted, or packages hold more files than were counted."""
    if not status.file_count or status.package_count or status.seen > status.file_count:
        return None
    return 100 * status.seen // status.file_count


def import_progress(status: ImportStatus) -> str:
    if status.state == "queued":
        return "waiting its turn"
    if import_percent(status) is None:
        return f"{counted(status.seen, 'file')} so far"
    return f"{status.seen:,} of {counted(status.file_count or 0, 'file')}"


def middle_cut(path: str, limit: int) -> str:
    """Both ends of a path matter to someone who must judge it."""
    half = limit // 2
    return plain(path if len(path) <= limit else f"{path[: half - 1]}…{path[-half:]}", limit)


def listed(clients: list[AiClient]) -> str:
    *first, last = (client.title for client in clients)
    return f"{', '.join(first)} and {last}" if first else last
