"""Reading the fields of a binary file in order."""

import struct
from typing import Any

from assetkeep_shared.errors import Unreadable


class Cursor:
    def __init__(self, data: bytes, position: int = 0, order: str = "<") -> None:
        self.data = data
        self.position = position
        self.order = order

    def skip(self, size: int) -> None:
        if size < 0 or not 0 <= self.position <= len(self.data) - size:
            raise Unreadable("It is damaged or cut short.")
        self.position += size

    def take(self, size: int) -> bytes:
        self.skip(size)
        return self.data[self.position - size : self.position]

    def fields(self, layout: str) -> tuple[Any, ...]:
        layout = self.order + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def number(self, kind: str = "i") -> int:
        number: int = self.fields(kind)[0]
        return number

    def until_zero(self) -> bytes:
        return self.take(self.data.index(0, self.position) + 1 - self.position)[:-1]

    def align(self) -> None:
        self.position += -self.position % 4
