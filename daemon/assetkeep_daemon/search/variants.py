"""Groups of files that are one thing in several formats."""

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
        self._marks: Array = np.zeros(1, bool)

    def make_room(self, length: int) -> None:
        self.leader, self.next, self.preference, self._marks = (
            grown(column, length) for column in (self.leader, self.next, self.preference, self._marks)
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

    def group_of(self, one: int) -> list[int]:
        members = [self.leader.item(one) if one < len(self.leader) else 0]
        while following := self.next.item(members[-1]):
            members.append(following)
        return members if members[0] else [one]

    def one_of_each(self, hits: BitMap) -> BitMap:
        """Of each group, the most preferred member that is a hit."""
        if not hits.intersect(self.followers):
            return hits
        leaders = hits - self.followers
        followers, marked = as_array(hits & self.followers), as_array(leaders).astype(np.intp)
        self._marks[marked] = True
        led = self._marks.take(self.leader.take(followers))
        self._marks[marked] = False
        if not led.all():
            strays = followers[~led]
            keys = self.leader.take(strays).astype(np.uint64) << 8 | self.preference.take(strays)
            order = keys.argsort(kind="stable")
            groups = keys[order] >> 8
            leaders |= as_bitmap(strays[order[np.concatenate(([True], groups[1:] != groups[:-1]))]])
        return leaders
