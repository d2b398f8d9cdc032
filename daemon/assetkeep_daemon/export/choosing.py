"""Which of a bundle's files to export."""

from collections.abc import Iterable, Sequence

from assetkeep_daemon.export.plan import Wish
from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.graph.sidecars import SIDECAR_ENDINGS, stem_of
from assetkeep_daemon.sources.naming import extension_of

_SUPPORT = tuple(
    f".{extension}" for extension, known in BY_EXTENSION.items() if Trait.SUPPORT in known.traits
)


def chosen(wishes: Sequence[Wish], groups: Iterable[Sequence[int]], formats: Sequence[str]) -> list[Wish]:
    """One of each group of variants, and the support files but for those of the variants left out."""
    files = {wish.file.id: wish.file for wish in wishes}
    order = [extension.lower().lstrip("*.") for extension in formats]

    def rank(file: LibraryFile) -> int:
        extension = extension_of(file.path)
        return order.index(extension) if extension in order else len(order)

    dropped: set[int] = set()
    for group in {tuple(group) for group in groups if len(group) > 1}:
        members = sorted((files[number] for number in group if number in files), key=rank)
        dropped.update(file.id for file in members[1:])
    dropped_stems = {stem_of(files[number].path) for number in dropped}
    kept = []
    for wish in wishes:
        path = wish.file.path
        if not path.lower().endswith(_SUPPORT):
            kept += [] if wish.file.id in dropped else [wish]
        elif not path.endswith(SIDECAR_ENDINGS) and stem_of(path) not in dropped_stems:
            kept.append(wish._replace(listed=False))
    return kept
