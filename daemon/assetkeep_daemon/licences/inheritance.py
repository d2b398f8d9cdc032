"""A file's licence, from the nearest folder on its source path that says."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from assetkeep_daemon.formats.files import Files, LibraryFile
from assetkeep_daemon.formats.pack_marks import is_licence_file, is_licence_source
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.licences import known, subjects
from assetkeep_daemon.licences.folder_terms import FolderTerms, Said
from assetkeep_daemon.licences.licence import UNKNOWN, Credit, Licence
from assetkeep_daemon.licences.statements import Statement, statements_of
from assetkeep_daemon.sources.naming import extension_of
from assetkeep_daemon.sources.opening import open_file
from assetkeep_shared.errors import Unreadable

MAX_SOURCE_BYTES = 256_000

_LICENCE_FOLDERS = ("LICENSES", "Licenses", "licenses", "License")
_MANUAL_FOLDERS = ("Documentation", "Docs")


class _Level(NamedTuple):
    terms: FolderTerms
    between: tuple[str, ...]
    """The keys of those folders on the way to the file that a source names, innermost first."""


class _Chain:
    """The folders that have something to say about the files of one folder, nearest first."""

    def __init__(self, levels: Sequence[_Level] = ()) -> None:
        self.levels = levels
        self.stems = {
            key.partition(".")[0] for terms, _ in levels for key in (*terms.by_path, *terms.by_title)
        }
        self._series = sorted((stem[:-1] for stem in self.stems if stem.endswith("*")), key=len, reverse=True)
        self.answers: dict[object, Licence] = {}

    def names(self, key: str) -> bool:
        return any(key in terms.by_path or key in terms.by_title for terms, _ in self.levels)

    def keys_naming(self, name: str) -> tuple[str, ...]:
        stem = subjects.key_of(name.partition(".")[0])
        keys = [subjects.file_key(name), stem] if stem in self.stems else []
        keys += [
            subjects.series_key(f"{start}.{extension_of(name)}")
            for start in self._series
            if stem.startswith(start)
        ]
        return tuple(filter(self.names, keys))

    def licence(self, kind: str, keys: tuple[str, ...]) -> Licence:
        authors: list[str] = []
        possible: list[Credit] = []
        for terms, between in self.levels:
            authors += terms.authors(kind)
            named = terms.naming(kind, (*keys, *between))
            authors += [name for said in named if not said.statement.terms for name in said.statement.authors]
            if stated := [said.credit(authors) for said in named if said.statement.terms]:
                return _concluded(stated, possible)
            possible += [said.credit(certain=False) for said in terms.possibly(kind)]
            if broad := terms.broadly(kind):
                return _concluded([said.credit(authors) for said in broad], possible)
        return Licence(credits=tuple(possible)) if possible else UNKNOWN


def _concluded(certain: Sequence[Credit], possible: Sequence[Credit]) -> Licence:
    credits = tuple(dict.fromkeys([*certain, *possible]))
    stated = {one for credit in credits for one in credit.terms}
    if known.UNTOLD in stated:
        return UNKNOWN
    terms, *others = (one for one in stated if not any(known.refines(other, one) for other in stated))
    if others:
        dissent = next((credit for credit in credits if credit.terms != credits[0].terms), credits[0])
        return Licence(known.MIXED, dissent.source, credits)
    exact = tuple(credit._replace(terms=(terms,)) for credit in credits)
    return Licence(known.CUSTOM if known.is_vague(terms) else terms, credits[0].source, exact)


_statements_of = lru_cache(maxsize=64)(statements_of)


def _read(file: LibraryFile) -> list[Statement]:
    if extension_of(file.name) == "pdf":
        return [Statement((known.CUSTOM,))] if is_licence_file(file.name) else []
    with open_file(file.path) as stream:
        data = stream.read(MAX_SOURCE_BYTES)
    return _statements_of(file.name, data.decode(json.detect_encoding(data), "replace"))


def _namesakes(source: LibraryFile, others: Collection[str]) -> frozenset[str]:
    """`rock_license.txt` is for `rock.png` alone, and `Lato-OFL.txt` for the fonts of that family."""
    key = subjects.key_of(subjects.without_source_words(source.name))
    if key in ("", subjects.key_of(source.folder.rpartition("/")[2])):
        return frozenset()
    alike = [other for other in others if other.startswith(key)]
    paths = {key for other in alike if other.startswith(f"{key}.")}
    paths |= {subjects.series_key(f"{key}.ttf") for other in alike if other.endswith(".font")}
    return frozenset(paths)


class Licences:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._chains: dict[str, _Chain] = {}
        self._sources: dict[str, tuple[LibraryFile, list[Statement]]] = {}

    def forget(self) -> None:
        """What an unchanged source says is kept, so that it is not read again."""
        self._chains = {}

    def of(self, file: LibraryFile) -> Licence:
        folder, _, name = file.path.rpartition("/")
        chain = self._chains.get(folder) or self._chain(folder, self._files.packs_around(file), self._chains)
        keys = chain.keys_naming(name) if chain.stems else ()
        question = name.rpartition(".")[2], keys
        if question not in chain.answers:
            chain.answers[question] = chain.licence(format_of(name).file_type, keys)
        return chain.answers[question]

    def _chain(self, folder: str, packs: Sequence[str], chains: dict[str, _Chain]) -> _Chain:
        if folder not in chains:
            above, _, name = folder.rpartition("/")
            is_outermost = not packs or len(folder) <= len(packs[-1])
            chain = _Chain() if is_outermost else self._chain(above, packs, chains)
            if chain.stems and chain.names(key := subjects.key_of(subjects.folder_title(name))):
                chain = _Chain([_Level(terms, (key, *between)) for terms, between in chain.levels])
            if everything := list(self._said_in(folder, folder in packs)):
                chain = _Chain([_Level(FolderTerms(everything), ()), *chain.levels])
            chains[folder] = chain
        return chains[folder]

    def _said_in(self, folder: str, is_pack: bool) -> Iterator[Said]:
        files = self._files.within(folder)
        sources = [file for file in files if is_licence_source(file.name)]
        sources.sort(key=lambda file: (not is_licence_file(file.name), file.name))
        own = set(sources)
        others = {subjects.file_key(file.name) for file in files if sources and file not in own}
        for source in sources:
            paths = _namesakes(source, others)
            for statement in self._statements(source):
                yield Said(source.path, statement._replace(paths=statement.paths or paths))
        for source in self._filed_apart(folder) if is_pack else ():
            for statement in self._statements(source):
                yield Said(source.path, statement._replace(listed=statement.listed or bool(sources)))

    def _filed_apart(self, pack: str) -> Iterator[LibraryFile]:
        """Beside a licence of the pack's own, these are those of the works that it includes."""
        for name in _LICENCE_FOLDERS:
            files = self._files.within(f"{pack}/{name}")
            yield from (file for file in files if format_of(file.name).file_type == "document")
        for name in _MANUAL_FOLDERS:
            yield from (file for file in self._files.within(f"{pack}/{name}") if is_licence_file(file.name))

    def _statements(self, file: LibraryFile) -> list[Statement]:
        if file.path not in self._sources or self._sources[file.path][0] != file:
            try:
                self._sources[file.path] = file, _read(file)
            except (OSError, Unreadable):
                return [Statement((known.UNTOLD,))] if is_licence_file(file.name) else []
        return self._sources[file.path][1]
