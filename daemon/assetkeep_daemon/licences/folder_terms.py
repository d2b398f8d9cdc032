"""What the licence sources of one folder say, taken together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from assetkeep_daemon.licences import known
from assetkeep_daemon.licences.licence import Credit
from assetkeep_daemon.licences.statements import MAX_AUTHORS, Statement


class Said(NamedTuple):
    source: str
    statement: Statement

    def credit(self, authors: Sequence[str] = (), certain: bool = True) -> Credit:
        own = self.statement
        # The pack's authors may not have made a work that it includes, but a debt must go to someone.
        is_particular = own.work or own.paths
        stands_alone = is_particular and (own.authors or not any(map(known.asks_credit, own.terms)))
        everyone = own.authors if stands_alone else tuple(dict.fromkeys([*own.authors, *authors]))
        return Credit(self.source, own.terms, everyone[:MAX_AUTHORS], own.work, certain)


def _binds_art(said: Said) -> bool:
    """A project's MIT licence gives way to what is said of its art. A debt such as CC-BY does not."""
    return any(known.asks_credit(one) and not known.is_for_software(one) for one in said.statement.terms)


def _terms_of(everything: Iterable[Said]) -> set[str]:
    return {one for said in everything for one in said.statement.terms}


class FolderTerms:
    def __init__(self, everything: Iterable[Said]) -> None:
        self.by_path: dict[str, list[Said]] = defaultdict(list)
        self.by_title: dict[str, list[Said]] = defaultdict(list)
        self._broad: list[Said] = []
        self._listed: list[Said] = []
        for said in dict.fromkeys(everything):
            for key in said.statement.paths:
                self.by_path[key].append(said)
            for key in () if said.statement.paths else said.statement.titles:
                self.by_title[key].append(said)
            if not said.statement.paths:
                (self._listed if said.statement.listed else self._broad).append(said)
        self._stated = [said for said in self._broad if said.statement.terms]
        self._general = [said for said in self._stated if not said.statement.kinds]

    def authors(self, kind: str) -> list[str]:
        """Those named for the whole, rather than for one work or under another licence."""
        is_unanimous = len(_terms_of(self._stated)) == 1 and bool(self.broadly(kind))
        statements = (said.statement for said in self._broad if not said.statement.terms)
        return [name for one in statements if is_unanimous or one.covers(kind) for name in one.authors]

    def naming(self, kind: str, keys: Sequence[str]) -> list[Said]:
        """`keys` are of a file's name, then of its folders outwards. The closest that is named counts."""
        for key in keys:
            if outright := self.by_path.get(key):
                return outright
            if titled := [said for said in self.by_title.get(key, ()) if said.statement.covers(kind)]:
                # A likeness of names is too little to cancel a debt.
                return titled + list(filter(_binds_art, self._general))
        return []

    def broadly(self, kind: str) -> list[Said]:
        of_kind = [said for said in self._stated if kind in said.statement.kinds]
        if not of_kind and not self._general and kind in ("scene", "other"):
            # Prefabs, maps and buffers are made of the art.
            of_kind = [said for said in self._stated if said.statement.kinds & {"model", "sprite"}]
        if not of_kind:
            return self._general
        agreeing = [said for said in self._general if _terms_of([said]) <= _terms_of(of_kind)]
        if plain := [len(said.statement.kinds) for said in of_kind if not said.statement.work]:
            # "Music is CC-BY" makes an exception to "assets are CC0".
            return agreeing + [
                said for said in of_kind if len(said.statement.kinds) <= min(plain) or said.statement.work
            ]
        if _terms_of(agreeing) == _terms_of(of_kind):
            of_kind = [Said(source, statement._replace(work="")) for source, statement in of_kind]
        return agreeing + of_kind + list(filter(_binds_art, self._general))

    def possibly(self, kind: str) -> list[Said]:
        """The listed works, of which a file that they do not name may yet be one."""
        if kind == "script":
            return []
        return [said for said in self._listed if said.statement.terms and said.statement.covers(kind)]
