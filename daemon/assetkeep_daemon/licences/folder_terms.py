"""What the licence sources of one folder say, taken together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from assetkeep_daemon.licences import known
from assetkeep_daemon.licences.licence import Credit
from assetkeep_daemon.licences.statements import Statement


class Said(NamedTuple):
    source: str
    statement: Statement

    def credit(self, authors: Sequence[str] = (), certain: bool = True) -> Credit:
        own = self.statement
        everyone = own.authors if own.work else tuple(dict.fromkeys([*own.authors, *authors]))
        return Credit(self.source, own.terms, everyone, own.work, certain)


def _is_software(said: Said) -> bool:
    return all(map(known.is_for_software, said.statement.terms))


def _could_owe(said: Said) -> bool:
    return not _is_software(said) and any(map(known.asks_credit, said.statement.terms))


class FolderTerms:
    def __init__(self, everything: Iterable[Said]) -> None:
        self.by_path: dict[str, list[Said]] = defaultdict(list)
        self.by_title: dict[str, list[Said]] = defaultdict(list)
        self._broad: list[Said] = []
        self._listed: list[Said] = []
        for said in everything:
            for key in said.statement.paths:
                self.by_path[key].append(said)
            if not said.statement.paths:
                (self._listed if said.statement.listed else self._broad).append(said)
                for key in said.statement.titles if said.statement.terms or said.statement.listed else ():
                    self.by_title[key].append(said)

    def authors(self, kind: str) -> list[str]:
        """Those named for the whole, rather than for one work or under another licence."""
        unattached = (said.statement for said in self._broad if not said.statement.terms)
        return [name for statement in unattached if statement.covers(kind) for name in statement.authors]

    def naming(self, kind: str, keys: Sequence[str]) -> list[Said]:
        """`keys` are of a file's name, then of its folders outwards. The closest that is named counts."""
        for key in keys:
            if outright := self.by_path.get(key):
                return outright
            if titled := [said for said in self.by_title.get(key, ()) if said.statement.covers(kind)]:
                # A likeness of names is not enough to cancel a debt that the whole pack is under.
                owed = [said for said in self.broadly(kind) if _could_owe(said) and not said.statement.kinds]
                return list(dict.fromkeys(titled + [said for said in owed if not said.statement.titles]))
        return []

    def broadly(self, kind: str) -> list[Said]:
        covering = [said for said in self._broad if said.statement.terms and said.statement.covers(kind)]
        general = [said for said in covering if not said.statement.kinds]
        if of_kind := [said for said in covering if said.statement.kinds]:
            plain = [said for said in of_kind if not said.statement.work]
            if plain:
                narrowest = min(len(said.statement.kinds) for said in plain)
                of_kind = [
                    said for said in of_kind if len(said.statement.kinds) <= narrowest or said.statement.work
                ]
            terms = {one for said in of_kind for one in said.statement.terms}
            agreeing = [said for said in general if terms.issuperset(said.statement.terms)]
            return list(
                dict.fromkeys(agreeing + of_kind + ([] if plain else list(filter(_could_owe, general))))
            )
        return general

    def possibly(self, kind: str) -> list[Said]:
        """The listed works, of which a file that they do not name may yet be one."""
        if kind == "script":
            return []
        return [said for said in self._listed if said.statement.terms and said.statement.covers(kind)]
