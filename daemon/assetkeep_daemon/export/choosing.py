"""Which of a bundle's files to export."""

from collections.abc import Iterable, Sequence, Set

from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.plan import Wish
from assetkeep_daemon.formats.base import Trait
from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.formats.registry import BY_EXTENSION
from assetkeep_daemon.graph.sidecars import SIDECAR_ENDINGS, stem_of
from assetkeep_daemon.sources.naming import extension_of

_SUPPORT = tuple(
    f".{extension}" for extension, known in BY_EXTENSION.items() if Trait.SUPPORT in known.traits
)


def unwanted_variants(
    groups: Iterable[Sequence[LibraryFile]], formats: Sequence[str], project: Project, away: Set[int]
) -> list[LibraryFile]:
    """All but the best of each group. One that is `away`, offline or missing, is the last choice."""
    order = [*(extension.lower().lstrip("*.") for extension in formats), *project.favourites]

    def rank(file: LibraryFile) -> tuple[bool, int, bool, int, str]:
        extension, folder = extension_of(file.path), file.folder.rpartition("/")[2].lower()
        position = order.index(extension) if extension in order else len(order)
        # Of `fbx` and `fbx(unity)`, Unity takes the one made for it and any other engine the plainer.
        return file.id in away, position, project.ecosystem not in folder, len(file.folder), file.path.lower()

    unwanted = []
    for group in groups:
        best = min(map(rank, group))
        unwanted += [file for file in group if rank(file) != best]
    return unwanted


def without(wishes: Sequence[Wish], unwanted: Sequence[LibraryFile]) -> list[Wish]:
    """Their support files go with them. Sidecars go too, as each travels with its own file."""
    ids, stems = {file.id for file in unwanted}, {stem_of(file.path) for file in unwanted}
    kept = []
    for wish in wishes:
        path = wish.file.path
        if not path.lower().endswith(_SUPPORT):
            kept += [] if wish.file.id in ids else [wish]
        elif not path.endswith(SIDECAR_ENDINGS) and stem_of(path) not in stems:
            kept.append(wish._replace(listed=False))
    return kept
