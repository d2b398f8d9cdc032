"""Groups of files that are one thing in several formats."""

from collections.abc import Iterable

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, grown

PREFERRED = (
    "glb",
    "gltf",
    "fbx",
    "obj",
    "dae",
    "stl",
    "png",
    "webp",
    "jpg",
    "jpeg",
    "ogg",
    "wav",
    "ttf",
    "otf",
)


class Variants:
    """Each group is a chain from its leader, the member in the most preferred format."""

    def __init__(self) -> None:
        self.leader: Array = np.zeros(1, np.uint32)
        self.next: Array = np.zeros(1, np.uint32)
        self.preference: Array = np.zeros(1, np.uint8)
        self.followers = BitMap()

    def make_room(self, length: int) -> None:
        self.leader, self.next, self.preference = (
            grown(column, length) for column in (self.leader, self.next, self.preference)
        )

    def separate(self, ids: Array) -> None:
        self.leader[ids] = ids
        self.next[ids] = 0
        self.followers -= as_bitmap(ids)

    def join(self, ids: Array, *keys: Array) -> None:
        """Those that agree in all of `keys` become a group. `ids` ascend, and hold whole groups."""
        self.separate(ids)
        order = np.lexsort((self.preference[ids], *keys))
        ids = ids[order]
        follows = np.zeros(len(ids), bool)
        follows[1:] = np.logical_and.reduce([key[order][1:] == key[order][:-1] for key in keys])
        self.leader[ids] = ids[~follows][np.cumsum(~follows) - 1]
        self.next[ids[:-1][follows[1:]]] = ids[follows]
        self.followers |= as_bitmap(ids[follows])

    def groups_of(self, ids: Iterable[int]) -> list[list[int]]:
        leaders, following, known, groups = self.leader.data, self.next.data, len(self.leader), []
        for one in ids:
            member = (one < known and leaders[one]) or one
            groups.append(group := [member])
            while member < known and (member := following[member]):
                group.append(member)
        return groups

    def one_of_each(self, hits: BitMap) -> BitMap:
        """Of each group, the most preferred member that is a hit."""
        followers = hits & self.followers
        if not followers:
            return hits
        leaders, ids = hits - followers, as_array(followers)
        groups = self.leader.take(ids)
        if leaderless := as_bitmap(groups) - leaders:
            strays = np.flatnonzero(np.isin(groups, as_array(leaderless), kind="table"))
            keys = groups[strays].astype(np.uint64) << 8 | self.preference.take(ids[strays])
            strays = strays[keys.argsort(kind="stable")]
            leaders |= as_bitmap(ids[strays[np.diff(groups[strays], prepend=0) != 0]])
        return leaders
