"""What every kind of archive offers, and how the solid ones are unpacked only once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import BinaryIO

from assetkeep_daemon.sources.archives.decoding import damage_reported, exactly, span
from assetkeep_daemon.sources.contents import Contents, Place
from assetkeep_daemon.sources.disk import open_regular
from assetkeep_daemon.sources.scratch import UNPACKED
from assetkeep_shared.errors import Unreadable

_FIRST_STAGE_BYTES = 64 << 20
_STAGE_GROWTH = 8


class Archive(ABC):
    """Holds no file open between calls, except within `holding`."""

    def __init__(self, key: str, locate: Callable[[], str]) -> None:
        self.key = key
        self.locate = locate

    def open(self) -> BinaryIO:
        return open_regular(self.locate())

    @abstractmethod
    def scan(self, contents: Contents) -> None: ...

    @abstractmethod
    def chunks(self, place: Place) -> Iterator[bytes]:
        """A member's bytes. The caller checks their length and checksum."""


class SolidArchive(Archive):
    """Its members lie end to end in blocks, each of which can only be decoded from its start."""

    def __init__(self, key: str, locate: Callable[[], str]) -> None:
        super().__init__(key, locate)
        self.block_sizes: list[int] = []
        self._failures: dict[str, str] = {}

    @abstractmethod
    def decode(self, block: int, length: int) -> Iterator[bytes]:
        """At least the first `length` bytes of a block."""

    def chunks(self, place: Place) -> Iterator[bytes]:
        if place.size == self.block_sizes[place.block]:
            yield from self.decode(place.block, place.size)
        else:
            with open(self._unpacked(place.block, place.offset + place.size), "rb") as file:
                yield from span(file, place.offset, place.size)

    def _unpacked(self, block: int, needed: int) -> str:
        """A long block is unpacked in growing stages, so that an early member does not wait for the last."""
        stages = [stage for stage in _stages(self.block_sizes[block]) if stage >= needed]
        keys = [f"{self.key}-{block}-{stage}" for stage in stages]
        if not stages:
            raise EOFError
        if found := next(filter(None, map(UNPACKED.find, keys, stages)), None):
            return found
        if keys[0] in self._failures:
            raise Unreadable(self._failures[keys[0]])

        def fill(out: BinaryIO) -> None:
            try:
                with damage_reported():
                    out.writelines(exactly(self.decode(block, stages[0]), stages[0]))
            except Unreadable as error:
                self._failures[keys[0]] = str(error)
                raise

        return UNPACKED.keep(keys[0], fill, stages[0])


def _stages(size: int) -> list[int]:
    """Counted down from the whole, so that together they add little to one pass."""
    stages = [size]
    while stages[0] > 2 * _FIRST_STAGE_BYTES:
        stages.insert(0, stages[0] // _STAGE_GROWTH)
    return stages
