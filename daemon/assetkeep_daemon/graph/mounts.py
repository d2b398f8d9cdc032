"""Where an Unreal package is mounted: `/Game/…` for a project's content, `/Name/…` for a plugin's."""

from typing import NamedTuple

from assetkeep_daemon.formats.files import Files, LibraryFile
from assetkeep_daemon.graph.sidecars import stem_of
from assetkeep_daemon.graph.tables import folded

GAME = "Game"


class Mount(NamedTuple):
    root: str
    rest: str
    """The package's path below the root, without an extension."""
    content: str = ""
    """The library folder that the root stands for, where that is known."""
    descriptor: LibraryFile | None = None
    """The `.uproject` or `.uplugin` beside that folder."""

    @property
    def package(self) -> str:
        return f"/{self.root}/{self.rest}"


def mount_of(files: Files, file: LibraryFile) -> Mount:
    """A project or plugin file settles it. Without one, the name that the package keeps of itself does."""
    parts = stem_of(file.path).split("/")
    guesses = []
    for index in reversed(range(1, len(parts) - 1)):
        if parts[index].lower() == "content":
            guess = _below_content(files, parts, index)
            if guess.descriptor:
                return guess
            guesses.append(guess)
    package = str(files.inspect([file])[0].facts.get("package", ""))
    root, _, rest = package.lstrip("/").partition("/")
    if rest and folded(stem_of(file.path)).endswith(folded(f"/{rest}")):
        return Mount(root, rest, "/".join(parts[: -rest.count("/") - 1]))
    if guesses:
        return guesses[0]
    if folded(rest.rpartition("/")[2]) == folded(parts[-1]):
        return Mount(root, rest)
    return Mount(GAME, stem_of(file.path)[len(file.pack) :].lstrip("/"), file.pack)


def _below_content(files: Files, parts: list[str], index: int) -> Mount:
    rest, content = "/".join(parts[index + 1 :]), "/".join(parts[: index + 1])
    for beside in files.within("/".join(parts[:index])):
        if beside.name.endswith(".uplugin"):
            return Mount(stem_of(beside.name), rest, content, beside)
        if beside.name.endswith(".uproject"):
            return Mount(GAME, rest, content, beside)
    in_plugin = index >= 2 and parts[index - 2].lower() == "plugins"
    return Mount(parts[index - 1] if in_plugin else GAME, rest, content)
